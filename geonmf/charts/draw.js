// Draws a Chart (chart.py) in an element, in the page's own font and text colour.

function themed(chart, element) {
  const { color, fontFamily } = getComputedStyle(element);
  const theme = chart.layout.template.layout;
  Object.assign(theme, { colorway: [color], font: { ...theme.font, color, family: fontFamily } });
  chart.layout.template.data = { heatmap: [{ textfont: { color } }] };
  return chart;
}

// A chart with depth is drawn flat, and turned here. Plotly's 3-D scene takes a second to start,
// and lets dots hide the marks behind them.
const withDepth = ({ data, layout }) =>
  [...data.filter(({ type }) => type.startsWith("scatter")), ...(layout.annotations ?? [])]
    .filter((part) => "z" in part);

function turned(chart, { across, down } = {}) {
  const numbers = ({ bdata = "" }) =>
    new Float32Array(Uint8Array.from(atob(bdata), (byte) => byte.charCodeAt(0)).buffer);
  const { sin, cos } = Math;
  const newX = (x, z) => x * cos(across) + z * sin(across);
  const newY = (x, y, z) => y * cos(down) - (z * cos(across) - x * sin(across)) * sin(down);
  for (const part of across || down ? withDepth(chart) : []) {
    if (part.type) {
      const [x, y, z] = [part.x, part.y, part.z].map(numbers);
      part.x = x.map((_, i) => newX(x[i], z[i]));
      part.y = y.map((_, i) => newY(x[i], y[i], z[i]));
    } else {
      [part.x, part.y] = [newX(part.x, part.z), newY(part.x, part.y, part.z)];
    }
  }
  return chart;
}

// `element.dragged` tells the click that ends a turn from one that picks a node.
function turnOnDrag(element) {
  element.onpointerdown = (start) => {
    const { across = 0, down = 0 } = element.angles ?? {};
    const drag = new AbortController();
    element.dragged = false;
    const turn = ({ clientX, clientY }) => {
      const [right, lower] = [clientX - start.clientX, clientY - start.clientY];
      if (!(element.dragged ||= Math.hypot(right, lower) > 4)) return;
      element.angles = { across: across + right / 120, down: down + lower / 120 };
      draw(element, element.json);
    };
    if (withDepth(element).length) addEventListener("pointermove", turn, drag);
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => drag.abort(), drag);
  };
}

function asVectors(data) {
  for (const trace of data) if (trace.type === "scattergl") trace.type = "scatter";
}

let hasWebGl; // a virtual machine or a remote desktop may have none

function draw(element, json) {
  const { data, layout, description } = turned(themed(JSON.parse(json), element), element.angles);
  if (data.some(({ type }) => type === "scattergl")) {
    hasWebGl ??= !!document.createElement("canvas").getContext("webgl");
    if (!hasWebGl) asVectors(data);
  }
  if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false; // a finger scrolls
  // Otherwise an axis that had a range in the chart before this one would keep a fixed range.
  for (const name of Object.keys(layout).filter((key) => /^[xy]axis/.test(key))) {
    layout[name].autorange ??= !layout[name].range;
  }
  if (!element.json) {
    Object.assign(element.style, { touchAction: "pan-y pinch-zoom", userSelect: "none" });
    turnOnDrag(element);
  }
  Object.assign(element, { json, role: "img", ariaLabel: description });
  const size = { width: element.clientWidth, height: element.clientHeight };
  const config = { displayModeBar: false, showTips: false, scrollZoom: false };
  config.plotGlPixelRatio = devicePixelRatio;
  return Plotly.react(element, data, { uirevision: 1, ...layout, ...size }, config);
}

// Saves what is drawn, dark on white and with points as vectors, whatever the page's theme.
function save(element, format, filename) {
  const { data, layout } = turned(JSON.parse(element.json), element.angles);
  asVectors(data);
  const size = { width: element.clientWidth, height: element.clientHeight };
  const figure = { data, layout: { ...layout, paper_bgcolor: "white" } };
  return Plotly.downloadImage(figure, { format, filename, scale: format === "png" ? 3 : 1, ...size });
}
