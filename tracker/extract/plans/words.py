"""What pricing pages say, in English, German, French, Spanish, Portuguese and Japanese.

Every table is matched against folded text (`tracker.model.text.fold`), so it is written in lower case.
"""

import re
from functools import cached_property

from tracker.model.items import Tier
from tracker.model.money import Billing, Period


class Phrases:
    """Alternatives that match as whole words, and `unspaced` ones that match anywhere. Compiled on first use."""

    def __init__(self, spaced: str, unspaced: str = "") -> None:
        self.spaced, self.unspaced = spaced, unspaced

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        spaced = rf"\b(?=\S)(?:{self.spaced})(?![^\W\d])"  # the lookahead spares a try at the end of each word
        return re.compile(f"{spaced}|{self.unspaced}" if self.unspaced else spaced)

    def within(self, text: str) -> bool:
        return self.pattern.search(text) is not None

    def opens(self, text: str) -> bool:
        return self.pattern.match(text) is not None

    def fills(self, text: str) -> bool:
        return self.pattern.fullmatch(text) is not None

    def strip(self, text: str) -> str:
        return self.pattern.sub(" ", text)


def listed(text: str) -> frozenset[str]:
    """Return the entries of a table that is written with spaces between them, and `_` for a space within one."""
    return frozenset(entry.replace("_", " ") for entry in text.split())


# Names

