"""What terms and policies speak of, and the words on which their meaning turns. Data only.

Each table is a list of phrases between commas. A phrase matches in any inflection.
"""

from tracker.model.value import Value


class Topic(Value, frozen=True):
    name: str  # as a heading
    short: str  # within a sentence
    terms: str  # phrases that bring up the topic by themselves
    acts: str = ""  # phrases that bring it up where `objects` are spoken of too
    objects: str = ""
    weight: int = 3  # how telling its phrases are, where a sentence speaks of several topics
    names: bool = False  # whether it matters who or where: a court, a country, a recipient


DATA = (
    "data, information, personal, cookie, identifier, ip address, location, geolocation, email address,"
    "phone number, record, log, message, communication, profile, activity, history, content, file, prompt, input,"
    "conversation, usage, recording, voice, photo, image, contacts, metadata, behavior, behaviour, details, device,"
    "call, chat, document, selfie, passport, transcript, statistics, interaction"
)
CONTENT = (
    "content, submission, feedback, material, photo, video, input, output, prompt, upload, post, idea, suggestion,"
    "likeness, work, code, review, data, information, conversation, file, contribution"
)

# The gravest come first: where a sentence speaks of two topics equally, it is filed under the earlier.
TOPICS = (
    Topic(
        "AI training", "AI training",
        "model training, training data, fine tune, machine learning, train our, train ai, ai training",
        "train, artificial intelligence, ai, language model, llm, generative, our models, neural network, algorithm",
        f"{CONTENT}, model, improve, develop",
        weight=6,
    ),
    Topic(
        "Arbitration, class waiver and governing law", "disputes",
        "arbitration, arbitrator, class action, class wide, collective action, representative action, jury,"
        "governing law, laws of, jurisdiction, venue, court, small claims, dispute, lawsuit, sue, litigation,"
        "mediation, tribunal, injunctive, statute of limitations, cause of action, legal action, attorneys fees,"
        "waive, waiver, barred, claims are filed, file a claim, filing a claim, bring a claim, bellwether, batch,"
        "forum, ombudsman",
        "governed by, construed", "law",
        weight=4, names=True,
    ),
    Topic(
        "Liability, warranty and indemnity", "liability",
        "liability, liable, warranty, warrant, indemnify, indemnity, indemnification, hold harmless, damages,"
        "disclaim, disclaimer, as is basis, own risk, sole risk, merchantability, negligence, consequential,"
        "guarantee, responsible, responsibility, force majeure, remedy, loss, service credit, uptime, compensation,"
        "reimburse, defend, not control, not endorse, service level, at your risk, your expense, you release",
    ),
    Topic(
        "Sale and sharing of data", "data sharing",
        "subprocessor, sub processor, data broker, advertising partner, law enforcement, data sharing, processed by",
        "share, sharing, sell, sold, sale, rent, disclose, disclosure, third party, recipient, partner, affiliate,"
        "service provider, advertiser, make available, made available, visible, processor, vendor, exchange",
        DATA, weight=4, names=True,
    ),
    Topic(
        "Licence to users' content", "content rights",
        "royalty free, sublicense, sublicensable, sublicence, sub licensable, moral rights, derivative works,"
        "you grant, you hereby grant, intellectual property, ownership, title and interest, you own, we own,"
        "publicity",
        "license, licence, grant, assign, reproduce, publish, distribute, display, exploit, adapt, belong, property",
        CONTENT, weight=4,
    ),
    Topic(
        "Retention of data", "data retention",
        "retention",
        "retain, keep, kept, store, storage, delete, deletion, erase, erasure, archive, preserve, anonymize,"
        "backup, destroy, purge, remain",
        f"{DATA}, account",
    ),
    Topic(
        "Transfer of data", "data transfers",
        "standard contractual clauses, privacy shield, privacy framework, adequacy, cross border,"
        "international transfer, binding corporate rules",
        "transfer, hosted, outside, servers, other countries, merger, acquisition",
        DATA, names=True,
    ),
    Topic(
        "Collection and use of data", "data collection",
        "we collect, biometric, tracking, pixel, web beacon, fingerprint, profiling, telemetry, retarget,"
        "session replay, targeted advertising, personalized advertising, personalized ads, interest based,"
        "direct marketing, cookie, legitimate interest, legal basis, lawful basis, automated decision,"
        "personal data, personal information, date of birth, ip address, browsing history, search history,"
        "purchase history, geolocation, health data, genetic, ethnic, selfie, facial, keystroke, are recorded,"
        "be recorded, transcribe, government id, identity verification, verify your identity, credit check",
        "collect, gather, obtain, receive, process, use, track, monitor, scan, analyze, analyse, analytics, infer,"
        "combine, access, advertising, ads, marketing, personalize, measure, capture, review, encrypt, security,"
        "controller",
        DATA, weight=2,
    ),
    Topic(
        "Rights over one's data", "privacy rights",
        "opt out, opt in, withdraw consent, withdraw your consent, your consent, right to object, portability,"
        "rectification, do not track, global privacy control, supervisory authority, data breach, your rights,"
        "consumer request, appeal, deletion request, access request, rights request, authorized agent",
        "right to, consent, object, unsubscribe",
        DATA,
    ),
    Topic(
        "Fees, renewal and refunds", "fees",
        "fee, refund, refundable, nonrefundable, renew, renewal, price, pricing, charge, payment, pay, paid,"
        "billing, billed, invoice, tax, subscription, free trial, money back, chargeback, credits, commission,"
        "surcharge, payout, cost, late interest, bear interest, discount, deposit, penalty, prorated, overage,"
        "plan includes",
    ),
    Topic(
        "Termination and suspension", "termination",
        "terminate, suspend, suspension, cancel, cancellation, discontinue, deactivate, ban, forfeit, inactive,"
        "inactivity, right of withdrawal, revoke, expire",
        "close, disable, remove, block, restrict, limit, refuse, throttle, end",
        "account, access, service, content, agreement, contract",
    ),
    Topic(
        "Unilateral changes", "unilateral changes",
        "sole discretion, our discretion, reserve the right, continued use, take effect",
        "modify, amend, change, revise, update, assign",
        "terms, agreement, policy, notice, notify",
    ),
    Topic(
        "Permitted use and eligibility", "permitted use",
        "prohibit, forbidden, may not, must not, shall not, will not, cannot, agree not, not permitted,"
        "not allowed, you must, you agree, you shall, customer shall, customer must, you represent, you consent,"
        "you authorize, bound by, binding, years old, years of age, age of, minimum age, eligible,"
        "reverse engineer, scrape, resell, acceptable use, license, licence, sanctions, export control,"
        "confidential, audit, entitled, obligation, right to, restriction, without notice, prior notice,"
        "advance notice",
        weight=1,
    ),
)  # fmt: skip
SHARING, TRANSFERS, COLLECTION, CHANGES, GENERAL = (
    next(topic for topic in TOPICS if topic.short == short)
    for short in ("data sharing", "data transfers", "data collection", "unilateral changes", "permitted use")
)

