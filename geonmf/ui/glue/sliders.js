// Range inputs that report during a drag. A new value would cancel the run in progress, so one is
// sent at a time, and the latest follows when that run is done.

const PATIENCE_MS = 3000;
const PINNED_MS = 2000;

// Values are `moved` until they are sent, and then `sent` until the server says that it has them.
function connect(root) {
  const state = { moved: {}, sent: {}, turn: 0, waiting: 0 };
  state.flush = () => {
    clearTimeout(state.waiting);
    state.waiting = 0;
    if (!Object.keys(state.moved).length) return;
    state.turn = Math.max(Date.now(), state.turn + 1);
    [state.sent, state.moved] = [{ ...state.sent, ...state.moved }, {}];
    state.send("moved", { turn: state.turn, values: state.sent });
    state.waiting = setTimeout(state.flush, PATIENCE_MS);
  };
  const ran = ({ detail: visit }) => {
    if (!root.isConnected) return removeEventListener("geonmf:ran", ran);
    // A server that has started afresh missed what was sent before its first run.
    if (visit !== state.visit) [state.moved, state.sent] = [{ ...state.sent, ...state.moved }, {}];
    state.visit = visit;
    if (!Object.keys(state.sent).length) state.flush();
  };
  addEventListener("geonmf:ran", ran);
  return state;
}

// On a phone, the chart to watch, by default the first, may be far from the slider. While that
// moves, the chart is pinned over the other half of the screen.
let pinning;
function pinChart(input) {
  const figure =
    document.querySelector('[class*="st-key-watched"] figure') ??
    document.querySelector(".charts figure:not(.st-key-controls *)");
  if (!figure || !matchMedia("(max-width: 640px)").matches) return;
  const { top, bottom, height } = figure.getBoundingClientRect();
  if (Math.min(bottom, innerHeight) - Math.max(top, 0) > 0.85 * height) return;
  figure.style.minHeight = `${height}px`; // so that nothing shifts under the finger
  figure.dataset.pinned = input.getBoundingClientRect().top > innerHeight / 2 ? "top" : "bottom";
  clearInterval(pinning);
  pinning = setInterval(() => {
    if (input.matches(":active")) return;
    clearInterval(pinning);
    delete figure.dataset.pinned;
    figure.style.minHeight = "";
  }, PINNED_MS);
}

function build(root, state) {
  const row = root.querySelector("template").content.firstElementChild.cloneNode(true);
  const input = row.querySelector("input");
  row.show = () => {
    const text = row.slider.texts[input.value];
    row.querySelector("output").textContent = text;
    input.setAttribute("aria-valuetext", text);
    input.style.setProperty("--filled", `${(100 * input.value) / (input.max || 1)}%`);
  };
  input.oninput = () => {
    row.show();
    state.moved[row.slider.name] = row.slider.stops[input.value];
    if (!state.waiting) state.flush();
    pinChart(input);
  };
  return root.appendChild(row);
}

export default function ({ parentElement, data: bytes, setStateValue }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  const root = parentElement.querySelector(".sliders");
  const state = (root.state ??= connect(root));
  state.send = setStateValue;
  if (data.turn >= state.turn) state.sent = {};
  const rows = [...root.querySelectorAll(":scope > label")];
  rows.slice(data.sliders.length).forEach((row) => row.remove());
  data.sliders.forEach((slider, place) => {
    const row = rows[place] ?? build(root, state);
    const input = row.querySelector("input");
    row.querySelector("small").textContent = slider.caption;
    const ahead = slider.name in state.sent || slider.name in state.moved;
    if (ahead && row.slider?.name === slider.name) return; // the finger has moved on
    Object.assign(row, { slider, title: slider.help });
    row.querySelector("span").textContent = slider.label;
    Object.assign(input, { max: slider.stops.length - 1, ariaLabel: slider.label });
    Object.assign(input, { value: slider.position, ariaDescription: slider.help });
    row.show();
  });
}
