// Search of the product lists by words and highest price. Without it, the lists are browsed page by page.
import { ROOT, counted, element, failure, loadJSON, recall, remember } from "./dom.js";
import { oneApart, words } from "./match.js";

const STEP = 100;
const [form, found, results, more, browse] = ["finder", "found", "results", "more", "browse"].map((id) => document.getElementById(id));
const { category } = form.dataset;
let loading;
let shown = STEP;

async function load() {
  return (await loadJSON("products/search.json"))
    .map(([name, terms, category, lowest, currency, price, shops, link, sponsored]) => (
      { name, text: words(`${name}\n${terms}`).join(" "), category, lowest, currency, price, shops, link, sponsored }))
    .filter((product) => !category || product.category === category);
}

function mistyped(products, typed) {
  const has = (text, word) => text.includes(word) || text.split(" ").some((other) => oneApart(word, other));
  return products.filter(({ text }) => typed.every((word) => has(text, word)));
}

function line({ name, price, shops, link, sponsored }) {
  const target = /^https?:/i.test(link) ? { href: link, rel: `${sponsored ? "sponsored " : ""}nofollow noopener` } : { href: new URL(link, ROOT) };
  const title = [link ? element("a", target, name) : name];
  if (sponsored) title.push(" ", element("span", { className: "tag" }, "Affiliate link"));
  return element("li", {},
    element("span", {}, ...title, element("span", { className: "small" }, shops)),
    price ? element("b", {}, price) : element("span", { className: "soft" }, "Not on sale"));
}

async function search() {
  remember(form);
  let products;
  try {
    products = await (loading ??= load());
  } catch {
    loading = undefined;
    found.replaceChildren(...failure("The list of products", search));
    return;
  }
  const { q, max, currency = "" } = Object.fromEntries(new FormData(form));
  const asking = Boolean(q.trim() || max);
  const affordable = (product) => product.lowest && (product.currency ?? "") === currency && Number(product.lowest) <= Number(max);
  const typed = words(q);
  const exact = products.filter(({ text }) => typed.every((word) => text.includes(word)));
  const matches = asking ? (exact.length ? exact : mistyped(products, typed)).filter((product) => !max || affordable(product)) : [];
  results.replaceChildren(...matches.slice(0, shown).map(line));
  found.textContent = asking ? `${counted(matches.length, "product")} found${matches.length && !exact.length ? " with a similar spelling" : ""}` : "";
  results.hidden = !matches.length;
  more.hidden = matches.length <= shown;
  browse.hidden = asking;
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => { shown = STEP; search(); });
more.addEventListener("click", () => { shown += STEP; search(); });
form.hidden = false;
if (recall(form)) search();
