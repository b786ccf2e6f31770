"""Files that live at the top of the checkout and ship inside the wheel."""

from pathlib import Path

PACKAGE = Path(__file__).parent


def bundled(name: str) -> Path:
    """Return the path of a shipped file or folder, named as from the top of the checkout."""
    bundle = PACKAGE / "bundle"
    return (bundle if bundle.is_dir() else PACKAGE.parent) / name
