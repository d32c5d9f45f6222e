// Mounted last in every run. Writes the URL, and tells the sliders that they may send again.

export default function ({ data: bytes }) {
  const { visit, query } = JSON.parse(new TextDecoder().decode(bytes));
  if (location.search.slice(1) !== query) {
    history.replaceState({}, "", location.pathname + (query && `?${query}`));
  }
  const ran = new CustomEvent("geonmf:ran", { detail: visit });
  requestAnimationFrame(() => setTimeout(() => dispatchEvent(ran)));
}
