// Goes to an address in the app once, as the Forward button would.

export default function ({ data: bytes }) {
  const { turn, address } = JSON.parse(new TextDecoder().decode(bytes));
  if (window.followedTurn === turn) return;
  window.followedTurn = turn;
  history.pushState({}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}
