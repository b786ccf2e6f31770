// Search, on Pagefind's index. Its titles and metadata are raw text, so nothing here is inserted as markup.
import { ROOT, counted, element, recall, remember } from "./dom.js";

const BATCH = 10;
const RANKING = { pageLength: 0 }; // or a vendor's long page would rank below each of its one-line changes
const form = document.querySelector("form.query");
const [count, list, more] = ["count", "results", "more"].map((id) => document.getElementById(id));
const ready = import(new URL("pagefind/pagefind.js", ROOT)).then(async (pagefind) => {
  await pagefind.options({ baseUrl: ROOT.pathname, noWorker: true, excerptLength: 24, ranking: RANKING });
  await pagefind.init();
  return pagefind;
});
let latest = 0; // the number of the query whose results are wanted

/** Turn Pagefind's excerpt, which is escaped text with <mark> tags, into nodes. */
function marked(excerpt) {
  const { childNodes } = new DOMParser().parseFromString(excerpt, "text/html").body;
  return [...childNodes].map((node) => (node.nodeName === "MARK" ? element("mark", {}, node.textContent) : node.textContent));
}

function row({ url, meta, excerpt, word_count: words }) {
  const saysMore = words > meta.title.split(" ").length + 1;
  return element(
    "li",
    {},
    element("a", { href: url }, meta.title),
    element("p", { className: "small" }, meta.kind ?? ""),
    saysMore && element("p", { className: "soft" }, marked(excerpt)),
  );
}

async function show(number, results, from) {
  const rows = await Promise.all(results.slice(from, from + BATCH).map(async (result) => row(await result.data())));
  if (number !== latest) return;
  if (!from) list.replaceChildren();
  list.append(...rows);
  const query = form.elements.q.value.trim();
  count.textContent = query ? `${counted(results.length, "result")} for “${query}”` : "";
  more.hidden = results.length <= from + BATCH;
  more.onclick = () => {
    more.hidden = true;
    show(number, results, from + BATCH);
  };
}

async function update() {
  const number = ++latest;
  const query = form.elements.q.value.trim();
  try {
    await show(number, query ? (await (await ready).search(query)).results : [], 0);
  } catch {
    count.textContent = "The search index could not be loaded. Try again in a moment.";
  }
}

form.hidden = false;
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  remember(form);
  update();
});
form.elements.q.focus();
if (recall(form)) update();