TIERS: dict[Tier, frozenset[str]] = {
    "free": listed(
        "free no-cost community oss gratis gratuit gratuito gratuita grátis kostenlos フリー 無料 免费 免费版 社区版 "
        "бесплатный darmowy 무료 ücretsiz zdarma miễn_phí безкоштовний 免費 免費版"
    ),
    "starter": listed(
        "starter start hobby hobbyist basic basics lite light personal individual essential essentials solo indie "
        "developer build launch entry mini bronze basis einsteiger privat basique essentiel personnel "
        "découverte básico "
        "basico básica inicial esencial essencial pessoal iniciante スターター ベーシック ライト パーソナル 個人 "
        "基本 基础版 个人版 入门版 базовый старт podstawowy "
        "베이직 스타터 başlangıç temel базовий 基礎版 標準版 standart"
    ),
    "pro": listed(
        "pro professional plus premium standard growth grow silver profi professionell professionnel profesional "
        "profissional estándar padrão プロ プロフェッショナル スタンダード プレミアム プラス 专业版 标准版 高级版 "
        "стандарт про премиум professionale "
        "профессиональный 프로 스탠다드 프리미엄 profesyonel 專業版"
    ),
    "team": listed("team teams startup start-up studio équipe equipo equipe チーム 团队版"),
    "business": listed(
        "business scale advanced company organization organisation agency gold negocio negócio avancé avanzado "
        "avançado ビジネス 商业版 бизнес biznes"
    ),
    "enterprise": listed(
        "enterprise enterprises corporate ultimate platinum unternehmen entreprise empresa empresas empresarial "
        "corporativo エンタープライズ 企业版 旗舰版 корпоративный 엔터프라이즈 kurumsal 企業版"
    ),
}
TIER_NAMES = frozenset().union(*TIERS.values())
# Also the words that name plans, though no one tier.
PLAN_WORDS = TIER_NAMES | listed(
    "plan edition tier tarif paket forfait formule plano プラン core max ultra elite premier expert unlimited family "
    "student creator small medium large dedicated self-hosted open-source open_source pay-as-you-go pay_as_you_go "
    "base flat flex lifetime trial sandbox builder maker power diamond vip freelancer custom "
    "cloud hosted self-managed on-premise on-premises on-prem education nonprofit non-profit supporter founder "
    "prime super mega micro nano explorer performance complete"
)
# What may be in lower case in a name. Any other such word makes it a phrase: "Small teams".
NAME_NOUNS = listed("plan edition tier license licence package pack version membership subscription access plus pro")
_NAME = r"([^\W\d][\w+-]*(?: [\w+-]+)??)"
NAMING_STARTS = ("includes ", "every", "all", "tout", "todo", "tudo", "choose ", "select ", "upgrade ", "start with ")
NAMES_A_PLAN = re.compile(
    r"(?:includes )?(?:everything|all(?: the)? features|alles|tout|todo|tudo) (?:in|from|of|aus|dans|en"
    rf"|do) (?:the )?{_NAME}"
    rf"(?: plan| tier)?(?: ?[,:+&]| plus| and|$)|all {_NAME}(?: plan)? features"
    rf"|(?:choose|select|upgrade to|start with) {_NAME}(?: plan)?$"
)
ORDINAL = Phrases(r"(?:pos|no|nr|step|option|choice)\W{0,2}\d*")
BARGAIN = Phrases(r"\d+ (?:months?|days?|weeks?) free|free for \d+|money[- ]back|\d+[ -]days? (?:free )?trial")
BADGE = Phrases(
    r"(?:our |the |le |el |o )?(?:(?:most|más|mas|mais|plus) )?(?:popular|populaire|popul[aä]r)(?: plan| choice)?"
    r"|(?:highly )?recommended(?: plan)?|best[ -]?(?:value|deal|seller|choice|offer|price)|great value"
    r"|top pick|new|beta"
    r"|(?:our|staff|editor'?s|customers?'?|crowd|fan) (?:pick|choice|favou?rite)|most (?:chosen|loved|flexible|picked)"
    r"|\d+ months? free|meistgewählt|preis-?tipp|più (?:popolare|scelto)|consigliato|meest gekozen"
    r"|featured|hot|sale|current plan|limited[ -]time(?: offer)?|early (?:bird|access)|coming soon|(?:am )?beliebt\w*"
    r"|empfohlen|(?:unsere )?empfehlung|neu|recommandé|nouveau|meilleure offre|recomendad[oa]|nuevo|novo"
    r"|(?:más|mais) (?:vendido|elegido|escolhido)|mejor (?:valor|opción)|save(?: up to)? \d+ ?%"
    r"|(?:up to )?\d+ ?% (?:off|cheaper|günstiger|sparen|rabatt)",
    r"(?:一番)?人気(?:no\.1)?|おすすめ|オススメ|推荐|最受欢迎",
)
# Headings of other things, which stand where a name might. The second kind may be a name, directly above a price.
NEVER_NAME = Phrases(
    r"pricing|prices?|rates|packages|faqs?|questions|compare|comparison|includes?|included|including|add[- ]?ons?"
    r"|extras?|additional|overages?|total|subtotal|summary|estimated?|calculat\w+|savings?|discount|fees?|examples?"
    r"|costs?|billing|billed|payment|(?:un)?available|trusted|what|why|how|you|your|our|we|need|vs|preise?|tarife"
    r"|tarifs|prix"
    r"|precios?|planes|preços?|planos",
    r"料金|オプション|初期費用|よくある|常见问题",
)
NO_NAME = Phrases(
    f"{NEVER_NAME.spaced}|features?|everything|support|up to|per|funktionen|fonctionnalités|características|recursos",
    f"{NEVER_NAME.unspaced}|機能",
)
# Plans may be named by their term or their size, though elsewhere such words only qualify a price.
TERM_NAME = Phrases(
    r"(?:monthly|yearly|annual(?:ly)?|quarterly|one[ -]time)(?: subscription| membership| billing| payment)?"
    r"|(?:pay|billed) (?:monthly|yearly|annually)|monatlich|jährlich|mensuel|annuel|mensual|mensal|anual|trimestral"
    r"|\d+\+?[ -]\w+|\w+ (?:user|licen[sc]e)|perpetual",
    r"[月年][額間]|[월연]간",
)
AUDIENCE = Phrases(r"(?:best |ideal |perfect |great |built |designed )?(?:for|für|pour|para)")
PRICING_PAGE = Phrases(
    r"pricing|prices|plans?|packages?|licen[sc]\w+|editions?|memberships?|subscri\w+|choose|buy|preise|pakete"
    r"|tari\w+|offres"
    r"|formules|precios|planes|preços|planos",
    r"料金|プラン|価格|价格|定价",
)
# Sections whose cards are no plans of this vendor.
SIDELINE = Phrases(
    r"add[- ]?ons?|extras|additional|optional|top[- ]?ups?|(?:credit|token) (?:packs?|bundles?)|overages?|calculat\w+"
    r"|estimate|examples?|teams like|scenarios?|use cases|competitors?|competition|alternatives?|versus|vs"
    r"|testimonials?|faqs?|frequently asked"
    r"|^support$|(?:support|success) (?:plans|packages|options|tiers)|professional services|zusatz\w*|erweiterungen"
    r"|power[- ]?ups?|boost(?:ers?| your)|enhance|extend your|need (?:more|extra)|stacks? up|elsewhere"
    r"|other tools|replaces?"
    r"|pay more|will it cost|loved by|customers? (?:say|stories)|compared (?:to|with)|^services$|modules"
    r"|options|complementos|adicionales|adicionais",
    r"オプション|他社",
)
SUPPORT = Phrases(r"support|response|slas?|tickets?|business hours|24/7|24x7|engineers?|onboarding|success|training")
READ_ON = Phrases(r"read|watch|case study|(?:see|view) (?:the )?(?:story|case|example)")
TELL_MORE = Phrases(r"learn|read|see|view|show|compare")
RIVAL = Phrases(r"us|them|others?|(?:other|typical|traditional) \w+|competitors?(?: \w)?|the competition|diy|in-house")
PLAN_COLUMN = Phrases(
    r"(?:plano?|tier|package|edition|tarif|paket|forfait|formule|offre|subscription|licen[sc]e|membership)s?"
    r"(?: name| type)?|name",
    r"プラン名?|套餐|тариф",
)
# What heads a column of things that have prices, and are no plans of this vendor.
OTHER_COLUMN = Phrases(
    r"(?:feature|item|service|add[- ]?on|extra|option|module|product|tool|app|software|platform|vendor|provider"
    r"|competitor|alternative|solution|domain|tld|extension|region|resource|model|instance|expense|scenario|example)s?"
    r"|company|country|leistung|anbieter|produkt|produit|servicio|producto|serviço|produto"
)
# What a card says when it is bought on top of a plan.
ON_TOP = Phrases(
    r"add[- ]?on$|add to (?:your |my |any )?(?:plan|subscription)"
    r"|(?:available|works) (?:on|for|with) (?:any|all)(?: \w+)? plans?"
    r"|requires (?:an? |any )(?:\w+ ){0,2}(?:plan|subscription)"
)