# Words that turn a clause, by the part that they play.
ROLES = {
    "negation": "not, no, never, neither, nor, none, cannot, cant, unable, dont, doesnt, wont, isnt, arent, without,"
    "non",
    "permission": "may, can, might, could, cannot, cant, entitled to, reserve the right, permitted to, allowed to",
    "duty": "shall, will, wont, must, required to, obliged to, obligated to, agree to, undertake, have to, need to",
    "scope": "all, only, solely, sole, exclusive, exclusively, unless, except, irrevocable, revocable, perpetual,"
    "worldwide, transferable, unlimited, indefinite, indefinitely, permanent, permanently, temporary, immediately,"
    "automatic, automatically, free, paid, at any time, any reason, any purpose, commercial, consent, permission,"
    "notice, optional, mandatory, by default, anonymous, anonymized, aggregated, de identified, pseudonymized,"
    "sensitive, precise, public, publicly, gross, reasonable, material, greater, lesser, minimum, maximum,"
    "at least, up to, before, after, written, either party, both parties, each party, mutual, suspect, try to,"
    "attempt to, endeavor, endeavour, efforts, exclude, end of, in advance, in full, partial, retroactive,"
    "we believe, we deem, we determine, fair use, end to end, per person, per user",
    "party": "third party, affiliate, partner, advertiser, subsidiary, government, authorities, law enforcement,"
    "vendor, service provider, contractor, subcontractor, licensor, licensee, successor, broker, employer, insurer,"
    "researcher, parent company, other users, supplier, sponsor, household, our group, group companies,"
    "other companies, reseller, merchant, publisher, credit bureau, collection agency",
    "unit": "hour, day, week, month, year, %, percent, $, €, £, ¥, ₹, usd, eur, gbp, dollar, euro, age, gb, tb,"
    "business days, working days",
    "period": "daily, weekly, monthly, quarterly, annually, yearly, january, february, march, april, june, july,"
    "august, september, october, november, december",
    # A sentence that commits somebody to something.
    "operative": "we, you agree, you acknowledge, you grant, you consent, you are responsible, you have the right,"
    "hereby, is prohibited, are prohibited, governed, subject to, apply, applies, collects, liable, responsible,"
    "right to, is used, are used, is stored, are stored, retained, shared, processed, collected, refundable,"
    "constitutes, includes, uses, final, due, payable, expires, renews, charged, deemed, excluded, be deleted",
    # A sentence that tells where to read on, whom to ask or what to click.
    "signpost": "contact us, please contact, may contact our, can contact, questions, more information,"
    "further information, learn more, more details, more about, read more, find out, please see, please visit,"
    "please refer, please read, please review, click, tap, select, navigate, go to, reach us, reach out, email us,"
    "write to, can be found, is available at, available here, can be reached, attn, table of contents, thank you,"
    "welcome,"
    "describes, explains, we encourage, we recommend, we have updated, we updated, weve updated, previous version,"
    "can find, we care, we value, we respect, seriously, important to us, committed to, refer to, to know more,"
    "get in touch,"
    "let us know, call us, contacted at, contact details, sent to, addressed to, following links, following pages,"
    "instructions, also available in, for convenience, trademarks of, our mission, been updated, we invite,"
    "in settings, account settings, tab of, portal, open a ticket, signing in to, logging in to, logging into,"
    "by visiting, by going, by emailing, by contacting, by calling, you can view, easier to read",
    "definition": "means, refers to, is a company, is defined, not defined, have the meaning, is a small, are small",
    "former": "formerly, previously known, now known, now called, renamed, fka, dba, doing business as, trading as",
    "filler": "not limited to, without limitation, without limiting, no later than, not later than, not only,"
    "from time to time, occasionally, periodically, avoidance of doubt, for clarity, among other things,"
    "as the case may be, as appropriate, keep in mind, be aware, first of all",
    "statute": "act, code, regulation, gdpr",
    # Words of a topic that are too common to turn a sentence by themselves.
    "everyday": "use, access, keep, measure, review, process, security, end, change, update, display, property",
    "addressee": "you, your, we, customer, user",
    "joiner": "and, or",
    # A sentence in which the document names its own version.
    "stamp": "effective, updated, revised, modified, amended, version, dated, in force, into force, take effect,"
    "published, current as of, copyright",
    # With one of these, a sentence does more than point the way.
    "claim": "we may, we reserve, we share, we sell, we collect, we use, we retain, we keep, we store, we process,"
    "we disclose, we also collect, we receive, you agree, you consent, you grant, you waive",
    # A number after these is a limit or a deadline.
    "bound": "under, over, least, than, exceed, up to, by, before, until, after, maximum of, minimum of, limited to",
    # A name after these is a law, a court, a country or a recipient.
    "naming": "laws of, law of, governed by, courts of, courts in, state of, county of, located in, held in,"
    "place in, administered by, rules of, hosted by, such as, including, shared with, data with, information with,"
    "data to, information to, we use, provider, processor, processed by,"
    "powered by",
    "placing": "transferred to, transfer data to, stored in, processed in, servers in, servers located in,"
    "hosted in",
    "place": "european union, european economic area, europe, eu, eea, united kingdom, uk, england, wales, scotland,"
    "ireland, germany, france, spain, portugal, italy, netherlands, belgium, luxembourg, austria, switzerland,"
    "sweden, norway, denmark, finland, estonia, poland, cyprus, malta, ukraine, russia, belarus, israel,"
    "united states, usa, canada, quebec, ontario, mexico, brazil, argentina, cuba, venezuela, china, hong kong,"
    "taiwan, japan, korea, singapore, india, indonesia, philippines, vietnam, australia, zealand, south africa,"
    "iran, syria, crimea, california, colorado, connecticut, delaware, florida, illinois, indiana, iowa, kentucky,"
    "maryland, massachusetts, minnesota, montana, nebraska, nevada, new hampshire, new jersey, new york, oregon,"
    "tennessee, texas, utah, vermont, virginia, washington",
    "channel": "contact, email, mail, call, form, portal, support, website, settings, page, link, help center,"
    "button, menu, tab, section, dashboard, chat, ticket, online",
    "address": "street, st, avenue, ave, boulevard, blvd, road, rd, suite, ste, floor, box, attn, phone, telephone,"
    "fax, toll free, registered office, registered seat, mailing address, postal address, drive, dr, plaza, lane",
}  # fmt: skip

