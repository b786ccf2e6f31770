"""What tells the variants of one product apart: size, colour, capacity and pack count."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from math import isclose

Amount = tuple[float, float]  # a number, and the scale of its unit
Variant = dict[str, tuple[str | Amount, ...]]  # the kind of trait → the values that a title names

# The kind of trait → its units → how many of the kind's first unit each holds.
UNITS: dict[str, dict[str, float]] = {
    "capacity": {"mb": 1, "gb|go": 1e3, "tb": 1e6},
    "volume": {
        "ml": 1, "cl": 10, "l|ltr|lit(?:re|er)s?": 1e3, r"fl\.? ?oz": 29.57, "qt|quarts?": 946, "gal(?:lons?)?": 3785,
    },
    "weight": {"g|gr|grams?": 1, "kg": 1e3, "oz|ounces?": 28.35, "lbs?|pounds?": 453.6},
    "dose": {"mg": 1, "mcg|μg": 1e-3},
    "length": {
        "mm": 1,
        "cm": 10,
        "m|met(?:re|er)s?": 1e3,
        r"""inch(?:es)?|in(?![ -]?(?:\d|one\b))|zoll|"|''|”|′′""": 25.4,
        "ft|feet|foot": 304.8,
    },
    "size": {"'|’|′": 1},  # feet to some shops and inches to others, so it is compared only with itself
    "power": {"w|watts?": 1, "kw": 1e3},
    "voltage": {"v|volts?": 1},
    "charge": {"mah": 1, "ah": 1e3},
    "pack": {"packs?|pk|er[- ]?(?:pack|set)|/ ?(?:pack|pk|box|carton)|per (?:pack|box)": 1},
    "count": {"count|ct|pcs?|pieces?|stück|stk|sheets|tablets|capsules|pods|rolls|bags": 1},
    "seat count": {"users?|clients?|licen[sc]es?|devices?|seats?": 1},
    "port count": {"ports?": 1},
}  # fmt: skip
SCALES = [(kind, unit, scale) for kind, units in UNITS.items() for unit, scale in units.items()]
NUMBER = r"(?:\d{1,3}(?:,\d{3})+|\d{1,6}(?:[.,]\d{1,3})?|\.\d{1,3})"
# Several patterns open by looking ahead at one character. That alters no match, and spares them most of a title.
MEASURE = re.compile(
    rf"(?=[\d.])(?:(?<![\w./])(?<![a-z]-)|(?<=\dx)|(?<= x)|(?<=[bl]/))({NUMBER})[ -]?"
    rf"(?:{'|'.join(f'({unit})' for _, unit, _ in SCALES)})(?!\w)(?!/s\b)"
)
TIMES = re.compile(r"x ?[\d.,]")
NAMED_PACKS = {"single": 1, "twin": 2, "double": 2, "two": 2, "triple": 3, "three": 3, "four": 4, "six": 6}
PACK = re.compile(
    r"\b(?:(?:pack|set|box|case|lot|carton) (?:of|de) (\d{1,4})\b"
    r"|(\d{1,2}) ?x ?(?=[\d.,]{1,6} ?(?:ml|cl|l|k?g|oz|gb)\b)"
    rf"|({'|'.join(NAMED_PACKS)})[ -]?pack\b)"
)
DIMENSIONS = re.compile(
    rf"(?=[\d.])(?<![\w./-])({NUMBER})(?: ?(?:in\.?|cm|mm|[\"']))? ?x ?({NUMBER})(?![\d/-]| ?(?:ml|cl|l|k?g|oz|gb)\b)"
)
NUMBERED_SIZE = re.compile(r"\b(?:size|sz|gr(?:osse)?|taille|eu|uk|us)[.:]? ?(\d{1,2}(?:[.,]5)?)\b")
LETTERED_SIZE = re.compile(
    r"\b(?=[eklmqstx2-5])(?:(?<![\w'’.-])(?:(?:extra|x+)[ -]?)?(?:small|medium|large)\b"
    r"|(?<![\w'’.-])(?:x{1,3}[sl]|[2-5]xl|twin(?! ?pack)|queen|king)(?![\w-])"
    # A lone letter is a size only where it is called one, or stands apart.
    r"|(?:(?<=size )|(?<=size: )|(?<=[,/(|-] )|(?<=\())[sml](?= ?(?:$|[,)|]|[/-] ))"
    r"|(?<=size )[sml]\b|(?<=[a-z] )[sml]$)"
)
SIZE_SPELLINGS = {"extra": "x", "small": "s", "medium": "m", "large": "l", "2x": "xx", "3x": "xxx", " ": "", "-": ""}
SIZE_PART = re.compile("|".join(SIZE_SPELLINGS))
COLOUR_NAMES = (
    "black blk schwarz noir negro nero", "white wht weiss blanc blanco bianco", "red rot rouge rojo rosso",
    "blue blau bleu azul", "green grn grun vert verde", "yellow gelb jaune amarillo", "grey gray grau gris grigio",
    "silver slv silber argent", "purple violet lila", "pink rosa", "brown marron", "gold", "orange", "beige", "navy",
    "teal", "turquoise", "cyan", "magenta", "burgundy", "olive", "khaki", "ivory", "bronze", "copper", "graphite",
    "charcoal", "bisque", "cream", "tan", "coral", "lavender", "maroon", "midnight", "starlight", "sage", "mint",
)  # fmt: skip
COLOURS = {name: names.split()[0] for names in COLOUR_NAMES for name in names.split()}
CUT_NAMES = ("men mens herren homme", "women womens ladies damen femme", "kids youth boys girls")
CUTS = {name: names.split()[0] for names in CUT_NAMES for name in names.split()}
NOT_COLOURS = re.compile(r"red[ -]eye|black ?(?:&|and|\+) ?decker|blue[ -]?(?:tooth|ray)|(?:gold|silver)[ -]plated")
LETTERS = re.compile("[a-z]+")
ROUNDING = 0.025  # 1 TB is 1,024 GB to some, and 12 fl oz is 355 ml


