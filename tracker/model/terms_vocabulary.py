"""The words of terms and policies, in one block for each language. Data only.

To add a language, write a block and list it in LANGUAGES. All blocks apply to every document, since documents mix
languages. So a block needs only what the others lack, and none of its phrases may be an English word too.

A list of phrases has commas between them. A phrase matches with any English ending, and `kündig*` matches every word
that begins so (give four letters or more).
"""

from tracker.model.value import Value


class Topic(Value, frozen=True):
    short: str  # its name within a sentence, and its key in the blocks below
    name: str  # its name as a heading
    points: int = 3  # where a sentence speaks of several topics, the one with most points names it


# The gravest come first, and win a tie.
TOPICS = (
    Topic("AI training", "AI training", points=6),
    Topic("disputes", "Arbitration, class waiver and governing law", points=4),
    Topic("liability", "Liability, warranty and indemnity"),
    SHARING := Topic("data sharing", "Sale and sharing of data", points=4),
    Topic("content rights", "Licence to users' content", points=4),
    Topic("data retention", "Retention of data"),
    TRANSFERS := Topic("data transfers", "Transfer of data"),
    Topic("data collection", "Collection and use of data", points=2),
    Topic("privacy rights", "Rights over one's data"),
    Topic("fees", "Fees, renewal and refunds"),
    Topic("termination", "Termination and suspension"),
    CHANGES := Topic("unilateral changes", "Unilateral changes"),
    GENERAL := Topic("permitted use", "Permitted use and eligibility", points=1),
)


class Language(Value, frozen=True, kw_only=True):
    # For judging an edit: lists of phrases.
    topics: dict[str, str] = {}  # by topic, what brings it up alone  # noqa: RUF012
    acts: dict[str, str] = {}  # by topic, what brings it up only together with one of its `objects`  # noqa: RUF012
    objects: dict[str, str] = {}  # by topic; those under "any" serve every topic  # noqa: RUF012
    roles: dict[str, str] = {}  # by the part that they play in a sentence; English has every role  # noqa: RUF012
    stop_words: str = ""  # words with no meaning of their own
    synonyms: str = ""  # within a phrase, one word for another changes nothing
    paraphrases: str = ""  # lists of phrases that mean the same, with semicolons between the lists
    numbers: dict[str, int] = {}  # noqa: RUF012

    # For finding the document on its page: regular expressions.
    title: str = ""  # a whole word of a document's title
    legal: str = ""  # the start of a word that is common in legal text, and rare in the site around it
    buttons: str = ""  # on a cookie banner

    # For dropping "Last updated on 3 May": words, with spaces between them.
    dating: str = ""  # such a sentence has one of these
    dating_filler: str = ""  # and may have these


UNITS = {  # each as so many of another. A month has no fixed number of days.
    "hour": (1, "hour"), "day": (24, "hour"), "week": (168, "hour"), "month": (1, "month"), "year": (12, "month"),
    **dict.fromkeys(("$", "usd", "dollar"), (1, "$")), **dict.fromkeys(("€", "eur", "euro"), (1, "€")),
    **dict.fromkeys(("£", "gbp", "pound"), (1, "£")),
}  # fmt: skip
DATA = """data, information, personal, cookie, identifier, ip address, location, geolocation, email address, phone
    number, record, log, message, communication, profile, activity, history, content, file, prompt, input, conversation,
    usage, recording, voice, photo, image, contacts, metadata, behavior, behaviour, details, device, call, chat,
    document, selfie, passport, transcript, statistics, interaction"""
CONTENT = """content, submission, feedback, material, photo, video, input, output, prompt, upload, post, idea,
    suggestion, likeness, your work, your code, your data, customer data, conversation, file, contribution"""

