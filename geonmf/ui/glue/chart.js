// Redraws a chart in place, and reports what is picked in it and whether it is on screen.
// `draw` and `save` come from charts/draw.js.

const loaded = new Promise((onload) => {
  document.head.append(Object.assign(document.createElement("script"), { src: PLOTLY_URL, onload }));
});

function idsOf(event) {
  return event.points.flatMap(({ data, pointNumber }) => {
    const ids = data.meta?.ids ?? [];
    if (!Array.isArray(pointNumber)) return ids[pointNumber] ?? [];
    const [row, column] = pointNumber;
    return (Array.isArray(ids[0]) ? ids[row][column] : ids[column]) ?? [];
  });
}

function connect(root, plot) {
  const state = { visible: true, drawing: loaded };
  const pick = (ids) => state.setTriggerValue("picked", ids);
  state.redraw = () => {
    state.drawing = state.drawing.then(async () => {
      const look = [state.json, plot.clientWidth, plot.clientHeight, getComputedStyle(plot).color];
      if (!state.json || !plot.clientWidth || look.every((x, i) => x === state.look?.[i])) return;
      const first = !state.look;
      state.look = look;
      await draw(plot, state.json).catch(console.error);
      if (!first) return;
      plot.on("plotly_click", (event) => idsOf(event).length && pick(idsOf(event)));
      plot.on("plotly_doubleclick", () => pick([]));
      plot.on("plotly_selected", (event) => {
        if (!event?.lassoPoints) return;
        pick(idsOf(event));
        Plotly.update(plot, { selectedpoints: null }, { selections: [] });
      });
    });
  };
  state.watchers = [
    new ResizeObserver(state.redraw),
    new IntersectionObserver((entries) => {
      const visible = entries.at(-1).isIntersecting;
      if (state.lazy && visible !== state.visible) state.setStateValue("visible", visible);
      state.visible = visible;
    }, { rootMargin: "-50px" }),
  ];
  state.watchers.forEach((watcher) => watcher.observe(plot));
  for (const button of root.querySelectorAll("button")) {
    button.onclick = () => save(plot, state.json, button.value, state.filename);
  }
  return state;
}

export default function ({ parentElement, data: bytes, setStateValue, setTriggerValue }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  const root = parentElement.querySelector(".chart");
  const plot = root.firstElementChild;
  const state = (root.state ??= connect(root, plot));
  Object.assign(state, { setStateValue, setTriggerValue, lazy: data.lazy, filename: `geonmf-${data.name}` });
  root.style.setProperty("--height", `${data.height}px`);
  root.classList.toggle("outdated", !data.json);
  state.json = data.json ?? state.json;
  state.redraw();
  // Streamlit may call this between runs too, so only a chart that has left the page is purged.
  return () =>
    setTimeout(() => {
      if (root.isConnected) return;
      state.watchers.forEach((watcher) => watcher.disconnect());
      window.Plotly?.purge(plot);
    });
}
