// Draws a Chart (chart.py) in an element, in the page's own font and text colour.

function inked(chart, element) {
  const { color, fontFamily } = getComputedStyle(element);
  const theme = chart.layout.template.layout;
  Object.assign(theme, { colorway: [color], font: { ...theme.font, color, family: fontFamily } });
  chart.layout.template.data = { heatmap: [{ textfont: { color } }] };
  return chart;
}

function draw(element, json) {
  const { data, layout, description } = inked(JSON.parse(json), element);
  if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false; // a finger scrolls
  // Otherwise an axis that had a range in the chart before this one would keep a fixed range.
  for (const name of Object.keys(layout).filter((key) => /^[xy]axis/.test(key))) {
    layout[name].autorange ??= !layout[name].range;
  }
  element.setAttribute("role", "img");
  element.setAttribute("aria-label", description);
  const size = { width: element.clientWidth, height: element.clientHeight };
  const config = { displayModeBar: false, showTips: false, scrollZoom: false };
  config.plotGlPixelRatio = devicePixelRatio;
  return Plotly.react(element, data, { uirevision: 1, ...layout, ...size }, config);
}

// Saves dark on white, with 2-D points as vectors, whatever the page shows.
function save(element, json, format, filename) {
  const { data, layout } = JSON.parse(json);
  for (const trace of data) if (trace.type === "scattergl") trace.type = "scatter";
  if (layout.scene) layout.scene.camera = element.layout.scene.camera;
  const size = { width: element.clientWidth, height: element.clientHeight };
  const figure = { data, layout: { ...layout, paper_bgcolor: "white" } };
  return Plotly.downloadImage(figure, { format, filename, scale: format === "png" ? 3 : 1, ...size });
}
