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

// A long table shows only its first matches. As in evaluate/search.py, accents and case don't count.
const SHOWN_ROWS = 25;
const PLAIN = { ø: "o", ł: "l", đ: "d", ı: "i", æ: "ae", œ: "oe", ß: "ss" };
const folded = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/\p{M}|[øłđıæœß]/gu, (letter) => PLAIN[letter] ?? "");

for (const box of document.querySelectorAll("input[type=search]")) {
  const part = (selector) => box.parentElement.querySelector(selector);
  const rows = JSON.parse(part("script").textContent);
  const texts = rows.map((cells) => `\n${folded(cells.join("\n"))}\n`);
  box.oninput = () => {
    const wanted = folded(box.value).trim();
    const having = (text) => rows.filter((_, row) => texts[row].includes(text));
    const found = [...new Set([...(wanted ? having(`\n${wanted}\n`) : []), ...having(wanted)])];
    part("tbody").replaceChildren();
    for (const cells of found.slice(0, SHOWN_ROWS)) {
      const row = part("tbody").insertRow();
      for (const cell of cells) row.insertCell().textContent = cell;
    }
    const count = found.length.toLocaleString("en");
    part("[role=status]").textContent =
      found.length > SHOWN_ROWS ? `The first ${SHOWN_ROWS} of ${count}. Type to see others.` : `Found: ${count}.`;
  };
  box.oninput();
}
