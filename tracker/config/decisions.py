"""matches.yaml: what the operator says about which offers are one product."""

from pathlib import Path

from tracker.config.document import MistakeError, Node, decode, read_tree
from tracker.config.grammar import LABEL, TEXT
from tracker.config.load import reported
from tracker.config.shapes import Block, Many
from tracker.model.value import Value

FILE = "matches.yaml"


class Decision(Value, frozen=True):
    """An offer is named by its id, as `tracker match` prints it, or by its URL."""

    offers: tuple[str, ...]
    name: str = ""  # of the product


class Decisions(Value, frozen=True):
    same: tuple[Decision, ...] = ()
    different: tuple[Decision, ...] = ()
    alone: tuple[str, ...] = ()


class Offers(Block):
    def read(self, node: Node, key: str) -> Decision:  # type: ignore[override]
        decision = Decision(**super().read(node, key))
        if len(set(decision.offers)) < 2 and not decision.name:
            raise MistakeError.at(node.line, f"{key}: write each decision as a list of two or more: - [one, other]")
        return decision


SHAPE = Block(
    FILE,
    {
        "same": Many(
            Offers("group", {"offers": Many(TEXT), "name": LABEL}, required="offers", short=True), optional=True
        ),
        "different": Many(Offers("group", {"offers": Many(TEXT)}, required="offers", short=True), optional=True),
        "alone": Many(TEXT, optional=True),
    },
)


def load_decisions(folder: Path) -> Decisions:
    path = folder / FILE
    if not path.is_file():
        return Decisions()
    with reported(FILE):
        return Decisions(**SHAPE.read(read_tree(decode(path.read_bytes())), ""))
