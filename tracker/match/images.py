"""Perceptual hashes of product images. They can confirm a doubtful pair, and never part one: shops take their own."""

import io
import warnings
from importlib.util import find_spec

FORMATS = ("JPEG", "PNG", "WEBP", "GIF")  # Pillow hands some others to outside programs
MOST_PIXELS = 25_000_000
SHAPE_BITS, COLOUR_BITS = 6, 1  # that may differ
LEAST_CONTRAST = 16  # of 255


def can_compare_images() -> bool:
    return find_spec("imagehash") is not None


def image_hash(data: bytes) -> str:
    """Return `shape:colours` in hexadecimal, or nothing for an image that is damaged, blank or too large."""
    import imagehash
    from PIL import Image, ImageStat

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:  # known from the header, before anything is inflated
                return ""
            image.thumbnail((256, 256))
            picture = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert(
                "RGB"
            )
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return ""
    darkest, lightest = ImageStat.Stat(picture.convert("L")).extrema[0]
    return f"{imagehash.phash(picture)}:{imagehash.colorhash(picture)}" if lightest - darkest >= LEAST_CONTRAST else ""


def same_image(a: str, b: str) -> bool:
    if not a or not b:
        return False
    shape, colours = ((int(x, 16) ^ int(y, 16)).bit_count() for x, y in zip(a.split(":"), b.split(":"), strict=True))
    return shape <= SHAPE_BITS and colours <= COLOUR_BITS
