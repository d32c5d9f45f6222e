// Range inputs that report during a drag. A new value would cancel the run in progress, so one is
// sent at a time, and the latest follows when that run is done.

const PATIENCE_MS = 3000;

function connect(root) {
  const state = { moved: {}, turn: 0, answered: 0, waiting: 0 };
  state.flush = () => {
    clearTimeout(state.waiting);
    state.waiting = 0;
    if (!Object.keys(state.moved).length) return;
    state.turn = Math.max(Date.now(), state.turn + 1);
    state.send("moved", { turn: state.turn, values: state.moved });
    state.moved = {};
    state.waiting = setTimeout(state.flush, PATIENCE_MS);
  };
  const ran = () => {
    if (!root.isConnected) removeEventListener("geonmf:ran", ran);
    else if (state.answered >= state.turn) state.flush();
  };
  addEventListener("geonmf:ran", ran);
  return state;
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
  };
  return root.appendChild(row);
}

export default function ({ parentElement, data: bytes, setStateValue }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  const root = parentElement.querySelector(".sliders");
  const state = (root.state ??= connect(root));
  Object.assign(state, { send: setStateValue, answered: data.turn });
  const rows = [...root.querySelectorAll(":scope > label")];
  rows.slice(data.sliders.length).forEach((row) => row.remove());
  data.sliders.forEach((slider, place) => {
    const row = rows[place] ?? build(root, state);
    const input = row.querySelector("input");
    row.querySelector("small").textContent = slider.caption;
    const ahead = data.turn < state.turn || slider.name in state.moved;
    if (ahead && row.slider?.name === slider.name) return; // the finger has moved on
    Object.assign(row, { slider, title: slider.help });
    row.querySelector("span").textContent = slider.label;
    Object.assign(input, { max: slider.stops.length - 1, ariaLabel: slider.label });
    Object.assign(input, { value: slider.position, ariaDescription: slider.help });
    row.show();
  });
}
