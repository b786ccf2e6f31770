"""The check digit of a GTIN."""


def check_digit(digits: str) -> str:
    """Weigh up to 13 ASCII digits 3, 1, 3… from the last. Adding bytes is quick, and a catalogue has many GTINs."""
    codes = digits.zfill(13).encode()
    return str((27 * ord("0") - sum(codes) - 2 * sum(codes[::2])) % 10)


def is_gtin(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) in (8, 12, 13, 14) and check_digit(text[:-1]) == text[-1]
