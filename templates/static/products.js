// Search of the product lists by words and highest price. Without it, the lists are browsed page by page.
const STEP = 100;
const [form, found, results, more, browse] = ["finder", "found", "results", "more", "browse"].map((id) => document.getElementById(id));
const { root, aisle } = form.dataset;
let loading;
let shown = STEP;

// "KT-2000" finds "kt2000", and "cafe" finds "Café".
const squash = (text) => text.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

async function load() {
  const response = await fetch(`${root}products/search.json`);
  if (!response.ok) throw new Error(response.statusText);
  return (await response.json())
    .map(([name, terms, category, lowest, currency, price, shops, link, sponsored]) => (
      { name, text: squash(name + terms), category, lowest, currency, price, shops, link, sponsored }))
    .filter((product) => !aisle || product.category === aisle);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function line({ name, price, shops, link, sponsored }) {
  const target = /^https?:/i.test(link) ? { href: link, rel: `${sponsored ? "sponsored " : ""}nofollow noopener` } : { href: root + link };
  const title = [link ? element("a", target, name) : name];
  if (sponsored) title.push(" ", element("span", { className: "tag" }, "Affiliate link"));
  return element("li", {},
    element("span", {}, ...title, element("span", { className: "small" }, shops)),
    price ? element("b", {}, price) : element("span", { className: "soft" }, "Not on sale"));
}

function question() {
  const { q, max, currency } = Object.fromEntries(new FormData(form));
  return { ...(q.trim() && { q }), ...(max && { max, currency: currency ?? "" }) };
}

async function search() {
  let products = [];
  if (Object.keys(question()).length) {
    try {
      products = await (loading ??= load());
    } catch {
      loading = undefined;
      found.textContent = "The list of products could not be loaded. Check your connection and try again.";
      return;
    }
  }
  const asked = question(); // it may have changed while the list was loading
  const { q = "", max, currency } = asked;
  const asking = Boolean(q || max);
  const words = q.split(/\s+/).map(squash);
  const affordable = (product) => product.lowest && (product.currency ?? "") === currency && Number(product.lowest) <= Number(max);
  const matches = asking ? products.filter((product) => (!max || affordable(product)) && words.every((word) => product.text.includes(word))) : [];
  results.replaceChildren(...matches.slice(0, shown).map(line));
  found.textContent = asking ? `${matches.length.toLocaleString("en")} product${matches.length === 1 ? "" : "s"} found` : "";
  results.hidden = !matches.length;
  more.hidden = matches.length <= shown;
  browse.hidden = asking;
  history.replaceState(null, "", asking ? `?${new URLSearchParams(asked)}` : location.pathname);
}

for (const [name, value] of new URLSearchParams(location.search)) {
  const field = form.querySelector(`[name="${CSS.escape(name)}"]`);
  if (field) field.value = value;
}
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => { shown = STEP; search(); });
more.addEventListener("click", () => { shown += STEP; search(); });
form.hidden = false;
if (location.search) search();
