// Shows the frame at the controls' position. `draw` comes from charts/draw.js.

const storedFrames = new Map();
const byId = (id) => document.getElementById(id);
const form = document.querySelector("form");
const controls = [...form.children].map((element) => ({
  name: element.dataset.name,
  stops: element.dataset.stops.split(" "),
  input: form.elements[element.dataset.name],
  output: element.querySelector("output"),
}));

function made(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

// Each script in frames/ calls this. A part {"$": i} of a frame stands for shared[i].
function addFrames(frames, shared) {
  const expanded = (_, part) => (part?.$ === undefined ? part : shared[part.$]);
  for (const [position, frame] of Object.entries(frames)) {
    storedFrames.set(+position, () => JSON.parse(JSON.stringify(frame, expanded)));
  }
  if (framePosition() in frames) show();
}

const framePosition = () => controls.reduce((sum, { stops, input }) => sum * stops.length + +input.value, 0);

function show() {
  for (const { stops, input, output } of controls) {
    if (output) output.textContent = input.ariaValueText = stops[input.value];
  }
  const frame = storedFrames.get(framePosition())?.();
  const row = byId("charts");
  document.body.ariaBusy = !frame;
  if (!frame) return;
  byId("remark").textContent = frame.remark;
  byId("readings").replaceChildren(
    ...frame.readings.map(([label, value]) => made("div", made("dt", label), made("dd", value))),
  );
  while (row.children.length < frame.charts.length) row.append(made("figure", made("figcaption"), made("div")));
  [...row.children].forEach((figure, place) => (figure.hidden = place >= frame.charts.length));
  frame.charts.forEach(({ title: [title, subtitle], chart }, place) => {
    const [caption, plot] = row.children[place].children;
    caption.replaceChildren(made("b", title), subtitle ? ` · ${subtitle}` : "");
    draw(plot, JSON.stringify(chart));
  });
}

// The controls are kept after the # of the address, so that any screen can be handed out.
function readAddress() {
  const values = new URLSearchParams(location.hash.slice(1));
  for (const { name, stops, input } of controls) {
    if (stops.includes(values.get(name))) input.value = stops.indexOf(values.get(name));
  }
  show();
}

function writeAddress() {
  const values = controls.map(({ name, stops, input }) => [name, stops[input.value]]);
  history.replaceState(null, "", `#${new URLSearchParams(values)}`);
}

function connectPlayer({ finished, seconds }) {
  const [{ input }] = controls;
  let timer = null;
  const moveTo = (position) => {
    input.value = position;
    show();
    writeAddress();
    if (input.value === input.max) pause();
  };
  const pause = () => {
    clearInterval(timer);
    timer = null;
    byId("play").textContent = "Play";
  };
  const playFrom = (position) => {
    pause();
    timer = setInterval(() => moveTo(+input.value + 1), seconds * 1000);
    byId("play").textContent = "Pause";
    moveTo(position);
  };
  byId("step").onclick = () => (pause(), moveTo(+input.value + 1));
  byId("play").onclick = () => (timer ? pause() : playFrom(input.value % input.max));
  byId("finish").onclick = () => playFrom(Math.max(finished, input.value));
  input.oninput = pause;
}

if (byId("player")) connectPlayer(byId("player").dataset);
for (const choice of document.getElementsByName("prediction")) {
  choice.onchange = () => (byId("verdict").textContent = choice.value);
  addEventListener("pageshow", () => choice.checked && choice.onchange()); // after Back
}
form.oninput = onresize = matchMedia("(prefers-color-scheme: dark)").onchange = show;
form.onchange = writeAddress;
onhashchange = readAddress;
readAddress();
writeAddress(); // a control may have been moved while the scripts loaded
