"""The phrases that tell a document's own words from those of the site around it. Data only.

What is known in several languages comes from the vocabulary. The rest is known in English alone.
"""

import re

from tracker.model.terms_vocabulary import in_all_languages


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.I)


TITLE = _any(rf"\b({in_all_languages('title')})\b")
LEGAL = _any(rf"\b({in_all_languages('legal')})")
BINDING = _any(
    r"\b(these terms|this (agreement|policy|notice)|shall|must|may|will|liab\w+|arbitrat\w+|third.part\w+)\b"
)
# An address, a telephone number or a company's number.
CONTACT = _any(r"@|protected\]|://|www\.|\d{3}[ .-]?\d\d|\d .*, |, .* \d")

LANGUAGE_NAMES = _any(
    "english|deutsch|français|español|italiano|português|nederlands|polski|svenska|dansk|norsk|suomi|türkçe|русский",
    "čeština|日本語|한국어|简体中文|繁體中文|中文|العربية|bahasa indonesia|bahasa melayu|tiếng việt",
)

# What follows an article, and ends it. Like the controls, these are matched whole.
CLOSERS = _any(
    r"(was|is|did|how) (this|that|you find|we do|helpful|useful)\b.{0,50}\?.{0,40}",
    r"thanks? (you )?for (your|the) feedback.*",
    r".{0,25}\bfound this (\w+ )?(helpful|useful)|(still|need( more)?|have more) .{0,20}(help|questions)\?.{0,40}",
    r"(related|recent(ly viewed)?|latest|popular|similar|recommended|more) (articles|posts|stories|news|topics)",
    r"articles in this section|you (may|might) also like|(site )?footer|help us (improve|make) .{0,40}",
    r"(©|\(c\) ?\d{4}|copyright (©|\(c\)|\d{4})).{0,160}|.{0,80}(©|\d{4}).{0,60}all rights reserved.{0,80}",
)
# Blocks that belong to the site, wherever they stand. They are matched whole, less their closing punctuation.
CONTROLS = _any(
    CLOSERS.pattern,
    r"skip (to|navigation)\b.{0,30}|(go |back |return |scroll )(back )?to (the )?top.{0,20}",
    r"(\d\. )?(table of )?contents",
    r"(on|in) this (page|article)|jump to( \w+)?|(select|choose|change)( a| your)? (language|region|country)",
    r"((print|share|download|copy|save|edit)( (this|as|the|a))?( (page|article|link|pdf))? ?)+",
    r"(open |close |toggle |main )?(menu|navigation)|(log|sign) ?(in|up)|search|close|loading|advertisement",
    r"(expand|collapse|accept|reject|allow|decline) all( cookies)?|(read|show|learn|see) (more|less)",
    r"(\d[\d,.]*k? ?(views|likes|shares|comments|votes|followers|min(ute)?s?( read)?)[ ·•|,]*)+",
    r"do not (sell|share)( or (share|sell))? my (personal )?(info|information|data)|your privacy choices",
    r"(manage )?(cookies?|consent) (settings|preferences)|manage (cookies|preferences)",
    r"(keyboard_|chevron_|arrow_|expand_|open_in_|content_copy)\w*",  # the names of icons
    r"(you are here|home ?[>›»/]).{0,120}",
    rf"(({LANGUAGE_NAMES.pattern})( ?\([^()]{{2,25}}\))?[\s|,/]*)+",
    r"(request|ray|trace|session|correlation|build) id\b.{0,80}",
    r"(page )?(generated|rendered|served) (at|on|in|by) .{0,60}",
    r"this (site|page|form) is protected by (re|h)captcha.{0,120}",
)
# What gives a widget away, anywhere in a short block that has no legal word.
WIDGET = _any(
    r"^(chat with|share on|listen to this|status:|oops|(subscribe|sign up) .*newsletter|\w+ (is|are) (o\w+line|away))",
    r"back online|typically repl|how can we (help|improve)|(page|article) helpful|\d out of 5|leave a comment below",
    r"cart is empty|\d items? in your|reload th|enter to search|click to expand|reading time|are viewing|video tag",
    r"^(need help\?|(hi|hello|hey)( there)?!)|[+−-]\d+\.\d\d%$",
)
# What a site says around a document. The document may say the same, so these count only at its two ends.
PITCHES = _any(
    r"newsletter|subscribe (to|for|now)|your inbox|get started|(start|try) .{0,25}\b(free|today|now)\b",
    r"(request|book|get|schedule) a demo|(contact|talk to) sales|ready to |\d ?% off|save (up to )?\W?\d",
    r"sign up (for|to|now|today)|follow us|download (the|our) app|chat with us|we.re hiring|trusted by",
    r"enable javascript|javascript is (disabled|required)|your browser (is|does)|looks like you|ad ?blocker",
    r"free (delivery|shipping)|join (us|our|over|thousands|millions|\d)|stay (up to date|in the)",
    r"^(new|introducing|announcing)\b[:!]?|now available|is (now )?(here|live)\b|(shop|buy|register) now",
    r"something went wrong|has been received|(automatically|machine) translated|translated automatically",
)
# The signs of a sale's banner, which may stand anywhere.
SALE_HINT = _any(r"%|sale|friday|cyber|limited|offer|deal|half| off\b")  # spares most blocks the slower patterns
BARGAIN = _any(r"\d ?% (off|discount)|save (up to )?\W?\d|[$€£]\d+ off|half[ -]price|\d months? free")
OCCASION = _any(
    r"(black friday|cyber (monday|week)|limited[ -]time)( sale| deals?| offer)?",
    r"(spring|summer|autumn|fall|winter|christmas|holiday|new year.?s?|flash|launch|special) (sale|deals?|offer)",
)
URGING = _any(
    r"!|hurry|\b(use|with|promo) code|(shop|upgrade|buy|subscribe) (now|today)|last chance|don.t miss",
    r"\bends (in \d|soon|to(day|night|morrow)|at midnight|\w+day)|(today|this week(end)?) only",
)
# Pitches that sound like clauses.
SMALL_PRINT = _any(r"by submitting (this|the) form|\d ?% off your|^by subscribing")
# A cookie banner speaks of cookies, and either has one of these phrases or stands above one of these buttons.
COOKIES = _any("cookie")
BANNER = _any(
    r"\b(by (clicking|continuing|selecting|choosing)|if you continue|(best|better|your|user|browsing) experience"
    r"|(our|site) traffic|work better|(this|our) (web)?site (uses|stores)|and our \d+ partners|accept all"
    r"|manage (your )?(cookie )?(preferences|cookies)|cookie (settings|preferences))\b"
)
BUTTONS = _any(rf"({in_all_languages('buttons')}|[\s|/!,]){{1,16}}")
# The controls of a consent panel, whose text is long and reads just like a policy.
CONSENT = _any(r"((accept|reject|allow|decline) all( cookies)?|always active|(confirm|save) my (choices|preferences))$")
# What differs with each request: the query of an address that is written out, long random identifiers,
# and the notes that a link or a heading may carry for screen readers.
TOKENS = re.compile(
    r"(?<=[\w/])\?[\w.%-]{1,60}=[^\s)\]>]*(?<![.,;:])"
    r"|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b(?=[0-9a-f]{0,23}[a-f])[0-9a-f]{24,}\b"
    r"|(?i:\(?(?:link )?opens (?:in )?(?:a )?new (?:window|tab)\)?|\((?:new window|external link)\))"
    r"|[#¶]? ?(?:Copy link|Permalink|Direct link)(?: to .{1,100})?$"
)