ENGLISH = Language(
    topics={
        "AI training": "model training, training data, fine tune, machine learning, train our, train ai, ai training",
        "disputes": """arbitration, arbitrator, class action, class wide, collective action, representative action,
            jury, governing law, laws of, exclusive jurisdiction, venue, courts of, courts in, in court, small claims,
            dispute, lawsuit, sue, litigation, mediation, tribunal, injunctive, statute of limitations, cause of action,
            legal action, attorneys fees, filing fees, barred, file a claim, bring a claim, bellwether, ombudsman""",
        "liability": """liability, liable, warranty, we warrant, you warrant, not warrant, indemnify, indemnity,
            indemnification, hold harmless, damages, disclaim, disclaimer, as is basis, own risk, sole risk,
            merchantability, negligence, consequential, guarantee, responsible, responsibility, force majeure, remedy,
            service credit, uptime, not endorse, service level, at your risk, your expense, you release""",
        "data sharing": "subprocessor, sub processor, data broker, advertising partner, data sharing",
        "content rights": """royalty free, sublicense, sublicensable, sublicence, sub licensable, moral rights, you
            grant, you hereby grant, title and interest, you own, we own, name and logo""",
        "data retention": "retention",
        "data transfers": """standard contractual clauses, privacy shield, privacy framework, adequacy, cross border,
            international transfer, binding corporate rules""",
        "data collection": """we collect, biometric, tracking, pixel, web beacon, fingerprint, profiling, telemetry,
            retarget, session replay, targeted advertising, personalized advertising, personalized ads, interest based,
            direct marketing, cookie, legitimate interest, legal basis, lawful basis, automated decision, personal data,
            personal information, date of birth, ip address, browsing history, search history, purchase history,
            geolocation, health data, genetic, ethnic, selfie, facial, keystroke, are recorded, be recorded, transcribe,
            government id, identity verification, verify your identity, credit check""",
        "privacy rights": """withdraw consent, withdraw your consent, right to object, portability, rectification, do
            not track, global privacy control, supervisory authority, data breach, privacy rights, consumer request,
            deletion request, access request, rights request, authorized agent""",
        "fees": """fee, refund, refundable, nonrefundable, renew, renewal, price, pricing, charge, payment, pay, paid
            plan, amount paid, billing, billed, invoice, tax, vat, free trial, money back, chargeback, surcharge,
            payout, late interest, bear interest, prorated, overage, plan includes, unused credits, sales are final""",
        "termination": """terminate, suspend, suspension, cancel, cancellation, discontinue, deactivate, forfeit,
            inactive, inactivity, right of withdrawal""",
        "unilateral changes": "continued use, changes take effect",
        "permitted use": """you must, you agree to, you shall, customer shall, customer must, you represent, bound by,
            years old, years of age, age of, minimum age, eligible, reverse engineer, scrape, resell, acceptable use,
            grant you, sanctions, export control, user name, username, personal use, commercial use""",
    },
    acts={
        "AI training": "train, improve our models, improve the models, improve ai, develop ai",
        "disputes": "governed by, construed, waive, waiver, court, jurisdiction, forum",
        "liability": "loss, compensation, reimburse, defend",
        "data sharing": """share, sharing, sell, sold, sale, rent, disclose, disclosure, third party, recipient,
            partner, affiliate, service provider, advertiser, make available, made available, visible, processor,
            vendor, exchange, sent to, passed to, processed by, law enforcement""",
        "content rights": """license, licence, grant, assign, reproduce, exploit, adapt, belong, property, ownership,
            owns the, derivative works""",
        "data retention": """retain, keep, kept, store, storage, delete, deletion, erase, erasure, archive, preserve,
            anonymize, backup, destroy, purge""",
        "data transfers": "transfer, hosted, outside the, servers in, other countries, merger, acquisition",
        "data collection": """collect, gather, obtain, receive, process, use, track, monitor, scan, analyze, analyse,
            analytics, infer, combine, access, advertising, ads, marketing, personalize, measure, capture, review,
            encrypt, security, controller, record, read your, buy""",
        "privacy rights": "have the right, your rights, consent, object, unsubscribe, opt out, opt in, export",
        "fees": "paid, subscription, credits, commission, cost, discount, deposit, penalty",
        "termination": """close, disable, remove, block, restrict, may limit, to limit, refuse, throttle, end, ban,
            revoke, expire""",
        "unilateral changes": "modify, amend, change, revise, update, assign",
    },
    objects={
        "AI training": f"{CONTENT}, data, information, model, ai",
        "disputes": "law, claim, right, submit, proceeding",
        "liability": "claim, profit, any, against",
        "data sharing": DATA,
        "content rights": CONTENT,
        "data retention": f"{DATA}, account, backup",
        "data transfers": DATA,
        "data collection": DATA,
        "privacy rights": f"{DATA}, marketing, advertising, ads",
        "fees": "$, €, £, %, usd, eur, plan, amount, purchase, month, year, due, expire",
        "termination": "account, access, service, content, agreement, contract",
        "unilateral changes": "terms, agreement, policy, notice, notify",
    },
    roles={
        "negation": """not, no, never, neither, nor, none, cannot, cant, unable, dont, doesnt, wont, isnt, arent,
            without, non, hasnt, havent, didnt, wasnt, werent, shouldnt, wouldnt, couldnt, mustnt, disagree""",
        "permission": """should, may, can, might, could, cannot, cant, entitled to, reserve the right, permitted to,
            free to, are able to, is able to""",
        "duty": """shall, will, wont, must, required to, obliged to, obligated to, agree to, undertake, have to, need
            to, only one""",
        "ban": """prohibit, forbidden, must not, you may not, you shall not, you will not, you cannot use, you cant,
            users may not, affiliates may not, members may not, partners may not, customer may not, customer shall not,
            customer will not, agree not, not permitted, not allow, not permit, not tolerate""",
        "exemplifier": "example, for example, for instance, e g, such as, including, like",
        # In a signpost, what follows one of these is only what there is to read about.
        "subject": """see the section, how we, how long we, what we, why we, how your, describes, explains, table below,
            summary of, full list of""",
        # A heading with one of these may stand over bare names.
        "recipients": """subprocessor, processor, provider, vendor, supplier, recipient, partner, third parties, who we
            share""",
        # Words that widen or narrow a promise.
        "scope": """yes, all, only, solely, sole, exclusive, exclusively, unless, except, irrevocable, revocable,
            perpetual, worldwide, transferable, unlimited, indefinite, indefinitely, permanent, permanently, temporary,
            immediately, automatic, automatically, free, paid, at any time, any reason, any purpose, commercial,
            consent, permission, notice, optional, mandatory, by default, anonymous, anonymized, aggregated, de
            identified, pseudonymized, sensitive, precise, public, publicly, gross, reasonable, material, greater,
            lesser, minimum, maximum, at least, up to, before, after, written, either party, both parties, each party,
            mutual, suspect, try to, attempt to, endeavor, endeavour, efforts, exclude, end of, in advance, in full,
            partial, retroactive, we believe, we deem, we determine, fair use, end to end, per person, per user, on by
            default, off by default, less than, fewer than""",
        "party": """third party, affiliate, partner, advertiser, subsidiary, government, authorities, law enforcement,
            vendor, service provider, contractor, subcontractor, licensor, licensee, successor, broker, employer,
            insurer, researcher, parent company, other users, supplier, sponsor, household, our group, group companies,
            other companies, reseller, merchant, publisher, credit bureau, collection agency""",
        "unit": """hour, day, week, month, year, %, percent, $, €, £, ¥, ₹, usd, eur, gbp, dollar, euro, age, gb, tb,
            business days, working days""",
        "period": """daily, weekly, monthly, quarterly, annually, yearly, january, february, march, april, june, july,
            august, september, october, november, december""",
        # A sentence with one of these commits somebody to something.
        "operative": """we, you agree, you acknowledge, you grant, you consent, you are responsible, you have the right,
            hereby, is prohibited, are prohibited, governed, subject to, apply, applies, collects, liable, responsible,
            right to, is used, are used, is stored, are stored, retained, shared, processed, collected, refundable,
            constitutes, includes, final, due, payable, expires, renews, charged, deemed, excluded, be deleted""",
        # A sentence with one of these tells where to read on, whom to ask, what to click or whom to credit.
        "signpost": """contact us, please contact, may contact our, can contact, questions, more information, further
            information, learn more, more details, more about, read more, find out, please see, please visit, please
            refer, please read, please review, click, tap, select, navigate, go to, reach us, reach out, email us, write
            to, can be found, is available at, available here, can be reached, attn, table of contents, thank you,
            welcome, describes, explains, is described, are described, is explained, are explained, we encourage, we
            recommend, we have updated, we updated, weve updated, previous version, can find, we care, we value, we
            respect, seriously, important to us, committed to, refer to, to know more, get in touch, let us know, call
            us, contacted at, contact details, addressed to, following links, following pages, instructions, also
            available in, for convenience, trademarks of, our mission, been updated, we invite, in settings, account
            settings, tab of, portal, open a ticket, signing in to, logging in to, logging into, by visiting, by going,
            by emailing, by contacting, by calling, you can view, easier to read, adapted from, courtesy of, was created
            with, was generated, borrowed from, terms are based on, policy is based on, icons by, photo by, thanks for,
            thanks to, see the section, see our, policy sets out, table below, we clarified, company number, you will
            find, full list, summary of, happy to help, your trust, see section, learn how, help pages, most
            browsers""",
        "definition": """means, refers to, is a company, is defined, not defined, have the meaning, is a small, are
            small""",
        "former": "formerly, previously known, now known, now called, renamed, fka, dba, doing business as, trading as",
        # Phrases that can come and go with no change of meaning.
        "filler": """not limited to, without limitation, without limiting, no later than, not later than, not only, from
            time to time, occasionally, periodically, avoidance of doubt, for clarity, among other things, as the case
            may be, as appropriate, keep in mind, be aware, first of all, prohibited by law, prohibited by applicable,
            where prohibited, you will find, will be happy""",
        # Words of a topic that are too common to make an edit critical by themselves.
        "everyday": "use, access, keep, measure, review, process, security, end, change, update, display, property",
        "addressee": "you, your, we, customer, user",
        "joiner": "and, or",
        # A sentence with one of these may give the date or version of the document.
        "stamp": """effective, updated, revised, modified, amended, version, dated, in force, into force, take effect,
            published, current as of, copyright""",
        # The vendor claims a right, so the sentence is no mere signpost.
        "claim": """we may, we reserve, we share, we sell, we collect, we use, we retain, we keep, we store, we process,
            we disclose, we also collect, app uses, site uses, we receive, you agree, you consent, you grant, you
            waive""",
        # A number after one of these is a limit or a deadline.
        "bound": """under, over, least, than, exceed, up to, by, before, until, after, maximum of, minimum of, limited
            to""",
        # A name after one of these is a law, a court, a country or a recipient.
        "naming": """laws of, law of, governed by, courts of, courts in, state of, county of, located in, held in, place
            in, administered by, rules of, hosted by, such as, including, shared with, data with, information with, data
            to, information to, we use, provider, processor, processed by, powered by, stored with, stored by""",
        # A name after one of these is where data is kept.
        "placing": """transferred to, transfer data to, stored in, processed in, servers in, servers located in, hosted
            in""",
        "place": """european union, european economic area, europe, eu, eea, united kingdom, uk, england, wales,
            scotland, ireland, germany, france, spain, portugal, italy, netherlands, belgium, luxembourg, austria,
            switzerland, sweden, norway, denmark, finland, estonia, poland, cyprus, malta, ukraine, russia, belarus,
            israel, united states, usa, canada, quebec, ontario, mexico, brazil, argentina, cuba, venezuela, china, hong
            kong, taiwan, japan, korea, singapore, india, indonesia, philippines, vietnam, australia, zealand, south
            africa, iran, syria, crimea, california, colorado, connecticut, delaware, florida, illinois, indiana, iowa,
            kentucky, maryland, massachusetts, minnesota, montana, nebraska, nevada, new hampshire, new jersey, new
            york, oregon, tennessee, texas, utah, vermont, virginia, washington""",
        # Ways to get in touch.
        "channel": """contact, email, mail, call, form, portal, support, website, settings, page, link, help center,
            button, menu, tab, section, dashboard, chat, ticket, online""",
        "address": """street, st, avenue, ave, boulevard, blvd, road, rd, suite, ste, floor, box, attn, phone,
            telephone, fax, toll free, registered office, registered seat, mailing address, postal address, drive, dr,
            plaza, lane""",
    },
    stop_words="""a, an, the, this, that, these, those, such, said, of, to, in, on, at, by, for, from, with, as, into,
        about, via, through, under, upon, within, and, or, but, also, so, then, if, when, where, which, who, whom,
        whose, what, how, is, are, was, were, be, been, being, do, does, has, have, had, it, its, they, them, their,
        there, here, herein, hereby, thereof, we, us, our, you, your, yours, i, my, any, each, some, certain, other,
        including, include, example, eg, ie, e, g, etc, like, please, however, additionally, further, furthermore,
        above, below, following, section, clause, n, applicable, relevant, order, s, than, more, well, both, either,
        company, inc, llc, ltd, limited, described, set, forth, see, page, link, http, he, she, his, her, him, itself,
        therefore, thus, accordingly, generally, currently, simply, just, instance, case, event, means, way, regarding,
        concerning, relating, related, respect, accordance, pursuant, whether, although, did, located, because, while,
        various, specific, note, together, collectively, hereinafter, called, known, corporation, gmbh, rd""",
    synonyms="""shall will must, any all every, may can might could, data information details, license licence, use
        utilize usage, share disclose, retain keep store, delete erase remove, collect gather obtain, change modify
        amend revise update alter, terminate end, fee charge, permit allow, before prior, website site service platform
        product app application, terms agreement, policy notice statement, user customer member subscriber client you,
        provide give offer supply, vendor provider supplier, only solely exclusively, ads advertising advertisement,
        analyze analyse, behavior behaviour, not dont doesnt isnt arent, cannot cant unable, right entitled, prohibit
        forbid, liable responsible liability responsibility, guarantee warrant, price pricing, bill invoice, show
        display, get receive, improve enhance, protect safeguard secure, stop cease discontinue, immediately promptly,
        violate breach, refund refundable, consent permission, sublicense sublicence, necessary needed""",
    paraphrases="""do not, does not, dont, doesnt; do not pay, fail to pay; opt out of, unsubscribe from; supervisory
        authority, data protection authority; did not, didnt; have not, has not, havent, hasnt; is not, are not, isnt,
        arent, are non, is non; was not, were not, wasnt, werent; should not, shouldnt; would not, wouldnt; could not,
        couldnt; must not, mustnt; will not, shall not, wont; we will, well; we will not, we shall not, we wont; you
        will, youll; we have, weve; you have, youve; you may not, you must not, you shall not, you will not, you wont,
        you cannot, you cant, you can not, you agree not to, you are prohibited from, you are not allowed to, you are
        not permitted to; do not agree, disagree; may, can, have the right to, reserve the right to, are entitled to, is
        entitled to, are able to, are free to; are not liable, is not liable, will not be liable, shall not be liable,
        wont be liable, accept no liability, have no liability, shall have no liability, will have no liability, assume
        no liability, are not responsible, is not responsible, will not be responsible, shall not be responsible, accept
        no responsibility, take no responsibility, assume no responsibility; are not refundable, is not refundable, are
        non refundable, is non refundable, are nonrefundable, is nonrefundable, will not be refunded; agree, acknowledge
        and agree, understand and agree; at any time, anytime, any time, at any point, whenever you like, whenever you
        want; notify you, give you notice, let you know, inform you, tell you; annually, yearly, every year, each year,
        once a year, per year; monthly, every month, each month, once a month, per month; automatically, auto; vendor,
        provider, supplier, service provider; terminate your account, close your account; improve, make improvements to;
        years old, years of age; about, regarding, relating to, related to, in connection with, in relation to, with
        respect to; upon termination, on termination, after termination, following termination; free of charge, at no
        cost, at no charge, without charge, for free; including, including without limitation, including but not limited
        to; at least, no less than, not less than, no fewer than, a minimum of; up to, no more than, not more than, at
        most, a maximum of; under, less than, fewer than, younger than; fullest extent, maximum extent, full extent,
        greatest extent; written notice, notice in writing; either party, each party, you or we; we collect, we may
        collect; we use, we may use; we process, we may process; eu, european union; eea, european economic area; uk,
        united kingdom; usa, u s, united states, united states of america""",
    numbers={
        "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10,
        "eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16, "eighteen": 18,
        "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90,
        "third": 3, "hundred": 100, "thousand": 1000,
    },
    title=r"terms|conditions|privacy|policy|agreement|addendum|eula|licen[cs]e|notice|statement|guidelines"
    r"|code of conduct|sub-?processors|data protection",
    legal=r"terms|agree|privacy|polic(y|ies)|liab|warrant|licen[cs]|personal (data|information)|arbitrat|refund"
    r"|terminat|your (data|information|content|account|rights)|shall|fees?\b|(sub-?)?processor|prohibit|dispute|law"
    r"|(we|you) (may|must|collect|share|sell|retain)|court|waive|indemn|you (grant|consent)|cookies|third.part"
    r"|we (use|keep|store|process|disclose)\b",
    buttons=r"(i )?(accept|reject|allow|decline|deny|agree)( (all|optional|non-essential))?( cookies)?|got it|ok(ay)?"
    r"|i understand|(only )?necessary( only)?|customi[sz]e|(manage|cookies?) (settings|preferences|cookies)",
    dating="""updated update revised revision modified amended reviewed changed edited effective effect force published
        posted publication publishing dated date version valid issued released applicable""",
    dating_filler="""a an the this these our of on in as at from since and for to is are was were has have been will be
        become becomes became take takes took come comes came go goes into last latest most recent recently current
        previous prior replaces supersedes view see archived archive versions here starting terms service services use
        conditions privacy policy notice statement agreement cookie cookies document page addendum data processing
        user""",
)  # fmt: skip

