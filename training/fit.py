"""One logistic regression for each of the reader's questions, in the order in which it asks them."""

from collections import Counter
from collections.abc import Callable
from itertools import chain, repeat
from math import copysign
from operator import itemgetter

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from tracker.extract.plans.rows import rank
from tracker.extract.plans.weights import FILE, WEIGHTS, Question, score
from training.answers import Answers, Key

Case = tuple[
    tuple[tuple[str, float], ...], bool, bool
]  # the features that hold, the answer, and whether a test says so

USUAL_SIZE = 1.3  # of a weight, where the pages say little about its feature
PULL = 3  # towards that
MOST_CASES = 8  # of each answer, on one page
WRITTEN_WEIGHT = 0.2
ROUNDS = 14  # in which written pages that are still misread count double
MARGIN = 0.3


def fit(keys: list[Key]) -> None:
    """Fill WEIGHTS. Each question is asked with the weights just fitted for those before it."""
    _fit("name", keys, Key.names)
    _fit("amount", keys, Key.own_amounts)
    proposed = {key: key.proposed() for key in keys}
    _fit("card", keys, lambda key: ((card.features, key.is_card(card)) for card in proposed[key]))

    for card in chain.from_iterable(proposed.values()):
        card.score = score("card", card.features)
    ranked = {key: list(chain.from_iterable(rank(key.page, cards))) for key, cards in proposed.items()}
    _fit("plan", keys, lambda key: key.leading(ranked[key]))
    _fit("further plan", keys, lambda key: key.further(ranked[key]))


def _fit(question: Question, keys: list[Key], answers: Callable[[Key], Answers]) -> None:
    """Each weight keeps the sign that the table gives it. One that the pages would turn round is left at 0."""
    cases = _cases(keys, answers)
    signs = {name: copysign(1, weight) for name, weight in WEIGHTS[question].items() if name != "base"}
    if new := {name for features, _, _ in cases for name, _ in features} - signs.keys():
        raise SystemExit(f"enter these under [{question}] in {FILE.name}, as 1 or -1: {', '.join(sorted(new))}")
    rows = np.array([[*map(dict(features).get, signs, repeat(0))] for features, _, _ in cases]) * list(signs.values())
    truth, insisted = (np.array([case[n] for case in cases]) for n in (1, 2))
    weights = np.array(list(cases.values()))
    base, sizes = _regress(rows, truth, weights) if question == "card" else _insist(rows, truth, weights, insisted)
    fitted = {name: copysign(round(size, 2), sign) for (name, sign), size in zip(signs.items(), sizes, strict=True)}
    WEIGHTS[question] = {"base": round(base, 2)} | fitted


def _cases(keys: list[Key], answers: Callable[[Key], Answers]) -> Counter[Case]:
    """Weigh each distinct case. A page with hundreds counts for no more than one with a few."""
    cases: Counter[Case] = Counter()
    for key in keys:
        written = key.example.source == "written"
        known = ((features, answer) for features, answer in answers(key) if answer is not None)
        found = [(tuple(filter(itemgetter(1), features.items())), answer, written) for features, answer in known]
        counts = Counter(answer for _, answer, _ in found)
        for case in found:
            weight = key.example.weight * min(1, MOST_CASES / counts[case[1]])
            cases[case] = WRITTEN_WEIGHT if written else cases[case] + weight  # the tests repeat their few cards
    return cases


def _insist(rows: np.ndarray, truth: np.ndarray, usual: np.ndarray, insisted: np.ndarray) -> tuple[float, np.ndarray]:
    """Double the weight of the tests' cases until they are right. Give up on those that no weights can tell apart."""
    while True:
        weights = usual.copy()
        for _ in range(ROUNDS):
            base, sizes = _regress(rows, truth, weights)
            margins = (base + rows @ sizes) * np.where(truth, 1, -1)
            weights[insisted & (margins < MARGIN)] *= 2
        if not (hopeless := insisted & (margins < MARGIN / 2)).any():
            return base, sizes
        insisted = insisted & ~(hopeless & (margins == margins[hopeless].min()))


def _regress(rows: np.ndarray, truth: np.ndarray, weights: np.ndarray) -> tuple[float, np.ndarray]:
    """Return an intercept and coefficients. These are never negative, and are drawn towards USUAL_SIZE."""
    sides = np.where(truth, 1, -1)

    def loss(fitted: np.ndarray) -> tuple[float, np.ndarray]:
        margins, offsets = sides * (fitted[0] + rows @ fitted[1:]), fitted[1:] - USUAL_SIZE
        slopes = -sides * weights * expit(-margins)
        total = weights @ np.logaddexp(0, -margins) + PULL * offsets @ offsets / 2
        return total, np.r_[slopes.sum(), slopes @ rows + PULL * offsets]

    bounds = [(None, None)] + [(0, None)] * rows.shape[1]
    fitted = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, tol=1e-12).x
    return float(fitted[0]), fitted[1:]


def as_toml() -> str:
    lines = [
        "# Log odds, fitted by `python -m training.plans`. Do not edit: change a feature or a test, and fit again."
    ]
    for question, weights in WEIGHTS.items():
        ranked = sorted(weights.items(), key=lambda entry: (entry[0] != "base", -entry[1], entry[0]))
        lines += ["", f'["{question}"]', *(f'"{name}" = {weight}' for name, weight in ranked)]
    return "\n".join(lines) + "\n"
