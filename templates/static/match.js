// Matching what a reader types against names, forgivingly.

const SIGNS = "$€£¥₹₩₪%";
const UNSPACED = "\\u0e00-\\u0eff\\u3040-\\u30ff\\u3400-\\u9fff"; // Thai, Japanese and Chinese: each letter counts as a word
const WORD = new RegExp(`([${SIGNS}]?)([0-9]+(?:[.,][0-9]+)*)(?: ?([${SIGNS}])(?![0-9]))?|[${UNSPACED}]|(?:(?![0-9${UNSPACED}])[\\p{L}\\p{N}])+`, "gu");
const PLAIN = { ł: "l", ø: "o", đ: "d", ı: "i", ς: "σ", ß: "ss", æ: "ae", œ: "oe" }; // Unicode knows no accent in these
const LEAST_LETTERS = 3; // any two shorter words are one letter apart

/** Return the one spelling of a number. A UPC and its EAN differ only in leading zeros. */
function number(digits) {
  const plain = digits.replace(/^0,/, "0.").replace(/,(?=[0-9]{3}(?![0-9]))/g, "").replaceAll(",", ".").replace(/^0+(?=[0-9])/, "");
  return /^[0-9]+\.[0-9]+$/.test(plain) ? plain.replace(/\.?0*$/, "") : plain;
}

/** Split text as search.py does: "Żółw Pro+ KT2000, 15,00 €" is zolw, pro, plus, kt, 2000 and €15. */
export function words(text) {
  const lower = text.replaceAll("™", "").normalize("NFKD").toLowerCase().replace(/[\p{M}'’]/gu, "");
  const plain = lower.replace(/[łøđıςßæœ]/g, (letter) => PLAIN[letter]).replace(/([a-z])\+/g, "$1 plus ");
  return [...plain.matchAll(WORD)].map(([word, before, digits, after]) => (digits ? (before || after || "") + number(digits) : word));
}

/** Say whether two plain words differ by one wrong, missing, extra or swapped letter. Another digit is another thing. */
export function oneApart(one, other) {
  const [short, long] = one.length <= other.length ? [one, other] : [other, one];
  if (short.length < LEAST_LETTERS || long.length - short.length > 1 || short === long) return false;
  let start = 0;
  let end = 0;
  while (short[start] === long[start]) start++;
  while (start + end < short.length && short.at(-1 - end) === long.at(-1 - end)) end++;
  const [was, is] = [short, long].map((word) => word.slice(start, word.length - end));
  return !/[0-9]/.test(was + is) && (is.length === 1 || (is.length === 2 && was === is[1] + is[0]));
}

const within = (some, all, same) => some.every((word) => all.some((other) => same(word, other)));
const equal = (one, other) => one === other;
const alike = (one, other) => one === other || oneApart(one, other);

// Each way in which typed words can be a name's, the surest first.
const WAYS = [
  ["same", 1, (typed, name) => typed.join("") === name.join("")],
  ["typo", 0.8, (typed, name) => oneApart(typed.join(""), name.join(""))],
  ["part", 0.6, (typed, name) => within(typed, name, equal) || within(name, typed, equal)], // "Acme Inc." and "Acme"
  ["part", 0.4, (typed, name) => within(typed, name, alike) || within(name, typed, alike)],
];

/**
 * Return the items whose names fit what was typed, as `{ item, sure, how }`, the best first.
 *
 * `sure` is 1 where only letter case, accents, spaces or punctuation differ (`how` is "same"), 0.8 for one letter
 * ("typo"), and 0.6 where one has all the other's words, or 0.4 if those are mistyped too ("part"). It is a rank, not
 * a probability: where the first two are equally sure, ask the reader. `namesOf` gives an item's name, or a list of them.
 */
export function bestMatches(text, items, namesOf = (item) => item) {
  const typed = words(text);
  if (!typed.length) return [];
  const found = items.flatMap((item) => {
    const names = [namesOf(item)].flat().map(words).filter((name) => name.length);
    const [how, sure] = WAYS.find(([, , fits]) => names.some((name) => fits(typed, name))) ?? [];
    return how ? [{ item, sure, how }] : [];
  });
  return found.sort((one, other) => other.sure - one.sure);
}