GERMAN = Language(
    topics={
        "AI training": "trainier*, maschinell* lernen, künstlich* intelligenz",
        "disputes": "schieds*, gericht*, streit*, sammelklage*, anwendbar* recht, gilt das recht",
        "liability": "haftung*, haftet, haften, haftbar, gewährleistung*, schadenersatz*, schadensersatz*, schäden",
        "data sharing": "auftragsverarbeiter*",
        "content rights": "nutzungsrecht*, urheberrecht*, unterlizenz*",
        "data retention": "speicherdauer, aufbewahr*",
        "data transfers": "drittland, drittländer*, standardvertragsklausel*",
        "data collection": "personenbezogen*, berechtigt* interesse*",
        "privacy rights": "einwilligung*, widerspruch*, widersprechen, auskunft*",
        "fees": "gebühr*, entgelt*, preis, preise, zahlung*, erstatt*, rückerstatt*, verlänger*, kosten*",
        "termination": "kündig*, gekündigt, sperren, gesperrt, widerruf*",
        "unilateral changes": "behalten uns, behält sich",
        "permitted use": "untersagt, verboten, verpflichte*, mindestalter",
    },
    acts={
        "data sharing": "weitergeb*, weitergabe, weitergegeben, weiter, verkauf*, dritte*, offenleg*",
        "data retention": "speicher*, gespeichert, lösch*, gelöscht",
        "data transfers": "übermitt*",
        "data collection": "erheb*, erhoben, erfass*, verarbeit*, verwend*, nutzen",
    },
    objects={"any": "daten*, informationen, inhalt*, konto"},
    roles={
        "negation": "nicht, kein*, nie, niemals, ohne, weder",
        "permission": "kann, können, darf, dürfen",
        "duty": "muss, müssen, verpflichte*",
        "scope": "nur, ausschließlich*, unwiderruflich*, jederzeit, automatisch*, unbefristet*, sofort",
        "party": "dritte*, werbepartner*, behörde*",
        "unit": "stunde*, tage, tagen, woche*, monat, monate, monaten, jahr*",
        "operative": "wir, wird, werden",
        "signpost": "kontaktieren, erreichen, weitere informationen, fragen",
        "joiner": "und, oder",
        "address": "straße, strasse, telefon",
    },
    stop_words="""der, die, das, den, dem, des, ein, eine, einer, und, oder, von, zu, mit, für, auf, im, ist, sind, sie,
        ihre, ihrer, wir, uns, unsere, werden, wird""",
    numbers={"einen": 1, "einem": 1, "zwei": 2, "drei": 3, "sechs": 6, "zwölf": 12, "vierzehn": 14, "dreißig": 30},
    title=r"agb|\w*bedingungen|datenschutz\w*",
    legal="personenbezogen|haft|vertrag|kündig",
    buttons="alle akzeptieren|ablehnen",
    dating="stand aktualisiert aktualisierung gültig",
    dating_filler="zuletzt letzte am ab",
)

