// Has the browser ask before a tab with unsaved names closes, and brings a new refusal into view.

export default function ({ data: bytes }) {
  const { unsaved, refusal } = JSON.parse(new TextDecoder().decode(bytes));
  // The listener outlives this page, as the names do while the visitor looks at another.
  const state = (window.networkPage ??= { ask: (event) => event.preventDefault() });
  (unsaved ? addEventListener : removeEventListener)("beforeunload", state.ask);
  if (refusal && refusal !== state.refusal) {
    document.querySelector(".st-key-top")?.scrollIntoView();
  }
  state.refusal = refusal;
}
