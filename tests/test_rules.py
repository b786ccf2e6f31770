"""The version of the rules changes with all that can change a reading."""

import ast
import re
from pathlib import Path

import pytest

from tracker import rules


def strings(code):
    """Yield every string that is not a docstring."""
    nodes = list(ast.walk(ast.parse(code)))
    statements = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = (node for node in nodes if isinstance(node, ast.Constant) and node not in statements)
    return (node.value for node in constants if isinstance(node.value, str))


@pytest.mark.parametrize(
    "name",
    ["model/money.py", "page/lines.py", "page/languages/en.txt", "extract/walls.py", "extract/plans/weights.toml"],
)
def test_code_words_and_weights_count_and_line_ends_do_not(tmp_path, monkeypatch, name):
    monkeypatch.setattr(rules, "__file__", str(tmp_path / "rules.py"))
    (tmp_path / name).parent.mkdir(parents=True)

    def version(text):
        (tmp_path / name).write_bytes(text)
        return rules.code_version.__wrapped__()

    assert version(b"A = 1\n") == version(b"A = 1\r\n") != version(b"A = 2\n")


def test_no_file_of_the_readers_is_left_out():
    package = Path(rules.__file__).parent
    counted = {file for pattern in rules.READING_CODE for file in package.glob(pattern)}
    files = (file for folder in ("model", "page", "extract") for file in (package / folder).rglob("*.*"))
    assert {file for file in files if file.suffix != ".pyc"} == counted


def test_no_pattern_repeats_a_group_possessively():
    """Before 3.11.5, Python matches `(?:a|bc)*+` wrongly. The atomic group `(?>(?:a|bc)*)` means the same."""
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+")
    files = Path(rules.__file__).parent.rglob("*.py")
    assert [file.name for file in files if any(map(possessive.search, strings(file.read_bytes())))] == []