@lru_cache(4096)
def number(text: str) -> float:
    return float(re.sub(r",(?=\d{3}\b)", "", text).replace(",", "."))


def packs_and_shapes(text: str) -> Iterator[tuple[str, str | Amount]]:
    """Most titles show at a glance that they have neither."""
    multiplies = TIMES.search(text)
    if multiplies or "pack" in text or " of " in text or " de " in text:
        for pack in PACK.finditer(text):
            yield "pack", (float(pack[1] or pack[2] or NAMED_PACKS[pack[3]]), 1)
    for sides in DIMENSIONS.findall(text) if multiplies else ():
        yield "shape", "x".join(f"{side:g}" for side in sorted(map(number, sides)))


def read_variant(text: str) -> tuple[Variant, str]:
    """Return the traits that a folded title names, and the title with each measure spelled in one way."""
    found: dict[str, list[str | Amount]] = defaultdict(list)

    def respell(measure: re.Match[str]) -> str:
        kind, _, scale = SCALES[(measure.lastindex or 0) - 2]
        found[kind].append((number(measure[1]), scale))
        return f" {number(measure[1]) * scale:g}_{kind[:3]} "

    for kind, value in packs_and_shapes(text):
        found[kind].append(value)
    for size in NUMBERED_SIZE.findall(text):
        found["size number"].append((number(size), 1))
    text = MEASURE.sub(respell, text)
    for size in LETTERED_SIZE.findall(text):
        found["size name"].append(SIZE_PART.sub(lambda part: SIZE_SPELLINGS[part[0]], size))
    for word in LETTERS.findall(NOT_COLOURS.sub("", text)):
        if word in COLOURS:
            found["colour"].append(COLOURS[word])
        elif word in CUTS:
            found["cut"].append(CUTS[word])
    return shared(*[(kind, tuple(values)) for kind, values in found.items()]), text


@lru_cache(4096)
def shared(*traits: tuple[str, tuple[str | Amount, ...]]) -> Variant:
    """Keep one copy of a variant, since a shop has far fewer of them than products."""
    return dict(traits)


def same(a: str | Amount, b: str | Amount) -> bool:
    """Amounts in one unit must be equal, since 41 mm is not 42 mm. Across units they may be rounded."""
    if isinstance(a, str) or isinstance(b, str) or a[1] == b[1]:
        return a == b
    return isclose(a[0] * a[1], b[0] * b[1], rel_tol=ROUNDING)


def conflict(a: Variant, b: Variant) -> str | None:
    """Name a trait in which each title has a value that the other lacks. One may just say more than the other."""
    for kind, ours in a.items():
        theirs = b.get(kind)
        if theirs and theirs != ours and differ(ours, theirs):
            return kind.split()[0]
    return None


@lru_cache(4096)
def differ(ours: tuple[str | Amount, ...], theirs: tuple[str | Amount, ...]) -> bool:
    return lacks(ours, theirs) and lacks(theirs, ours)


def lacks(ours: tuple[str | Amount, ...], theirs: tuple[str | Amount, ...]) -> bool:
    return not all(any(same(our, their) for our in ours) for their in theirs)
