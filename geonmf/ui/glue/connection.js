// Mounted first in every run. Asks for a run when the connection returns, which Streamlit does not:
// if the server has forgotten the visit, only a run makes its widgets and downloads work again.

// Streamlit would add a history entry for each change of the query, and can write a new page's
// query on the entry of the page before it. page.js writes the query instead.
const push = history.pushState.bind(history);
history.pushState = (state, title, url) => {
  if (new URL(url, location.href).pathname !== location.pathname) push(state, title, url);
};

// Streamlit keeps the chosen theme under the path that the tab was opened at. It is for all pages.
let paths = [];
const { setItem } = Storage.prototype;
Storage.prototype.setItem = function (key, value) {
  const [, start, end] = `${key}`.match(/^(stActiveTheme-.*\/)[^/]*(-v\d+)$/) ?? [];
  const others = start ? paths.map((path) => start + path + end) : [];
  for (const each of [key, ...others]) setItem.call(this, each, value);
};

let reconnected;
const app = document.querySelector("[data-test-connection-state]");
new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && reconnected?.())
  .observe(app, { attributeFilter: ["data-test-connection-state"] });

export default function ({ data: bytes, setTriggerValue }) {
  const { visit, pages } = JSON.parse(new TextDecoder().decode(bytes));
  paths = pages;
  reconnected = () => setTriggerValue("reconnected", visit);
}
