"""Pages that stand in the way of the real one, although they came with status 200."""

import re

from lxml.html import HtmlElement

from tracker.model.text import fold

UNSEEN = frozenset({"head", "script", "style", "template", "noscript", "svg"})
SHORT_PAGE = 1200  # characters; a longer page has content of its own, whatever its banners say
EMPTY_PAGE = 80
LONGEST_HEADLINE = 90

# Each wall: what to tell the operator, words that give it away in a title or main heading, and
# words that give it away anywhere on a short page.
WALLS = (
    (
        "the site answered with a bot challenge; ask the vendor to allow this bot, or watch another URL",
        r"just a moment|attention required|one more step|security check(point)?|(human|bot) verification|robot check"
        r"|are you (a )?(human|robot)|pardon our interruption|client challenge|captcha|un instant|einen moment",
        r"checking (if the site connection|your browser)"
        r"|verify(ing)? (that )?(you are|you're|your) (a )?(human|not a|browser)"
        r"|not a robot|complete the (security check|captcha)|enable javascript and cookies|unusual traffic"
        r"|press (&|and) hold",
    ),
    (
        "the site blocked the request; ask the vendor to allow this bot, or watch another URL",
        r"access (to this page has been )?denied|(403 )?forbidden|(error )?403|request (rejected|blocked)"
        r"|too many requests"
        r"|(sorry, )?you have been blocked|zugriff verweigert|accès refusé|acceso denegado|acesso negado",
        r"you have been blocked|(don't|do not) have permission to access"
        r"|request (was |has been )?(blocked|rejected|unsuccessful)"
        r"|not available in your (country|region)",
    ),
    (
        "the site answered with a queue page; it will be tried again",
        r"(virtual )?waiting room|you are (now )?in (line|the queue)|queue|warteschlange|file d'attente|sala de espera",
        r"(you are|you're) (now )?in (line|(the|a) (virtual )?queue)|estimated wait(ing)? time"
        r"|your (place|number) in (line|the queue)",
    ),
    (
        "the page says that it was not found; check the URL",
        r"(error |oops\W+)?404( error)?(\W+(page |file )?not found)?|(oops\W+|sorry\W+)?((this|that|the) )?"
        r"(page|product|item|site) (was |is )?(not found|(could not|couldn't|cannot|can't) be found|(does not"
        r"|doesn't) exist)"
        r"|not found|seite (wurde )?nicht gefunden|page (introuvable|non trouvée)|página (no|não) encontrada"
        r"|(お探しの)?ページ[がは]見つかりません(でした)?",
        r"page (you('re| are| were) looking for |you requested )?(was not found|(could not|cannot|can't) be found"
        r"|(does not|doesn't) exist)"
        r"|(can't|cannot|couldn't|could not) find (that|the|this) page|page not found",
    ),
    (
        "the site answered with an error or maintenance page; it will be tried again",
        r"(50\d )?(internal server error|bad gateway|service (temporarily )?unavailable|gateway time-?out)"
        r"|(down for|under) maintenance|something went wrong|application error|we'll be (right )?back( soon)?",
        r"(down for|undergoing|under) (scheduled )?maintenance|client-side exception",
    ),
    (
        "the site answered with a consent page; send its consent cookie under `headers`, or watch another URL",
        r"before you continue( to .*)?|bevor sie (zu .* weitergehen|fortfahren)|avant de continuer|antes de continuar",
        r"(accept|consent to|agree to) (our |the use of |all )?cookies to (continue|proceed)|before you continue",
    ),
    (
        "the site asks for a login; only public pages can be watched",
        r"(log ?in|sign ?in)( required| to .*)?|anmelden|connexion|iniciar sesión|ログイン",
        r"(log|sign) ?in to (continue|view|see)|must be (logged|signed) in",
    ),
)
SHELL = "the page is empty until its JavaScript runs; set `render: true` for this source"
NEEDS_SCRIPT = r"(enable|turn on|requires?|activate) javascript|javascript (is|must be) (required|disabled|enabled)"
TITLE_PARTS = r"\s[-–—|·•:]\s|[|:]"


def wall(root: HtmlElement) -> str | None:
    """Return why this is not the page that was asked for, and what to do; None if nothing says so."""
    text = _plain(_opening(root))
    short = len(text) < SHORT_PAGE
    headlines = _headlines(root)
    # Patterns are compiled on first use, since most runs meet no wall.
    for reason, headline, phrase in WALLS:
        if any(re.fullmatch(headline, line) for line in headlines) or (short and re.search(phrase, text)):
            return reason
    scripted = next(root.iter("script", "noscript"), None) is not None
    if (scripted and len(text) < EMPTY_PAGE and not re.search(r"\d", text)) or (
        short and re.search(NEEDS_SCRIPT, text)
    ):
        return SHELL
    return None


def _plain(text: str) -> str:
    return fold(text).replace("’", "'")


def _headlines(root: HtmlElement) -> list[str]:
    """Return the parts of the title and of the first main heading."""
    elements = (root.find("head/title"), next(root.iter("h1"), None))
    lines = [_plain(" ".join(element.itertext())) for element in elements if element is not None]
    return [
        part.strip(" .!?。") for line in lines if len(line) <= LONGEST_HEADLINE for part in re.split(TITLE_PARTS, line)
    ]


def _opening(root: HtmlElement) -> str:
    """Return the page's text, stopping as soon as it is known not to be short."""
    pieces: list[str] = []
    size, pending = 0, [root]
    while pending and size < 2 * SHORT_PAGE:
        element = pending.pop()
        seen = element.tag not in UNSEEN
        for piece in (element.text if seen else None, element.tail):
            if piece and not piece.isspace():
                pieces.append(" ".join(piece[: 20 * SHORT_PAGE].split()))
                size += len(pieces[-1])
        if seen:
            pending.extend(reversed(element))
    return " ".join(pieces)
