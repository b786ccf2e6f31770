// Sorts a table marked data-sortable: by a cell's data-value where it has one, else by its text. Blanks stay last.
import { element } from "./dom.js";

const { compare } = new Intl.Collator("en", { numeric: true });

function key(cell) {
  const { value } = cell.dataset;
  if (value === undefined) return cell.textContent.trim();
  return value === "" ? null : Number(value);
}

function sort(table, header) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const rows = [...table.tBodies[0].rows].map((row) => [key(row.cells[header.cellIndex]), row]);
  rows.sort(([a], [b]) => {
    if (a === null || b === null) return (a === null) - (b === null);
    return sign * (typeof a === "number" ? a - b : compare(a, b));
  });
  table.tBodies[0].replaceChildren(); // taking rows out one by one is slow where there are thousands
  table.tBodies[0].append(...rows.map(([, row]) => row));
  table.dispatchEvent(new Event("rearranged", { bubbles: true }));
}

for (const table of document.querySelectorAll("table[data-sortable]")) {
  if (table.tBodies[0].rows.length < 2) continue;
  for (const header of table.tHead.querySelectorAll("th")) {
    header.replaceChildren(element("button", { type: "button", onclick: () => sort(table, header) }, header.textContent));
  }
}
