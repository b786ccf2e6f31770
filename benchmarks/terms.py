"""Time reading and comparing terms, on generated documents. Run: python benchmarks/terms.py"""

import random
import time
from collections.abc import Callable
from typing import Any

from tracker.detect.terms import compare
from tracker.extract.terms import read
from tracker.model.items import Items
from tracker.model.reading import Options, Page
from tracker.model.terms_vocabulary import DATA, ENGLISH

# Thick with the vocabulary, so that nearly every sentence has to be judged in full.
COMMON = (ENGLISH.stop_words, ENGLISH.stop_words, "the, and, of, to, you, we," * 60)
TABLES = (*COMMON, DATA, *ENGLISH.roles.values(), *ENGLISH.topics.values())
WORDS = ",".join(TABLES).replace(",", " ").split()


def paragraphs(size: int, seed: int) -> list[str]:
    choose = random.Random(seed)
    found: list[str] = []
    while size > 0:
        sentences = (" ".join(choose.choices(WORDS, k=choose.randint(10, 40))).capitalize() + "." for _ in range(3))
        found.append(" ".join(sentences))
        size -= len(found[-1])
    return found


def markdown(texts: list[str]) -> bytes:
    return "".join(f"## Part {n}\n\n" * (n % 4 == 0) + f"{text}\n\n" for n, text in enumerate(texts)).encode()


def html(texts: list[str]) -> bytes:
    body = "".join(f"<h2>Part {n}</h2>" * (n % 4 == 0) + f"<p>{text}</p>" for n, text in enumerate(texts))
    return f"<html><body><main>{body}</main></body></html>".encode()


def items(body: bytes) -> Items:
    reading = read(Page(body), Options())
    assert not reading.refusal, reading
    return reading.items


def timed(work: Callable[..., Any], *arguments: object) -> tuple[Any, float]:
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def main() -> None:
    small, large = paragraphs(100_000, seed=1), paragraphs(2_000_000, seed=2)
    edited = [text.replace(" the ", " not ", 1) if n % 20 == 0 else text for n, text in enumerate(small)]
    cases = {
        "100 kB, one paragraph in 20 edited": (small, edited),
        "2 MB, wholly rewritten": (large, paragraphs(2_000_000, seed=3)),
        "2 MB, nearly every sentence edited": (large, [text.replace(" the ", " not ") for text in large]),
    }
    compare(items(markdown(edited)), items(html(small)))  # so that no case pays for imports
    print("Seconds of CPU")
    for name, pair in cases.items():
        for form in (markdown, html):
            (old, first), (new, second) = (timed(items, form(texts)) for texts in pair)
            print(f"{name:36} read both as {form.__name__:9}{first + second:6.3f}")
        print(f"{name:36} {'compare':22}{timed(compare, old, new)[1]:6.3f}")


if __name__ == "__main__":
    main()