# Kinds of pricing

FREE = Phrases(
    r"(?:(?:always|forever|totally|completely|100 ?%|it's|immer|dauerhaft|siempre|sempre) )?"
    r"(?:free|gratis|grátis|gratuit[eoa]?|kostenlos|kostenfrei|frei|(?:no|zero)[ -](?:cost|charge)|бесплатно"
    r"|bezpłatnie|za darmo"
    r"|ücretsiz|zdarma|miễn phí|безкоштовно|무료|חינם|مجاني|δωρεάν)"
    r"(?:\W+(?:forever|for ?ever|for life|always|of charge|to use|for (?:everyone|all|individuals)|(?:and "
    r"|& )?open[ -]source"
    r"|für immer|pour toujours|à vie|para siempre|para sempre|(?:per )?mo(?:nth)?))?",
    r"(?:ずっと|永久)?無料|免[费費]",
)
QUOTE = Phrases(
    r"custom(?:i[sz]ed)?(?: \w+)? (?:pricing|prices?|quotes?|rates?)"
    r"|(?:contact|call|email|ask)(?: us| sales| our \w+| for)"
    r"|(?:talk|speak|chat) (?:to|with)|let'?s (?:talk|chat|discuss|connect)|get in touch|reach out|[ei]nquire"
    r"|(?:request|get)(?: an?| your)?(?: custom| free)? (?:quote|pricing|price|estimate)"
    r"|(?:up)?on (?:request|application)"
    r"|(?:tailored|personali[sz]ed|volume(?:-based)?|flexible|annual|bespoke) (?:pricing|rates)|by quote|quote[- ]based"
    r"|(?:book|schedule|request|get) (?:a )?(?:call|meeting|demo)|(?:book|schedule) an? \w+ (?:call|meeting)"
    r"|(?:auf|nach) (?:anfrage|vereinbarung)"
    r"|kontakt(?:ieren?)?"
    r"|angebot (?:anfordern|einholen)|anfragen"
    r"|(?:sur|un) devis|sur demande|contacte[rz]|nous consulter|cont[aá]ct(?:[aeo]|ar|[ae]nos)|a consultar"
    r"|cotiza\w+|hablemos"
    r"|habl(?:a|e|ar) con|sob consulta|fal(?:e|ar) co\w+|entre em contato|contatta\w*|su richiesta|op aanvraag"
    r"|neem contact|свя[жз]\w+|по запросу|orçamento|kontakta|skontaktuj|wycen\w+|teklif|bize ulaşın|liên hệ|hubungi",
    r"問い?合わ?せ|見積|要相談|ご相談|联系|咨询|聯絡|문의",
)
ASK_THE_PRICE = Phrases(r"(?:request|get|ask for)(?: an?| the| your)? (?:quote|pricing|price)")
# A whole line that stands where the price would.
UNPRICED = Phrases(
    r"custom(?:i[sz]ed)?|contact|quote|bespoke|tailored|on[ -]demand|negotiable|poa|tbd|comm?ing soon|individuell"
    r"|sur[ -]mesure|personnalisé|personalizzato|su misura|op maat|personalizado|a medida|sob medida|consultar|consulte"
    r"|custom (?:pricing|price|quote)|let'?s talk|sur devis|auf anfrage|sob consulta",
    r"要相談|要問い?合わ?せ|個別見積も?り?|カスタム|即将\w\w|定制|面议",
)
WORDED_PRICE = Phrases(f"{FREE.spaced}|{UNPRICED.spaced}", f"{FREE.unspaced}|{UNPRICED.unspaced}")
FREE_NAME = Phrases(
    r"free|(?:no|zero)[ -](?:cost|charge)|gratis|grátis|gratuit[eoa]?|kostenlos|kostenfrei|frei|бесплатн\w+"
    r"|bezpłatn\w+|darmo\w*"
    r"|ücretsiz|zdarma|miễn phí|безкоштовн\w+|חינ(?:ם|מי)|مجاني|δωρεάν",
    r"無料|フリー(?!ランス)|免[费費]|무료",
)
FREE_OF_CHARGE = Phrases(
    r"(?:always |forever )?(?:free|kostenlos|gratuit[eoa]?|gr[aá]tis)(?!\W+(?:\d|trial|test|for \d+[ -](?:day|week"
    r"|month|year)|(?:por|pendant"
    r"|durante) \d))"
)
FREE_ANYWHERE = Phrases(r"free forever|forever free|always free|open[ -]source|(?:for|start) free(?! for| trial)")
TRIAL = Phrases(r"trial|days?|weeks?|months?|beta")
OPEN_NAMES = listed("open_source open-source community community_edition oss self-hosted")
DEMO = Phrases(r"d[eé]mo|sales|ventas|vendas|vertrieb")
SELF_SERVE = Phrases(r"buy|purchase|subscribe|download|install|(?:get started|start|sign up)(?: for)? free$")
BASKET = Phrases(r"cart|basket|bag|warenkorb|panier|carrito|carrinho", r"カート")
COMMISSION = Phrases(r"\d[\d.,]* ?% ?(?:\+.*|per \w+|of \w+|transaction|commission|fee)")
METERED = Phrases(r"pay[ -](?:as[ -]you[ -]go|per[ -]use)|payg|usage[ -]based|metered|pago por uso", r"従量")
ACTION = Phrases(
    r"get|start(?= \w)|try|buy|choose|select|sign ?up|subscribe|upgrade|order|purchase|join|register|download|install"
    r"|continue|go|request|book|schedule|apply|learn more|read more|see|view|show|compare|create|deploy now|add to cart"
    r"|(?:\d+[ -]days? )?free(?: \d+[ -]days?)? trial|jetzt|\w+ (?:starten|testen|wählen|kaufen|buchen)"
    r"|loslegen|auswählen"
    r"|commence[rz]|essaye[rz]|choisir|souscrire|démarrer|s'abonner|s'inscrire|acheter|empe?i?e?zar?|comi?enzar?|elegir"
    r"|probar|prueba|comprar|contratar|suscrib\w+|começar|comece|assin(?:ar|e)|escolher|testar|experimente",
    r".*(?:申し?込|始める|はじめる|試す|登録|購入)",
)