FRENCH = Language(
    topics={
        "AI training": "entraîn*, apprentissage automatique, intelligence artificielle",
        "disputes": "arbitrage, tribunaux, litige, droit applicable, régi par, régies par, action collective",
        "liability": "responsab*, garantie, dommage, indemnis*",
        "data sharing": "sous traitant",
        "content rights": "propriété intellectuelle, vous nous accordez, vous nous concédez",
        "data retention": "durée de conservation",
        "data transfers": "clauses contractuelles",
        "data collection": "données personnelles, caractère personnel, intérêt légitime, traceur",
        "privacy rights": "consentement, vos droits, vous opposer",
        "fees": "frais, prix, tarif, paiement, rembours*, renouvel*, abonnement",
        "termination": "résili*, suspendre, rétractation",
        "unilateral changes": "réservons, se réserve",
        "permitted use": "interdit, vous devez, vous acceptez, vous engagez",
    },
    acts={
        "data sharing": "partag*, vendre, vendons, tiers, destinataire",
        "data retention": "conserv*, supprim*",
        "data transfers": "transfér*, hébergé",
        "data collection": "collectons, collecté, traitons, traitement, utilisons, utiliser",
    },
    objects={"any": "données, informations, contenu, compte"},
    roles={
        "negation": "pas, jamais, aucun*, sans",
        "permission": "peut, peuvent, pouvons, pouvez, pourr*",
        "duty": "doit, doivent, devez, devons",
        "scope": "uniquement, seulement, irrévocable, tout moment, automatiquement, sauf, préavis",
        "party": "tiers, partenaire, annonceur, filiale",
        "unit": "heure, jour, jours, semaine, mois, ans, année",
        "operative": "nous, sont",
        "signpost": "contacter, contactez, savoir plus",
        "joiner": "et, ou",
        "address": "rue, téléphone",
    },
    stop_words="""le, la, les, l, d, un, une, de, du, et, ou, à, au, aux, en, pour, par, que, qui, ne, nous, vous, vos,
        votre, nos""",
    numbers={"un": 1, "une": 1, "deux": 2, "trois": 3, "douze": 12, "quatorze": 14, "trente": 30},
    title="confidentialité",
    legal="données|responsab|contrat|résili",
    buttons="tout (accepter|refuser)",
    dating="jour vigueur",
    dating_filler="dernière mise à le en",
)

