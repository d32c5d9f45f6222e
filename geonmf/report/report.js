// Shows the frame at the slider's position. `draw` comes from charts/draw.js.

const frames = JSON.parse(document.getElementById("frames").textContent);
const slider = document.querySelector("input");
const main = document.querySelector("main");
slider.parentElement.hidden = frames.length < 2;

function show() {
  const { label, summary, charts } = frames[slider.value];
  document.querySelector("output").textContent = slider.ariaValueText = label;
  document.getElementById("summary").textContent = summary;
  while (main.children.length < charts.length) {
    main.append(document.querySelector("template").content.cloneNode(true));
  }
  [...main.children].forEach((figure, place) => (figure.hidden = place >= charts.length));
  charts.forEach(([title, json], place) => {
    main.children[place].firstElementChild.textContent = title;
    draw(main.children[place].lastElementChild, json);
  });
}

slider.oninput = onresize = matchMedia("(prefers-color-scheme: dark)").onchange = show;
show();
