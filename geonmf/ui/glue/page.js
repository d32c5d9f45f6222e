// Mounted last in every run. Tells the sliders that the server is ready for another value.

// Streamlit adds a history entry for each change of the URL, which would bury Back under a drag.
const push = history.pushState.bind(history);
history.pushState = (state, title, url) => {
  const samePage = new URL(url, location.href).pathname === location.pathname;
  return samePage ? history.replaceState(state, title, url) : push(state, title, url);
};

export default function () {
  requestAnimationFrame(() => setTimeout(() => dispatchEvent(new Event("geonmf:ran"))));
}
