// The reader's contracts as cards, which can be edited, settled and removed.
// An entry is {contract, line, card, removed}. Only the entry that changed is worked out again.
import { counted, element, failure, loadJSON } from "../dom.js";
import { localToday } from "./dates.js";
import { editor } from "./editor.js";
import { readLine } from "./line.js";
import { vendorFinder } from "./names.js";
import { button, lineBody, link, itemName, notice, terms, title, vendorName } from "./report.js";
import { byRenewal } from "./totals.js";

const OF_ONE_VENDOR = { plan: "", price: "", per: "", currency: "", url: "" };

export class List {
  #entries = [];
  #records = new Map(); // a vendor's id → the promise of its file
  #editing = null; // {entry, form, show}
  #queued = false;

  /** `on.edit()` follows each change of the contracts, `on.lines()` each of the lines, and `on.case(id)` asks for a case. */
  constructor(node, vendors, on) {
    Object.assign(this, { node, on, findVendor: vendorFinder(vendors) });
    // The second click of a double click would land on whatever has moved under it.
    node.addEventListener("click", (event) => event.detail > 1 && event.target.closest("button") && event.stopPropagation(), true);
  }

  get #live() {
    return this.#entries.filter((entry) => !entry.removed);
  }

  get contracts() {
    return this.#live.map((entry) => entry.contract);
  }

  /** The lines that say anything, by their next renewal. */
  get lines() {
    return this.#live.map((entry) => entry.line).filter((line) => Object.values(line.contract).some(Boolean)).sort(byRenewal);
  }

  /** Return a contract's line, once its vendor's file has loaded or failed to. */
  async read(contract) {
    const found = this.findVendor(contract.vendor.trim());
    const { id, data } = found.item ?? {};
    if (id && !this.#records.has(id)) this.#records.set(id, loadJSON(data).catch(() => void this.#records.delete(id)));
    return readLine(contract, found, await this.#records.get(id), localToday());
  }

  async replace(contracts) {
    this.#editing = null;
    this.#entries = [];
    this.node.replaceChildren();
    this.#changed();
    await Promise.all(contracts.map((contract) => this.add(contract)));
  }

  async add(contract, { open = false } = {}) {
    const line = readLine(contract, this.findVendor(contract.vendor.trim()), undefined, localToday());
    const entry = { contract, line, loading: true, card: element("li", { className: "box line" }) };
    this.#entries.push(entry);
    this.#draw(entry);
    if (open) this.node.prepend(entry.card);
    if (open) this.#open(entry);
    await this.#refresh(entry);
  }

  async #refresh(entry) {
    const { contract } = entry;
    const line = await this.read(contract);
    if (contract !== entry.contract) return; // the reader has typed on
    Object.assign(entry, { line, loading: false });
    this.#draw(entry);
    this.#changed();
  }

  #edit(entry, texts) {
    const [was, is] = [entry.contract.vendor, texts.vendor ?? entry.contract.vendor].map((text) => this.findVendor(text.trim()).item);
    const renamed = ("vendor" in texts || "plan" in texts) && { unlisted: "" };
    entry.contract = { ...entry.contract, ...(was && was !== is && OF_ONE_VENDOR), ...renamed, ...texts };
    this.on.edit();
    return this.#refresh(entry);
  }

  /** Take an answer, and offer it to all the doubts that it would also settle, such as dates with the day first. */
  async #answer(entry, { way, label, edit }) {
    await this.#edit(entry, edit);
    const fitting = (one) => one.line.doubts.flatMap(({ choices }) => choices.filter((choice) => way && choice.way === way).map((choice) => choice.edit));
    const others = this.#live.filter((one) => fitting(one).length);
    const settleAll = () => others.forEach((one) => this.#edit(one, Object.assign({}, ...fitting(one))));
    const offer = others.length > 0 && button(`Answer “${"per" in edit ? label : way}” for ${counted(others.length, "line")} like it`, settleAll, "primary");
    this.on.say(`${title(entry.line)}: ${label}. `, offer);
  }

  #open(entry) {
    this.#close();
    const { form, show } = editor((texts) => this.#edit(entry, texts));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#close();
      this.#arrange();
      entry.card.querySelector("button").focus();
    });
    this.#editing = { entry, form, show };
    entry.card.firstElementChild.after(form);
    show(entry.line);
    form.elements.vendor.focus();
  }

  #close() {
    const { form } = this.#editing ?? {};
    this.#editing = null;
    form?.remove();
  }

  #remove(entry, removed) {
    if (this.#editing?.entry === entry) this.#close();
    entry.removed = removed;
    this.#draw(entry);
    entry.card.querySelector("button").focus();
    this.on.edit();
    this.#changed();
  }

  /** A card keeps its head's buttons and its form, so that neither a click nor the caret is lost to a redrawing. */
  #draw(entry) {
    const { card, line } = entry;
    card.classList.toggle("screen", Boolean(entry.removed));
    if (entry.removed) return card.replaceChildren(`${title(line)} is removed. `, button("Undo", () => this.#remove(entry, false)));
    if (!card.querySelector("header")) {
      const actions = [button("Edit", () => this.#open(entry)), button("The case", () => this.on.case(entry.line.vendor.id)), button("Remove", () => this.#remove(entry, true))];
      card.replaceChildren(element("header", {}, element("div"), element("p", { className: "screen" }, actions)), element("div"));
    }
    const name = line.vendor ? [link(line.vendor.page, vendorName(line)), ` ${itemName(line)}`] : title(line);
    card.querySelector("header div").replaceChildren(element("h3", {}, name), element("p", { className: "small" }, terms(line)));
    card.querySelector("header button + button").hidden = !line.record;
    const unread = line.vendor && !line.record && notice(entry.loading ? "Loading…" : failure("This vendor's prices", () => this.#retry()), entry.loading ? "" : "worse");
    card.lastElementChild.replaceChildren(...(unread ? [unread] : []), ...lineBody(line, localToday(), (doubt, choice) => this.#answer(entry, choice)));
    if (this.#editing?.entry === entry) this.#editing.show(line);
  }

  #retry() {
    for (const entry of this.#live) if (entry.line.vendor && !entry.line.record) this.#refresh(entry);
  }

  /** Many lines change at once as their files arrive, so the list follows once for them all. */
  #changed() {
    this.node.ariaBusy = "true";
    if (this.#queued) return;
    this.#queued = true;
    setTimeout(() => {
      this.#queued = false;
      if (!this.#editing) this.#arrange();
      this.on.lines();
      this.node.ariaBusy = String(this.#live.some((entry) => entry.loading));
    });
  }

  /** Put the lines with a doubt first, and the rest by their next renewal. */
  #arrange() {
    const isOpen = ({ line }) => line.doubts.length > 0;
    const order = this.#entries.toSorted((one, other) => isOpen(other) - isOpen(one) || byRenewal(one.line, other.line));
    order.forEach(({ card }, index) => card === this.node.children[index] || this.node.insertBefore(card, this.node.children[index] ?? null));
  }
}
