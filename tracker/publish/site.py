"""The site under construction: its templates, its addresses and its output."""

from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from traceback import extract_tb
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateError, TemplateSyntaxError
from markupsafe import Markup

from tracker.bundled import bundled
from tracker.model.errors import UsageError
from tracker.model.kinds import KINDS
from tracker.model.text import UNPRINTABLE
from tracker.model.value import sha256
from tracker.publish import wording
from tracker.publish.edition import Edition
from tracker.publish.output import Output, entries
from tracker.publish.proofs import Proofs

MENU = {"": "Latest", "vendors/": "Vendors", "compare/": "Compare", "trends/": "Trends", "brief/": "Renewals"}
NEED_PLANS = ("compare/", "brief/")
MACRO_RESULTS_KEPT = 1024
PREVIEW_PORT = 8000
PREVIEW_URL = f"http://localhost:{PREVIEW_PORT}/"  # stands in for site.url, where feeds need an absolute link


class Templates(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """No template has globals of its own, and Jinja's chain of two maps costs a tenth of a large build."""
        return self.globals


class Site:
    """Paths are relative to the site's root, and a page's path ends with a slash.

    Every template gets `site` (the settings), `edition`, `base_url`, `menu` and `KINDS`. A page also gets its
    `path`, and `root`, the relative way back to the top, which begins each of its links.
    """

    def __init__(self, edition: Edition, output: Output, overrides: Path) -> None:
        self.edition = edition
        self.output = output
        self.settings = edition.settings.site
        self.url = self.settings.url or PREVIEW_URL
        self.pages: list[str] = []  # those for the sitemap
        self.menu = {path: name for path, name in MENU.items() if edition.compared or path not in NEED_PLANS}
        self.schemas: dict[str, str] = {}  # the API's, by name
        self.sheets: dict[str, int] = {}  # the style sheets that stored pages link to, and their numbers of rules
        self.proofs = Proofs(edition.archive, self.settings)
        self.folders = (overrides, bundled("templates"))
        self.templates = Templates(
            loader=FileSystemLoader(self.folders, encoding="utf-8-sig"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self.templates.filters |= wording.FILTERS
        self.templates.tests |= wording.TESTS | {"current": edition.is_current}
        self.templates.globals |= {
            "site": self.settings,
            "edition": edition,
            "KINDS": KINDS,
            "base_url": self.url,
            "menu": self.menu,
            "asset": cache(self.asset),
            "cached": lru_cache(MACRO_RESULTS_KEPT),
            "fragment": lru_cache(64)(self.fragment),
        }

    def render(self, template: str, **values: object) -> str:
        with naming_the_template():
            return UNPRINTABLE.sub("", self.templates.get_template(template).render(values))

    def fragment(self, template: str, **values: object) -> Markup:
        """Render a part that many pages repeat."""
        return Markup(self.render(template, **values))

    def macro(self, template: str, name: str) -> Any:
        with naming_the_template():
            return getattr(self.templates.get_template(template).module, name)

    def page(self, path: str, template: str, *, listed: bool = True, **values: object) -> None:
        html = self.render(template, path=path, root="../" * path.count("/") or "./", **values)
        self.output.write(f"{path}index.html", html)
        if listed:
            self.pages.append(path)

    def static_files(self) -> dict[str, Path]:
        """Return the files under templates/static, where the operator's replace ours of the same name."""
        folders = [folder / "static" for folder in reversed(self.folders)]
        return {name: folder / name for folder in folders if folder.is_dir() for name in entries(str(folder))}

    def asset(self, name: str) -> str:
        """Return a static file's path, with a mark of its content so that no browser keeps a stale copy."""
        return f"static/{name}?{sha256(self.static_files()[name].read_bytes())[:8]}"


@contextmanager
def naming_the_template() -> Iterator[None]:
    """Turn a mistake in a template, which the operator may have written, into an error that says where it is."""
    try:
        yield
    except TemplateSyntaxError as error:
        raise UsageError(f"{error.filename}, line {error.lineno}: {error.message}") from error
    except TemplateError as error:
        frames = [frame for frame in extract_tb(error.__traceback__) if not frame.filename.endswith(".py")]
        place = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else "a template"
        raise UsageError(f"{place}: {type(error).__name__}: {error}") from error
    except UnicodeDecodeError as error:
        raise UsageError("a file in templates/ is not UTF-8: save it again in that encoding") from error