# The terms of a price

PER = r"(?:/|\b(?:per|an?|each|every|pro|im|je|par|por|al|ao|cada)\b) ?"
PERIODS: tuple[tuple[Period, Phrases], ...] = (
    ("quarter", Phrases(r"quarter(?:ly)?|qtr|quartal|trimestr\w+", r"四半期")),
    (
        "month",
        Phrases(
            r"months?|monthly|mo|mon|mth|mnth|p[/.]?m|pcm|monat(?:lich)?|mtl|mois|mensuel(?:le)?|m[eê]s"
            r"|mensual(?:es)?|mensa(?:l|is)"
            r"|mese|maand|mnd|мес|месяц|miesi[aą]c|miesięcznie|mies|mc|m[aå]n|måned|md|ay|bulan"
            r"|aylık|bln|tháng|měsíc|měsíčně|mesiac|міс|місяць|månad|mdr|kk|hó|lună|mensile|maandelijks"
            r"|[לב]?חודש|شهر(?:يا|ياً)?|μήνα",
            r"/ ?m\b(?! \w)|(?<![2-9]ヶ)(?<![2-9][か个])(?<!\d)月|월",
        ),
    ),
    (
        "year",
        Phrases(
            r"year(?:ly)?|yr|annum|annual(?:ly)?|p\.a|jahr|jährlich|année|annuel(?:le)?|año|ano|anual(?:es)?|anuais"
            r"|anno|jaar|год|rok|rocznie|år|yıl|yıllık|tahun|thn|năm|ročně|рік|vuosi|év|jaarlijks|[לב]?שנה|سنة|سنوي(?:ا|اً)|έτος",
            r"(?:/ ?|\bpar )(?:an|y)\b|(?<![02-9])年|년|\b연\b|연간",
        ),
    ),
    (
        "once",
        Phrases(
            r"one[ -]?(?:time|off)|once|lifetime|perpetual|single payment|einmal\w*|unique|une (?:seule )?fois"
            r"|una tantum|eenmalig|jednorazow\w+|разов\w+|навсегда|tek seferlik|(?:un solo|una sola) (?:pago|vez)|à vie"
            r"|únic[oa]|vitalício"
            r"|de por vida",
            r"買い?切り?|一次性?|[买買][断斷]|终身|永久(?!免|無)|평생|1회(?= 결제)",
        ),
    ),
)
BY_THE_MONTH = Phrases(r"(?:per|pro|par|por|al) (?:month|monat|mois|m[eê]s)", r"/ ?mo")
PAID_ONCE = Phrases(
    r"pay (?:only )?once|buy once|one[ -]time (?:payment|purchase|price)|lifetime (?:access|licen[sc]e)|einmalzahlung"
    r"|paiement unique|pag(?:o|amento) único",
    r"買い?切り|一次[买買][断斷]",
)
FOR_LIFE = Phrases(r"lifetime|à vie|vitalício|de por vida", r"買い?切り|终身|평생")
# Terms that a price cannot state: days, weeks and runs of months or years.
SPLIT_TERM = r"(?:semi|bi|half|tri)[ -]?(?:annual|year|month)(?:ly)?"
# Periods that are not what a price buys.
OTHER_SPAN = Phrases(
    rf"{SPLIT_TERM}|(?:1|one|a)[ -]year (?:of )?(?:free )?(?:updates|support|upgrades|maintenance|warranty)"
)
ODD_PERIOD = Phrases(
    rf"daily|weekly|{SPLIT_TERM}",
    rf"{PER}(?:day|week|wk|tag|woche|jour|semaine|día|dia|semana|\d+ ?(?:days|weeks|months|years|yrs)"
    r"|24 ?h(?:ours)?)\b",
)
PAID = (
    r"(?:bill(?:ed|ing)|paid|pay(?:ing|able)?|charged|invoiced|factur\w+|pay[ée]\w*|paiement|pag\w+|cobra\w+"
    r"|faturad[oa]"
    r"|abrechnung|zahlung|engagement|fattura\w+|оплат\w+)"
)
PAYING = (
    r"(?:billing|payments?|plan|contract|commitment|subscription|term"
    r"|abrechnung|zahlung|zahlweise|abgerechnet|оплата|подписка)"
)
YEARLY = (
    r"(?:annual\w*|yearly|(?:per|a|each|every|once a|for 1|for one) year|jährlich\w*|annuel\w*|à l'année"
    r"|anual\w*|jaarlijks"
    r"|ежегодн\w+|за год)"
)
MONTHLY = r"(?:monthly|(?:per|each|every) month|monatlich\w*|mensuel\w*|mensu?al\w*|mensil\w+|ежемесячн\w+)"
BILLINGS: tuple[tuple[Billing, Phrases], ...] = (
    (
        "annually",
        Phrases(
            rf"{PAID}:? (?:\w+ )?{YEARLY}|{YEARLY} {PAYING}|jahres(?:abo|vertrag|zahlung|abrechnung)\w*"
            rf"|(?:plano?|abonnement) {YEARLY}|(?:12[ -]months?|(?:1|one)[ -]year) (?:commitment|contract)"
            rf"|{PAID} every 12 months",
            r"年払い?|年間?契約|年付",
        ),
    ),
    (
        "monthly",
        Phrases(
            rf"{PAID}:? (?:\w+ )?{MONTHLY}|{MONTHLY} {PAYING}|month[ -]to[ -]month",
            r"月払い?|月間?契約|月付|(?:月額|毎月)請求(?:されます)?",
        ),
    ),
)
# Billing that is on offer, and is not that of the price beside it.
ON_OFFER = Phrases(
    r"or (?:pay|save|get|switch|choose)|available|switch to"
    r"|(?:monthly or (?:annual|year)|(?:annual|year)(?:ly)? or month)(?:ly)?$"
    r"|save(?: up to)?(?: \d+ ?%)? (?:with|by|when|if|on)"
)
# How a toggle's sides are labelled, and named in attributes.
SIDES: tuple[tuple[Billing, Phrases], ...] = (
    ("annually", Phrases(r"annual(?:ly|y)?|year(?:ly)?|yr|jährlich|jahr|annuel(?:le)?|anual", r"年")),
    ("monthly", Phrases(r"month(?:ly)?|monatlich|monat|mensuel(?:le)?|mensual|mensal", r"月")),
)
SEATS = (
    r"users?|seats?|members?|editors?|agents?|persons?|people|employees?|developers?|devs?|creators?"
    r"|licen[sc]es?|teammates?"
    r"|collaborators?|contributors?|admins?|makers?|hosts?|(?:be)?nutzer\w*|mitarbeiter\w*|lizenz(?:en)?"
    r"|utilisateurs?|membres?"
    r"|postes?|usu[aá]rios?|miembros?|membros?|personas?|pessoas?|assentos?|asientos?|sièges?|plätze|platz"
    r"|utent[ei]|gebruikers?|użytkownik\w*|пользовател\w+|användare|kullanıcı"
)
SEAT = Phrases(SEATS, r"ユーザー?|[人名席]|アカウント")
PER_SEAT = Phrases(
    r"per-(?:user|seat)|(?:user|seat|agent|member|editor)(?= ?/)",
    rf"{PER}(?:[a-z]+ )?(?:{SEATS})\b|/ ?1?(?:ユーザ|[人名席]|id)|(?:ユーザー?|[人名])あたり",
)
# What a flat price may be charged for, besides seats.
HOLDING = Phrases(
    r"sites?|websites?|workspaces?|teams?|organi[sz]ations?|org|compan(?:y|ies)|accounts?|projects?|locations?|stores?"
    r"|domains?|devices?|servers?|apps?|channels?|instances?|nodes?|computers?|macs?|events?(?= pass)|forever|life"
)
METER = Phrases(
    r"[kmgt]i?b|gigabytes?|hours?|hr|h|minutes?|min|seconds?|sec|requests?|calls?|tokens?|credits?"
    r"|transactions?|messages?"
    r"|emails?|sms|events?|maus?|v?cpus?|million|thousand|stunde|heure|hora|minuto"
)
# Small words that go with a price and say nothing else.
FILLER = Phrases(
    r"в|за|при|und|et|y|e|renews|za|per|an?|each|every|for|the|of|or|and|at|if|when|with|only|just|from"
    r"|start(?:s|ing)?|as|low|now|price|total"
    r"|(?:flat|base|plus|pro|solo)(?= \w)|rate|fee"
    r"|ex|excl?|excluding|inc|incl|including|vat|tax(?:es)?|gst|usd|eur|gbp|cad|aud|nzd|sgd|hkd|mxn|chf|billed|paid"
    r"|payment|pay|forever"
    r"|im|je|ab|nur|bei|zzgl|inkl|mwst|ust|netto|par|à|partir|de|dès|ht|ttc|tva|ou|por|al|ao|o|desde|iva|apenas",
    r"税[込抜別]み?|[額間]|あたり|から|費用|料金",
)
OPENS_WITH_TERM = Phrases(
    r"(?:pay |paid |billed )?(?:once|one[ -]time)|lifetime (?:access|licen[sc]e|deal)"
    r"|(?:per|an?|pro|par|por|al) (?:month|year|monat|jahr|mois|mes|mês)"
)
TERMS = Phrases(
    "|".join(table.spaced for table in (*dict(BILLINGS).values(), *dict(PERIODS).values(), SEAT, FILLER)),
    "|".join(table.unspaced for table in (*dict(BILLINGS).values(), *dict(PERIODS).values(), SEAT, FILLER)),
)
DOLLAR_NAMES = {
    "Canadian": "CAD",
    "Australian": "AUD",
    "New Zealand": "NZD",
    "NZ": "NZD",
    "AU": "AUD",
    "Singapore": "SGD",
    "mexicanos": "MXN",
}
OTHER_DOLLAR = re.compile(
    rf"\b(?:in|en|are) (?:pesos |\$ ?)?(CAD|AUD|NZD|SGD|HKD|TWD|MXN|ARS|CLP|COP|{'|'.join(DOLLAR_NAMES)})\b"
)
# What `kr`, `¥` and `R` mean on a page in each language.
LANGUAGE_CURRENCIES = {"sv": "SEK", "da": "DKK", "no": "NOK", "nb": "NOK", "is": "ISK", "zh": "CNY", "zh-tw": "TWD"}
LANGUAGE_CURRENCIES |= dict.fromkeys(("en-za", "af"), "ZAR")
SIMPLIFIED_CHINESE = re.compile("[价费购业务]")
ALL_PRICES = Phrases(r"prices|preise|prix|tarifs|precios|preços|pricing is|all (?:pricing|amounts|fees)")
FROM = Phrases(r"from|start(?:s|ing)?(?: at)?|as low as|ab|[àa] partir de|dès|desde", r"から|[~〜]")
# Words just before, and just after, money that is no plan's price.
ASIDE_BEFORE = Phrases(
    r"sav(?:e|es|ed|ings?)|extra|additional|add|add-ons?|overages?|worth|valued?|includ(?:es|ed|ing)|up to"
    r"|under|over|above"
    r"|approx\w*|guests?|viewers?|than|set-?up|onboarding|implementation|credits?|spend\w*|making|earning|managing"
    r"|revenue|budget|discount"
    r"|spar\w+|zusätzlich\w*|weitere\w*|einrichtung\w*"
    r"|économi\w+|supplémentaires?|ahorr\w+|economi[zs]\w+|adicional\w*",
    r"初期|追加|割引",
)
ASIDE_AFTER = Phrases(
    r"off|sav(?:ed|ings?)|discount|value|worth|(?:in|of) \w+|(?:\w+ ){0,2}credits?|set-?up|onboarding|implementation"
    r"|less|cheaper|more|(?:due )?today|revenue|arr|mrr|mtr|raised|gespart|sparen|rabatt|guthaben|einrichtung\w*"
    r"|d'économies?"
    r"|de (?:descuento|desconto|ahorro)",
    r"お得|割引|分",
)
SETUP = Phrases(r"set-?up|onboarding|einrichtung\w*", r"初期\w*")
ASIDE_NOUN = Phrases(r"value|savings?|set-?up|onboarding|implementation|activation|einrichtung\w*|alta")
GIFT = Phrases(r"save|free|off|get|switch|gratis|sparen")
EXTRA = Phrases(r"extra|additional|add-on|zusätzlich\w*|weitere\w*|supplémentaires?|adicional\w*", r"追加")
INTRO = Phrases(
    r"(?:first|1st) (?:\w+ )?(?:months?|year)|for \d+ (?:months|days|weeks)|intro(?:ductory)?"
    r"|ersten? (?:\w+ )?(?:monate?|jahr)"
    r"|premi[eè]re?s? (?:mois|année)|primer[oa]?s? (?:\w+ )?(?:mes|meses|año)|primeiros? (?:\w+ )?(?:mês|meses|ano)",
    r"初月|初年度",
)
REGULAR = Phrases(r"was|normally|regular(?:ly)?|usually|instead of|renews? at|statt|au lieu de|antes", r"通常|原[价價]")
# What may lead up to the same price on other terms.
RESTATING = Phrases(
    r"equivalent|equals?|to|that'?s|works out|about|around|effective(?:ly)?|is|in|on|you|one|upfront|up front|x"
    r"|oder|entspricht"
    r"|soit|équivalent|equivale\w*|no|em|ou|или|約",
    r"または|換算|或|约",
)
MEANT_FOR = Phrases(r"for (?:updates|support|maintenance|students|non-?profits|education|guests|viewers)")
THEN = Phrases(r"then|thereafter|afterwards?|after (?:the |your )?trial|danach|puis|luego|después|depois")
SALE = Phrases(r"off|sale|offer|promo\w*|deal|launch|limited|discount|rabatt|aktion|oferta|offre", r"キャンペーン")

