// Fetches Plotly, once for the page.

window.plotlyLoaded ??= new Promise((onload) => {
  document.head.append(Object.assign(document.createElement("script"), { src: PLOTLY_URL, onload }));
});
