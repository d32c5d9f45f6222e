// Mounted first in every run. Asks for a run when the connection returns, which Streamlit does not:
// if the server has forgotten the visit, only a run makes its widgets and downloads work again.

// Streamlit would add a history entry for each change of the query, and can write a new page's
// query on the entry of the page before it. page.js writes the query instead.
const push = history.pushState.bind(history);
history.pushState = (state, title, url) => {
  if (new URL(url, location.href).pathname !== location.pathname) push(state, title, url);
};

let reconnected;
const app = document.querySelector("[data-test-connection-state]");
new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && reconnected?.())
  .observe(app, { attributeFilter: ["data-test-connection-state"] });

export default function ({ data: bytes, setTriggerValue }) {
  const { visit } = JSON.parse(new TextDecoder().decode(bytes));
  reconnected = () => setTriggerValue("reconnected", visit);
}