# Features and limits

INHERITS = Phrases(r"everything|all|every|plus|features|alle?s?|tout\w*|tod[oa]s?|tudo", r"全機能|すべて|全て")
# All the words that "Everything in Pro, plus" may be made of, besides the name.
INHERITING = Phrases(
    r"everything|all|every|the|from|plans?|tier|version|edition|package|features?|benefits|includ\w+|get|you"
    r"|plus|and|with"
    r"|more|also|that|has|offers?|following|alles?|aus|von|vom|des|dem|funktionen|tarifs?|pakets?|und|sowie|zusätzlich"
    r"|tout\w*|les|fonctionnalités|qui|est|dans|inclus|offre|tod[oa]s?|del|las|los|funciones|incluido|más|además|que"
    r"|tudo|plano|recursos|mais",
    r"プラン|の|全機能|すべて|全て|機能|に加えて?|を含む",
)
LIST_HEADING = Phrases(
    r"(?:(?:key|top|main|core|all|standout|plan) )?(?:features|benefits|highlights)(?: include[sd]?)?|(?:.* )?includes"
    r"|what(?:'s| is) (?:included|inside)|what you(?:'ll)? get|funktionen|fonctionnalités|características"
    r"|incluye|inclui"
)
SMALL_PRINT = Phrases(
    r"no (?:credit )?card|cancel any ?time|money[- ]back|keine kreditkarte|sans carte|sin tarjeta|sem cartão"
)
NO_FEATURE = Phrases(
    f"{BADGE.spaced}|{LIST_HEADING.spaced}|(?:{SMALL_PRINT.spaced}).*|or|oder|ou|or (?:buy|purchase).*", BADGE.unspaced
)
YES = listed(
    "✓ ✔ ✅ ☑ √ ● • yes included available true check checkmark done ja oui inclus sí si sim incluido incluído "
    "○ ◯ 〇 ◎ あり"
)
NO = listed(
    "✗ ✘ ✕ ✖ × x ❌ 🚫 - – — − no none n/a false not_included not_available unavailable excluded close nein "
    "non não なし"
)
UNLIMITED = Phrases(
    r"unlimited|limitless|uncapped|unmetered|infinite|no(?= (?:\w+ ){0,2}limits?\b)|unbegrenzt\w*|unlimitiert\w*"
    r"|illimitée?s?|illimitat[aeio]|onbeperkt\w*|неограниченн\w+|безлимит\w*|ilimitad[oa]s?|sin límites?|sem limites?"
    r"|sınırsız|nielimitowan\w+|nieograniczon\w+|bez limitu|neomezen\w+|obegränsa\w+|без (?:ограничений|лимита)"
    r"|không giới hạn",
    r"∞|無制限|[无無]限|不限|무제한",
)
UNITS = {
    spelling: unit
    for unit, spellings in {
        "KB": "kb ko",
        "MB": "mb mo mib megabytes мб",
        "GB": "gb go gib gigabytes гб",
        "TB": "tb tib terabytes",
        "PB": "pb",
        "Mbps": "mbps",
        "Gbps": "gbps",
        "second": "second seconds sec secs sekunden secondes segundos 秒",
        "minute": "minute minutes min mins minuten minuto minutos 分",
        "hour": "hour hours hr hrs h stunde stunden heure heures hora horas 時間",
        "day": "day days tag tage tagen jour jours día días dia dias 日 日間",
        "week": "week weeks woche wochen semaine semaines semana semanas 週間",
        "month": "month months monat monate monaten mois mes meses mês ヶ月 か月",
        "year": "year years yr jahr jahre jahren an ans año años ano anos 年 年間",
    }.items()
    for spelling in spellings.split()
}
MULTIPLES = {
    "k": 10**3,
    "thousand": 10**3,
    "mil": 10**3,
    "lakh": 10**5,
    "万": 10**4,
    "b": 10**9,
    "billion": 10**9,
} | dict.fromkeys(listed("m mm million millions mio millionen millones millón milhões milhão"), 10**6)
NUMERALS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "ten": 10, "twenty": 20}
# Words around a quantity that are no part of what is counted.
QUALIFIER = Phrases(
    r"up ?to|max(?:imum)?|first|includ(?:es?|ed|ing)|limit(?:ed|s)?|for|of|to|with|the|an?|only|bis(?: zu)?"
    r"|maximal|inklusive"
    r"|jusqu'à|limité à|inclus|hasta|até|de|máximo|incluid[oa]s?",
    r"最大|まで",
)
# A number after one of these names something: SOC 2, ISO 27001, Level 1.
NUMBERED = listed(
    "apache soc iso type level tier layer version v gpt oauth saml http tls php windows office microsoft top phase"
)
AT_LEAST = Phrases(r"min(?:imum|destens)?|at least|mínimo|au moins|start(?:s|ing) (?:at|from|with)", r"最低")
PRICE_LABEL = Phrases(
    r"(?:plan )?(?:prices?|pricing|costs?)|subscription|licen[sc]e(?: fee)?$|preise?|kosten|grundgebühr|prix|tarif"
    r"|precio|preço|valor"
    r"|mensalidade",
    r"(?:基本|利用)?(?:料金|費用|価格)",
)
ABSENT = Phrases(
    r"not (?:included|available|supported)|nicht (?:enthalten|verfügbar)|non inclus|no incluido|não incluído"
)
