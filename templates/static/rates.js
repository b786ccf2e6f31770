// Filters each table of rates by words, and shows a few rows at a time, so that thousands stay quick.
// history.js marks the rows of other dates as "elsewhen". It and sort.js send "rearranged" when they have.
import { counted } from "./dom.js";

const FIRST = 20; // site.css hides the later rows until this script has run
const STEP = 200;

const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

for (const box of document.querySelectorAll(".rates")) {
  const [panel, input, status, more] = [".row", "input", "[role=status]", "p > button"].map((one) => box.querySelector(one));
  const body = box.querySelector("tbody");
  const texts = new Map([...body.rows].map((row) => [row, fold(`${row.cells[0].textContent} ${row.cells[1].textContent}`)]));
  let most = FIRST;

  const update = () => {
    const words = fold(input.value).split(/[\s,]+/);
    const rows = [...body.rows];
    const found = rows.filter((row) => !row.classList.contains("elsewhen") && words.every((word) => texts.get(row).includes(word)));
    const shown = new Set(found.slice(0, most));
    for (const row of rows) if (row.hidden === shown.has(row)) row.hidden = !row.hidden;
    status.textContent = found.length > most ? `${most.toLocaleString("en")} of ${counted(found.length, "row")}` : counted(found.length, "row");
    more.hidden = found.length <= most;
  };

  input.addEventListener("input", () => {
    most = FIRST;
    update();
  });
  more.addEventListener("click", () => {
    most += STEP;
    update();
  });
  box.addEventListener("rearranged", update);
  update();
  panel.hidden = texts.size < 2;
  box.classList.add("ready");
}
