// What the scripts share. Text always goes in as text, never as markup.

/** The site's root, found from this file's own address so that it holds under any sub-path. */
export const ROOT = new URL("../", import.meta.url);

/** Make an element. Children that are null or false are left out. */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child !== null && child !== false));
  return node;
}

/** Say that something did not load, with a button that tries again. */
export const failure = (what, retry) => [`${what} could not be loaded. `, element("button", { type: "button", onclick: retry }, "Try again")];

const fetched = new Map();

/** Fetch a file of the site as text, once. */
export function load(path) {
  if (!fetched.has(path)) {
    const text = fetch(new URL(path, ROOT)).then((response) => {
      if (!response.ok) throw new Error(`${path}: ${response.status}`);
      return response.text();
    });
    text.catch(() => fetched.delete(path));
    fetched.set(path, text);
  }
  return fetched.get(path);
}

export async function loadJSON(path) {
  const text = await load(path);
  try {
    return JSON.parse(text);
  } catch (error) {
    fetched.delete(path); // such as a hotel's login page
    throw error;
  }
}

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

/** Write an ISO date or time as "2 Jan 2027". */
export const day = (iso) => `${Number(iso.slice(8, 10))} ${MONTHS[iso.slice(5, 7) - 1]} ${iso.slice(0, 4)}`;

export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** Put a form's fields in the address, without a step in the browser's history. One that was emptied goes in too. */
export function remember(form) {
  const fields = [...new FormData(form)].filter(([name, value]) => value || form.elements[name].defaultValue);
  const query = new URLSearchParams(fields).toString();
  history.replaceState(null, "", query ? `?${query}` : location.pathname);
}

/** Fill a form from the address, in any letter case. Return whether it named any field. */
export function recall(form) {
  const given = [...new URLSearchParams(location.search)].map(([name, value]) => [name.toLowerCase(), value]);
  const named = given.filter(([name]) => form.querySelector(`[name="${CSS.escape(name)}"]`));
  for (const [name, value] of named) {
    const isMeant = (text) => text.toLowerCase() === value.trim().toLowerCase();
    const option = [...(form.elements[name].options ?? [])].find((one) => isMeant(one.value) || isMeant(one.text));
    form.elements[name].value = option?.value ?? value;
  }
  return named.length > 0;
}