SPANISH = Language(
    topics={
        "AI training": "entrenar, entrenamiento, aprendizaje automático, inteligencia artificial",
        "disputes": "arbitraje, juzgado, jurisdicción, ley aplicable, se rigen, controversia",
        "liability": "garantía, daños, indemniz*",
        "data sharing": "subencargado",
        "content rights": "propiedad intelectual, sublicencia, nos otorga, nos concede",
        "data retention": "plazo de conservación",
        "data transfers": "cláusulas contractuales",
        "data collection": "datos personales, interés legítimo",
        "privacy rights": "consentimiento, sus derechos, oponerse",
        "fees": "precio, tarifa, pago, reembols*, renovación, renueva, suscripción",
        "termination": "rescind*, rescisión, suspender, cancelar, desistimiento",
        "unilateral changes": "reservamos, se reserva",
        "permitted use": "prohibido, usted acepta, se compromete",
    },
    acts={
        "data sharing": "compartir, compartimos, vender, vendemos, terceros",
        "data retention": "almacen*, eliminar, eliminamos",
        "data transfers": "transferir, transferimos, transferencia",
        "data collection": "recopil*, recogemos, tratamos, tratamiento, utilizamos",
    },
    objects={"any": "datos, información, contenido, cuenta"},
    roles={
        "negation": "nunca, ningún, ninguna, sin",
        "permission": "puede*, podemos, podrá*",
        "duty": "debe, deben, deberá*",
        "scope": "únicamente, cualquier momento, automáticamente, salvo, previo aviso",
        "party": "terceros, socios, anunciante",
        "unit": "hora, día, días, semana, mes, meses, año, años",
        "operative": "nosotros, será*",
        "signpost": "contáctenos, más información, preguntas",
        "joiner": "y",
        "address": "calle, teléfono",
    },
    stop_words="el, los, las, una, del, y, o, para, por, con, su, sus, se, usted",
    numbers={"uno": 1, "dos": 2, "tres": 3, "seis": 6, "doce": 12, "catorce": 14, "treinta": 30},
    title="términos|condiciones|privacidad",
    legal="datos|derecho",
    buttons="aceptar|rechazar",
    dating="actualización actualizado vigor",
    dating_filler="última fecha entrada el de",
)

