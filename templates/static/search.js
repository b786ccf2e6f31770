// Search, on the index that search.py writes. Its entries are raw text, so nothing here is inserted as markup.
import { ROOT, counted, element, failure, loadJSON, recall, remember } from "./dom.js";
import { oneApart, words } from "./match.js";

const BATCH = 10;
const EXCERPT = 30; // words
const LEAST_BEGINNING = 4; // letters that count as the beginning of any word; fewer begin only a name
const [NAME, NAME_BEGUN, TEXT, TEXT_BEGUN] = [0, 1, 100, 101]; // what a word adds to a result's rank, by where it is found
const form = document.querySelector("form.query");
const [count, list, more, similar] = ["count", "results", "more", "similar"].map((id) => document.getElementById(id));
let indexPath = "search/index.json";
let latest = 0; // the number of the query whose results are wanted

/** Return the rows of a sorted list from one key to another, fetching only the parts that can hold them. */
async function rows(parts, from, to = from) {
  const wanted = parts.filter(([first], position) => first <= to && !(parts[position + 1]?.[0] <= from));
  return (await Promise.all(wanted.map(([, path]) => loadJSON(path)))).flat().filter(([key]) => from <= key && key <= to);
}

const canBegin = (word) => /^\D{2,}$/.test(word); // "$15" is not the beginning of "$150"
const singular = (word) => word.replace(/(\D{4})s$/, "$1");

/** Return the rank of each entry that has a typed word, or one of its other spellings in a name. */
async function having(index, [word, ...spellings]) {
  const others = [singular(word), ...spellings].map((other) => rows(index.words, other));
  const found = await Promise.all([rows(index.words, word, canBegin(word) ? `${word}\uffff` : word), ...others]);
  const ranks = new Map();
  const add = (strides, rank) => {
    let entry = 0;
    for (const stride of strides) ranks.set((entry += stride), Math.min(rank, ranks.get(entry) ?? rank));
  };
  for (const [key, [inName, inText]] of found.flat()) {
    add(inName, key === word ? NAME : NAME_BEGUN);
    if (key === word) add(inText, TEXT);
    else if (word.length >= LEAST_BEGINNING && key.startsWith(singular(word))) add(inText, TEXT_BEGUN);
  }
  return ranks;
}

/** Return the entries that have every term, the best first. A term is a typed word, and then its other spellings. */
async function find(index, terms) {
  const ranks = await Promise.all(terms.map((term) => having(index, term)));
  const entries = [...ranks[0].keys()].filter((entry) => ranks.every((one) => one.has(entry)));
  const hits = entries.map((entry) => ({ entry, terms, rank: ranks.reduce((sum, one) => sum + one.get(entry), 0) }));
  return hits.sort((one, other) => one.rank - other.rank || one.entry - other.entry);
}

/** Return what has the words as typed and, unless they are all in some name, what has them but for a letter or a space. */
async function search(index, typed) {
  const hits = await find(index, typed.map((word) => [word]));
  if (hits[0]?.rank < TEXT) return [hits, []];
  const names = await loadJSON(index.names);
  const spelt = await find(index, typed.map((word) => [word, ...names.filter((name) => oneApart(word, name))]));
  const joined = typed.length > 1 && names.includes(typed.join("")) ? await find(index, [[typed.join("")]]) : [];
  const known = new Set(hits.map(({ entry }) => entry));
  return [hits, [...joined, ...spelt].filter(({ entry }) => !known.has(entry) && known.add(entry))];
}

const fits = (word, term) => term.includes(word) || word === singular(term[0]) || (canBegin(term[0]) && word.startsWith(term[0]));
const termsIn = (text, terms) => terms.filter((term) => words(text).some((word) => fits(word, term)));

/** Return text with the words that were found marked. With `most`, only so many words around the first. */
function marked(text, terms, most = Infinity) {
  const pieces = text.match(/\s+|[\u3040-\u9fff]|[^\s\u3040-\u9fff]+/g) ?? [];
  const isFound = (piece) => termsIn(piece, terms).length > 0;
  const start = Math.max(0, pieces.findIndex(isFound) - most);
  const shown = pieces.slice(start, start + 2 * most).map((piece) => (isFound(piece) ? element("mark", {}, piece) : piece));
  return [start > 0 && "… ", ...shown, start + 2 * most < pieces.length && " …"];
}

async function row(index, { entry, terms }) {
  const [[, [title, about, path, ...lines]]] = await rows(index.entries, entry);
  const told = termsIn(`${title} ${about}`, terms);
  const untold = terms.filter((term) => !told.includes(term));
  const scores = lines.map((line) => termsIn(line, untold).length);
  const excerpt = scores.some(Boolean) && lines[scores.indexOf(Math.max(...scores))];
  const href = new URL(path ?? `products/?${new URLSearchParams({ q: title })}`, ROOT);
  return element(
    "li",
    {},
    element("a", { href }, title),
    element("p", { className: "small" }, about),
    excerpt && element("p", { className: "soft", dir: "auto" }, marked(excerpt, untold, EXCERPT)),
  );
}

/** Run one step of a search. If a file fails, offer to start again, since the site may have been rebuilt meanwhile. */
async function attempt(number, step) {
  more.hidden = true;
  try {
    await step();
  } catch {
    if (number !== latest) return;
    list.replaceChildren();
    similar.hidden = true;
    indexPath = `search/index.json?${Date.now()}`;
    count.replaceChildren(...failure("The search index", update));
  }
}

async function show(number, index, hits, message, from = 0) {
  const shown = await Promise.all(hits.slice(from, from + BATCH).map((hit) => row(index, hit)));
  if (number !== latest) return;
  if (!from) list.replaceChildren();
  list.append(...shown);
  count.textContent = message;
  more.hidden = hits.length <= from + BATCH;
  more.onclick = () => attempt(number, () => show(number, index, hits, message, from + BATCH));
}

function update() {
  const number = ++latest;
  const query = form.elements.q.value.trim();
  const typed = words(query);
  attempt(number, async () => {
    const index = await loadJSON(indexPath);
    const [hits, near] = typed.length ? await search(index, typed) : [[], []];
    if (number !== latest) return;
    const alike = `${counted(near.length, "result")} with a similar spelling`;
    similar.hidden = !(hits.length && near.length);
    similar.textContent = `See ${alike}`;
    similar.onclick = () => {
      similar.hidden = true;
      attempt(number, () => show(number, index, near, `${alike} to “${query}”`));
    };
    if (hits.length) await show(number, index, hits, `${counted(hits.length, "result")} for “${query}”`);
    else await show(number, index, near, query && `Nothing was found for “${query}”.${near.length ? ` Showing ${alike}.` : ""}`);
  });
}

form.hidden = false;
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  remember(form);
  update();
});
form.elements.q.focus();
recall(form);
update();