# Within a row, one word for another changes nothing.
SYNONYMS = (
    "shall, will, must",
    "may, can, might, could",
    "data, information, details",
    "license, licence",
    "use, utilize, usage",
    "share, disclose",
    "retain, keep, store",
    "delete, erase, remove",
    "collect, gather, obtain",
    "change, modify, amend, revise, update, alter",
    "terminate, end",
    "fee, charge",
    "buy, purchase",
    "permit, allow",
    "before, prior",
    "website, site, service, platform, product, app, application",
    "terms, agreement",
    "policy, notice, statement",
    "user, customer, member, subscriber, client, you",
    "notify, tell",
    "help, assist",
    "provide, give, offer, supply",
    "vendor, provider, supplier",
    "only, solely, exclusively",
    "begin, start, commence",
    "ads, advertising, advertisement",
    "need, require, necessary",
    "ask, request",
    "choose, select, elect",
    "analyze, analyse",
    "behavior, behaviour",
    "not, dont, doesnt, isnt, arent",
    "cannot, cant, unable",
    "right, entitled",
    "violate, breach",
    "prohibit, forbid",
    "liable, responsible",
    "guarantee, warrant",
    "price, pricing",
    "bill, invoice",
    "show, display",
    "get, receive",
    "believe, think",
    "explain, describe",
    "improve, enhance",
    "protect, safeguard, secure",
    "confirm, verify",
    "stop, cease, discontinue",
    "immediately, promptly",
)

