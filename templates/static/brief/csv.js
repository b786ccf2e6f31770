// Rows of cells, to and from CSV.

const FORMULA = /^'*[\s=+\-@＝＋－＠]/; // a spreadsheet would run it, or drop its apostrophe

/** Split text into rows. A quote that does not close at the end of its cell is only a character, and swallows no row. */
export function parse(text, separator) {
  const cell = new RegExp(`(?: *"([^"]*(?:""[^"]*)*)" *|([^${separator}\\r\\n]*))([${separator}]|\\r\\n?|\\n|$)`, "y");
  const rows = [[]];
  for (;;) {
    const [, quoted, bare, end] = cell.exec(text);
    const value = (quoted?.replaceAll('""', '"') ?? bare).replace(/[\u200b\ufeff]/g, "").replace(/\s+/g, " ").trim();
    rows.at(-1).push(value[0] === "'" && FORMULA.test(value) ? value.slice(1) : value);
    if (!end) return rows;
    if (end !== separator) rows.push([]);
  }
}

const quote = (text) => (/^[\d.]*$/.test(text) ? text : `"${FORMULA.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`);

/** Excel needs the byte-order mark to read UTF-8. */
export const write = (rows) => `\ufeff${rows.map((row) => `${row.map(quote).join(",")}\r\n`).join("")}`;
