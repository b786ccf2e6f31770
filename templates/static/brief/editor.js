// The form for one contract.
import { element } from "../dom.js";
import { FIELDS } from "./contracts.js";
import { itemLabel, itemsOf, named, spell } from "./names.js";

const NAMES = ["vendor", "plan"]; // these count once they are whole, and any other field as it is typed
const MOST_SUGGESTED = 60; // of a vendor's plans and rates; any other can still be typed

function suggest(record) {
  const items = record ? itemsOf(record).slice(0, MOST_SUGGESTED) : [];
  document.getElementById("plans").replaceChildren(...items.map((item) => element("option", { value: spell(record, item) }, itemLabel(item))));
}

function write(field, text) {
  if (field.options && ![...field.options].some(({ value }) => value === text)) field.add(new Option(text));
  field.value = text;
}

/** Return {form, show}. `edit` is called with the contract's new texts, and `show` takes the line that came of them. */
export function editor(edit) {
  const form = document.getElementById("editor").content.firstElementChild.cloneNode(true);
  form.addEventListener("input", ({ target }) => NAMES.includes(target.name) || edit({ [target.name]: target.value }));
  form.addEventListener("change", ({ target }) => NAMES.includes(target.name) && edit({ [target.name]: target.value }));
  let last = null;

  /** Write only what has changed by other means than typing. */
  function show(line) {
    for (const field of FIELDS.flatMap((name) => form.elements[name] ?? [])) {
      const text = line.contract[field.name];
      if (text !== last?.contract[field.name] && text !== field.value) write(field, named(line)[field.name]);
      field.ariaInvalid = String(line.doubts.some((doubt) => doubt.field === field.name));
    }
    form.elements.url.parentElement.hidden = !line.missing;
    if (!last || line.record !== last.record) suggest(line.record);
    last = line;
  }

  return { form, show };
}