NUMBERS = {
    "one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7", "eight": "8", "nine": "9",
    "ten": "10", "eleven": "11", "twelve": "12", "thirteen": "13", "fourteen": "14", "fifteen": "15", "sixteen": "16",
    "eighteen": "18", "twenty": "20", "thirty": "30", "forty": "40", "fifty": "50", "sixty": "60", "ninety": "90",
    "third": "3", "hundred": "100", "thousand": "1000",
}  # fmt: skip

# Words that carry no meaning of their own.
GLUE = (
    "a, an, the, this, that, these, those, such, said, of, to, in, on, at, by, for, from, with, as, into, about,"
    "via, through, under, upon, within, and, or, but, also, so, then, if, when, where, which, who, whom, whose,"
    "what, how, is, are, was, were, be, been, being, do, does, has, have, had, it, its, they, them, their, there,"
    "here, herein, hereby, thereof, we, us, our, you, your, yours, i, my, any, each, some, certain, other,"
    "including, include, example, eg, ie, e, g, etc, like, please, however, additionally, further, furthermore,"
    "above, below, following, section, clause, n, applicable, relevant, order, s, than, more, well, both, either,"
    "company, inc, llc, ltd, limited, described, set, forth, see, page, link, http, he, she, his, her, him, itself,"
    "therefore, thus, accordingly, generally, currently, simply, just, instance, case, event, means, way, regarding,"
    "concerning, relating, related, respect, accordance, pursuant, whether, because, while, various, specific, note,"
    "together, collectively, hereinafter, called, known, corporation, gmbh, rd"
)
