// Redraws a row of charts in place, and reports what is picked and whether it is on screen.
// `draw` and `save` come from charts/draw.js, and `plotlyLoaded` from plotly.js.

function idsOf(event) {
  return event.points.flatMap(({ data, pointNumber }) => {
    const ids = data.meta?.ids ?? [];
    if (!Array.isArray(pointNumber)) return ids[pointNumber] ?? [];
    const [row, column] = pointNumber;
    return (Array.isArray(ids[0]) ? ids[row][column] : ids[column]) ?? [];
  });
}

function addCard(root, state) {
  const card = root.appendChild(root.querySelector("template").content.firstChild.cloneNode(true));
  const plot = card.querySelector("div");
  const pick = (ids) => state.setTriggerValue("picked", ids);
  let drawing = plotlyLoaded;
  let drawn, formatToSave;
  card.redraw = () => {
    drawing = drawing.then(async () => {
      const look = [card.json, plot.clientWidth, plot.clientHeight, getComputedStyle(plot).color];
      if (!card.json || !plot.clientWidth || look.every((part, i) => part === drawn?.[i])) return;
      const first = !drawn;
      drawn = look;
      // WebGL is slow to start, so the charts beside this one get a frame first.
      if (first && card.json.includes('"scattergl"')) {
        await new Promise((next) => requestAnimationFrame(() => setTimeout(next, 50)));
      }
      await draw(plot, card.json).catch(console.error);
      if (!first) return;
      plot.on("plotly_click", (event) => {
        if (idsOf(event).length && !plot.dragged) pick(idsOf(event));
      });
      plot.on("plotly_doubleclick", () => pick([]));
      plot.on("plotly_selected", (event) => {
        if (!event?.lassoPoints) return;
        pick(idsOf(event));
        Plotly.update(plot, { selectedpoints: null }, { selections: [] });
      });
    });
    const format = card.classList.contains("outdated") ? null : formatToSave;
    if (!format) return;
    formatToSave = null;
    drawing.then(() => save(plot, format, `geonmf-${card.dataset.chart}`));
  };
  // A chart at the screen's edge may be an earlier run's, so the present one is fetched first.
  for (const button of card.querySelectorAll("button")) {
    button.onclick = () => {
      formatToSave = button.value;
      if (card.classList.contains("outdated")) state.setStateValue("visible", (state.visible = true));
      card.redraw();
    };
  }
  state.sizes.observe(plot);
  return card;
}

function connect(root, visible) {
  const state = { visible, cards: [] };
  const onSight = (entries) => {
    const seen = entries.at(-1).isIntersecting;
    if (state.lazy && seen !== state.visible) state.setStateValue("visible", seen);
    state.visible = seen;
  };
  state.sizes = new ResizeObserver(() => state.cards.forEach((card) => card.redraw()));
  state.sight = new IntersectionObserver(onSight, { rootMargin: "-90px 0px" });
  state.sight.observe(root);
  return state;
}

function drop(card) {
  window.Plotly?.purge(card.querySelector("div"));
  card.remove();
}

export default function ({ parentElement, data: bytes, setStateValue, setTriggerValue }) {
  const [header, ...charts] = new TextDecoder().decode(bytes).split("\n");
  const { lazy, visible, height, cards } = JSON.parse(header);
  const root = parentElement.querySelector(".charts");
  const state = (root.state ??= connect(root, visible));
  Object.assign(state, { setStateValue, setTriggerValue, lazy });
  root.style.setProperty("--height", `${height}px`);
  state.cards.splice(cards.length).forEach(drop);
  cards.forEach(({ name, title, subtitle, caption, width }, place) => {
    const card = (state.cards[place] ??= addCard(root, state));
    card.dataset.chart = name;
    card.style.flexGrow = width;
    card.classList.toggle("titled", !!title);
    card.classList.toggle("outdated", !charts[place]);
    card.querySelector("figcaption > b").textContent = title;
    card.querySelector("figcaption > span").textContent = subtitle && ` · ${subtitle}`;
    card.querySelector(":scope > small").textContent = caption;
    card.json = charts[place] || card.json;
  });
  state.cards.forEach((card) => card.redraw());
  // Streamlit may call this between runs too, so only a row that has left the page is purged.
  return () =>
    setTimeout(() => {
      if (root.isConnected) return;
      [state.sizes, state.sight].forEach((watcher) => watcher.disconnect());
      state.cards.splice(0).forEach(drop);
    });
}