PORTUGUESE = Language(
    topics={
        "AI training": "treinar, treinamento, aprendizado de máquina, inteligência artificial",
        "disputes": "arbitragem, tribunais, foro, litígio, lei aplicável, regidos",
        "liability": "garantia, danos, indeniz*",
        "data sharing": "suboperador",
        "content rights": "propriedade intelectual, sublicenç*",
        "data retention": "retenção",
        "data transfers": "cláusulas contratuais",
        "data collection": "dados pessoais, legítimo interesse",
        "privacy rights": "consentimento, seus direitos",
        "fees": "preço, taxa de, pagamento, renovação, assinatura",
        "termination": "rescisão, encerrar, cancelamento",
        "unilateral changes": "reservamos, se reserva",
        "permitted use": "proibido, você concorda",
    },
    acts={
        "data sharing": "compartilh*, partilh*, terceiros",
        "data retention": "armazen*, excluir, retemos",
        "data transfers": "transferência",
        "data collection": "colet*, recolh*, tratamento, usamos",
    },
    objects={"any": "dados, informações, conteúdo, conta"},
    roles={
        "negation": "não, nenhum*, sem",
        "permission": "pode, podem, poderá*, poderemos",
        "duty": "deve, devem, deverá*",
        "scope": "apenas, somente, irrevogável, qualquer momento, automaticamente, aviso prévio",
        "party": "terceiros, parceiro",
        "unit": "dia, dias, mês, ano, anos",
        "operative": "nós, são",
        "signpost": "contato, mais informações, dúvidas",
        "joiner": "ou",
        "address": "rua, avenida, telefone",
    },
    stop_words="os, um, uma, da, dos, em, na, com, seu, seus, sua, você",
    numbers={"um": 1, "dois": 2, "três": 3, "seis": 6, "doze": 12, "catorze": 14, "trinta": 30},
    title="termos|privacidade",
    legal="dados|direito",
    buttons="aceitar",
    dating="atualização atualizado atualizada vigência",
    dating_filler="última data de em partir",
)

LANGUAGES = {
    "en": ENGLISH,
    "de": GERMAN,
    "fr": FRENCH,
    "es": SPANISH,
    "pt": PORTUGUESE,
    "others": Language(
        dating="aggiornamento aggiornato bijgewerkt uppdaterad opdateret oppdatert päivitetty aktualizacja 最終更新日",
        dating_filler="ultimo il laatst op senast sidst sist viimeksi ostatnia r",
    ),
}


def in_all_languages(field: str) -> str:
    """Return one of the regular expressions, as the alternatives of every language that has it."""
    return "|".join(filter(None, (getattr(language, field) for language in LANGUAGES.values())))
