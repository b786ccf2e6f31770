"""The words by which shops mark things, for readers in their language and for style sheets in class names."""

import re


def _any(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.I)


def _words(*alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(alternatives)})(?!\w)", re.I)


# Class names and ids, as `layout.names` spells them.
ELSEWHERE = _any(
    r"related|recommend|similar|up ?sell|cross ?sell|also (?:bought|like|viewed)|recently|bought together|sponsored",
    r"carousel|mini ?(?:cart|basket|bag)|(?:cart|basket) (?:drawer|dropdown|popup|total)|header (?:cart|basket)",
    r"\b(?:mega ?menu|nav ?bar|navigation|breadcrumbs?|cookies?|consent|newsletter|announcement)\b",
    r"\b(?:site|page|global) footer|^\s*footer\b|\bproduct (?:card|tile|teaser|miniature)\b|\baccessor(?:y|ies)\b",
)
ASIDE = _any(r"side ?(?:bar|panel)|\b(?:modal|popup|popover|tooltip|dialog|drawer)\b")
CHOICE = _any(r"swatch|\b(?:size|colou?r|variant|variation|option)s? (?:list|item|select|pick|button|value|choose)")
NOT_THE_HEADING = _any(r"breadcrumb|sticky|modal|popup|\blogo\b|mini ?cart|related|recommend")
FORMER_PRICE = _any(
    r"strike|line through|crossed|\b(?:old|was|before|previous|original|list|retail|compare(?: at)?) ?price",
    r"price +(?:old|was|before|previous|original|compare|standard)\b|\b(?:rrp|msrp|uvp|was|old|barre|tachado)\b",
)
CENTS = _any(r"cents?\b|decimal|fraction|penny|pence|\bsup")
GRID = _any(r"col|row|container|section|grid|wrap")
PRICE = _any(r"pri[cjs]e?|preis|prix|pre[czç]+[io]|\bpret|\bcen[ay]|fiyat|hinta|\b(?:prc|amount|cost|money|sales?)\b")
CURRENT_PRICE = _any(r"current|final|special|\bsales?\b|\bour|\bnow\b|actual|\bmain\b|buy ?box|\bnew\b|product price")
OTHER_PRICE = _any(
    r"shipping|deliver|postage|saving|\bsave\b|per unit|\bppu\b|unit price|price unit|base ?price unit|instal+ment",
    r"monthly|financ|leasing|subscri|coupon|voucher|warrant|insur|\btier|loyalty|member|deposit|convert|approx",
)
STOCK = _any(r"stock|availab|inventory|sold ?out|disponib|verf[uü]gbar|lieferbar")
HIDING_CLASS = re.compile(r"(?:^|\s)(?:(?!visually|overflow)[a-z]+-)?(?:hidden|hide|d-none|invisible)(?:\s|$)")
SHOWING_CLASS = re.compile(r"\bd-(?:sm|md|lg|xl)-(?!none)|\b(?:sm|md|lg|xl):(?:block|flex|grid|inline)")
HIDING_STYLE = _any(r"display\s*:\s*none|visibility\s*:\s*hidden")

OTHER_PRODUCTS = _words(
    r"(?:you|u) (?:may|might) (?:also )?(?:like|be interested|need)|(?:customers|people|others) (?:who|also)",
    r"(?:related|similar|recommended|sponsored|popular|featured|other|more) (?:products|items)|recently viewed",
    r"frequently bought|goes well with|complete the look|best ?sellers|ähnliche (?:produkte|artikel)",
    r"kunden kauften|könnte (?:dir|ihnen|sie) auch|produits (?:similaires|associés)|vous aimerez",
    r"produ[ck]?tos (?:relacionados|similares)|también te puede|prodotti (?:correlati|simili)|gerelateerde producten",
    r"podobne produkty|похожие товары|関連商品",
)
BUY = _words(
    r"add to (?:my |shopping )?(?:cart|basket|bag|trolley|order)|buy(?: it)? now|^buy$|place bid|pre-?order now",
    r"in den (?:warenkorb|einkaufswagen)|(?:jetzt |^)kaufen|ajouter au panier|j'achète|^acheter|^comprar?",
    r"(?:añadir|agregar) al? (?:la )?(?:carrito|carro|cesta|bolsa)|adicionar (?:ao|à) (?:carrinho|cesto|sacola)",
    r"aggiungi al carrello|^acquista|in (?:de |het )?winkel(?:wagen|mand)(?:je)?|do koszyka|do košíku|do košíka",
    r"lägg i (?:varu|kund)\w+|læg i kurv|legg i handle\w+|lisää ostoskoriin|adaug[aă] [iî]n co[sșş]|kosárba",
    r"v košarico|u košaricu|sepete ekle|в корзину|^купить|^купити|в кошик|στο καλάθι|カートに入れる|加入购物车",
    r"장바구니 담기",
)

# Stock. First match wins, so that "not in stock" is never taken for "in stock".
SOLD_OUT = _words(
    r"out[ -]of[ -]stock|sold[ -]?out|no longer (?:available|in stock|sold)",
    r"(?:currently|temporarily) (?:un|not )available",
    r"not in stock|^(?:un|not )available\W*$|(?:item|product) is (?:un|not )available|^discontinued|been discontinued",
    r"ausverkauft|vergriffen|nicht (?:mehr )?(?:auf lager|lieferbar|vorrätig)",
    r"(?:^|derzeit |zurzeit |momentan |aktuell |leider |artikel (?:ist )?)nicht (?:mehr )?verfügbar|rupture de stock",
    r"en rupture|épuisée?|(?:^|actuellement |produit |article |temporairement )indisponible|n'est plus disponible",
    r"agotad[oa]|sin (?:stock|existencias)|fuera de stock|(?:^|producto |actualmente )no disponible",
    r"esgotado|sem estoque",
    r"(?:^|produto )indisponível|esaurito|(?:^|attualmente |prodotto |al momento )non disponibile|uitverkocht",
    r"niet (?:meer )?(?:op voorraad|leverbaar)|niedostępny|wyprzedan\w+|brak w magazynie|vyprodáno",
    r"vypredané|není skladem",
    r"nie je skladom|slut i lager|slutsåld|udsolgt|utsolgt|ikke på lager|loppuunmyyty|stoc epuizat|^indisponibil",
    r"elfogyott|nincs (?:készleten|raktáron)|ni na zalogi|tükendi|stokta yok|нет в наличии|нет в продаже",
    r"немає в наявності",
    r"εξαντλήθηκε|在庫切れ\w*|売り切れ\w*|在庫なし|缺货|售罄|품절",
)
PREORDER = _words(r"pre-?order|vorbestell\w+|précommande[rz]?|preventa|pré-venda|preordin[ae]|przedsprzedaż|предзаказ")
BACKORDER = _words(r"back-?order(?:ed)?|on back order|lieferrückstand|en réapprovisionnement|под заказ")
IN_STOCK = _words(
    r"(?<!back )in[ -]stock|only \d+ left|available (?:online|to ship)|^(?:\d+ )?available\W*$|auf lager",
    r"(?:sofort |^)(?:lieferbar|verfügbar)|vorrätig",
    r"en stock|^disponib(?:le|ile)\W*$|disponibilità immediata|em (?:stock|estoque)|hay existencias|op voorraad",
    r"^dostępny|w magazynie|sklad[eo]m|i lager|på lager|varastossa|[iî]n stoc|raktáron|készleten|na zalogi|stokta",
    r"в наличии|в наявності|在庫あり|有货",
)
NOT_A_STATEMENT = _words(
    r"if|when|once|in case|may|wenn|falls|sobald|si|lorsque|quando|cuando|hide|exclude|sizes?",
    r"stores?|pick ?up|collection|filialen?|magasins?|tiendas?",  # a branch's stock is not the web shop's
)

# What stands just before or after an amount that is not the price.
PRICE_LABEL = _any(r"\s*(?:(?:our |sale )?price|preis|prix|precio|prezzo|preço|prijs|pris|cena|цена)\W*$")
FORMER = _any(
    r"\b(?:was|rrp|msrp|srp|uvp|pvpr?|list(?: price)?|(?:regular|original|old|retail|previous) price|originally|reg",
    r"compare at|statt|vorher|bisher|avant|au lieu de|prix conseillé|antes|anziché|prezzo di listino|adviesprijs)\W*$",
)
OTHER_BEFORE = _any(
    r"(?:\b(?:sav(?:e|ings?)(?: up to)?|discount|over|above|under|spend|orders? of|worth|extra|get an?|up to|approx\w*",
    r"(?:shipping|delivery|postage|versand|livraison|envío|spedizione|frete)(?: costs?| fee| from|kosten)?|deposit",
    r"(?:payments|instal+ments) of|as low as|sparen(?: sie)?|ersparnis|économi\w+|ahorr\w+|risparmi\w*",
    r"(?:gratuit|offert|kostenlos|frei|gratis)\w* (?:dès|ab|desde|vanaf)|fois",
    r"subtotal|cashback|coupon|gift card|unit price|grundpreis|скидка|экономия)|\d ?[x×](?: de| of)?|\+)[\s:.~]*$",
)
OTHER_AFTER = _any(
    r"\s*(?:(?:/|per\b|pro\b|par\b|por\b|al\b|a\b|je\b)\s*[\d.,]*\s*(?:mo|mth|month|monat|mois|mes|mese",
    r"mês|week|wk|мес",
    r"k?g|kilo\w*|[mc]?l|lit(?:er|re|ro)|(?:fl\.? )?oz|ounce|lb|count|wash|sheet)\b|(?:off|discount|cashback|credit",
    r"shipping|delivery|postage|versand\w*|livraison|rabatt|sparen|gespart|monthly|mtl|monatlich|gift|voucher|coupon",
    r"de (?:réduction|remise|descuento|desconto|envío)|di (?:sconto|spedizione)|or more|and (?:up|over)|в месяц)\b)",
)
# European shops must show the lowest price of the last 30 days beside a reduced one.
PAST_PRICE = _any(
    r"(?:lowest|average) (?:recent )?price (?:in|of|over)|30[ -](?:days?|tage)[ -](?:low|best)|laagste prijs",
    r"niedrigste\w* (?:gesamt)?preis|prix le plus bas|precio más bajo|prezzo più basso|najniższa cena",
    r"(?:минимальная|средняя) цена",
)
WITHOUT_TAX = _any(
    r"\b(?:ex(?:cl?\w*)?|without|before)\.? (?:vat|tax|gst|btw|mwst)|\b(?:zzgl\.? (?:\d+ ?% )?(?:mwst|ust)|netto|HT)\b",
    r"\b(?:bez (?:dph|vat)|brez ddv|(?:sin|sem) iva|iva esclusa|f[aă]r[aă] tva)\b",
)
# Signs of shops that `find_money` does not know, as they stand beside a bare number.
LOCAL_SIGNS = {
    "тг": "KZT", "₸": "KZT", "лв": "BGN", "lei": "RON", "kn": "HRK", "din": "RSD", "rsd": "RSD", "дин": "RSD",
    "byn": "BYN", "р": None, "r": "ZAR", "ksh": "KES", "dh": "MAD", "đ": "VND", "₾": "GEL", "₼": "AZN", "৳": "BDT",
    "б.р": "BYN", "ر.س": "SAR", "د.إ": "AED", "ج.م": "EGP", "ر.ق": "QAR",
}  # fmt: skip

# What `$`, `kr` or `¥` means on a page in this language.
HOME_CURRENCY = {
    "en-ca": "CAD", "fr-ca": "CAD", "en-au": "AUD", "en-nz": "NZD", "en-sg": "SGD", "es-mx": "MXN", "es-ar": "ARS",
    "es-cl": "CLP", "es-co": "COP", "es-uy": "UYU", "zh-tw": "TWD", "zh-hk": "HKD", "zh": "CNY", "sv": "SEK",
    "da": "DKK", "nb": "NOK", "no": "NOK", "is": "ISK",
}  # fmt: skip

SHIPPING = r"(?:shipping|delivery|postage|versand(?:kosten)?|livraison|envío|spedizione|frete|verzending|verzendkosten)"
FREE = r"(?:free|kostenlos\w*|gratuite?|gratuit[ao]|gr[aá]tis)"
FREE_SHIPPING = _any(rf"^\W*(?:{FREE} (?:standard )?{SHIPPING}|{SHIPPING}:? {FREE}|versandkostenfrei)\W*$")
PAID_SHIPPING = _any(rf"^\W*(?:{SHIPPING}(?: costs?| fee)?:? ?§|§ (?:for |de |di )?{SHIPPING})\W*$")  # § is the amount

# Labels. A code follows on the same line or the next.
_NUMBER = r"(?:code|number|num|no|nr|id|ref(?:erence)?|#)"
SKU_LABEL = _any(
    rf"(?<!\w)(?:sku(?: {_NUMBER})?|asin",
    rf"(?:product|item|article|art|stock|catalog(?:ue)?|cat|web|style|ad|listing|post(?:ing)?)\.? ?{_NUMBER}",
    r"art(?:ikel)?\.?[ -]?(?:nummer|nr|code)|(?:bestell|produkt|vare|anzeigen)[ -]?(?:nummer|nr|id)",
    r"productcode|tuotenumero",
    r"r[eé]f(?:[eé]rence|er[eê]ncia)?\.? (?:du |de l'|del |do |de )?(?:produit|article|producto|produto)",
    r"ugs|code (?:produit|article)",
    r"(?:num[eé]ro|n[°º]) d(?:e l)?['’](?:article|objet|annonce)|n[uú]mero de(?:l)? art[ií]culo",
    r"numero (?:oggetto|articolo)",
    r"(?:c[oó]d(?:igo|ice)?\.?|id) (?:del? |do |du )?(?:produit|produ[ck]?to|prodotto|produs|art[ií]culo",
    r"articolo|artigo)|objectnummer",
    r"k[oó]d (?:produktu|towaru|zboží|tovaru)|(?:nr|numer) katalogowy|katalogové číslo|cikkszám",
    r"šifra(?: artikla| izdelka)?",
    r"(?:ürün|stok) kodu|артикул|код (?:товара|товару|продукта)|κωδικός(?: προϊόντος)?|商品(?:番号|コード|编号)|品番",
    r"상품코드)(?![^\W\d])",
)
CODE_LABEL = _any(
    r"(?<!\w)(?:r[eé]f(?:[eé]rence|er[eê]ncia|erenz)?|riferimento|code?|c[oó]digo|codice|k[oó]d|код|арт",
    r"id|item|style|anzeige",
    r"indeks|symbol)(?![^\W\d])",
)
OTHER_PARTY = _any(r"(?:manufacturer|supplier|vendor|mfr|mfg|hersteller|original)\S*\W*$")
MPN_LABEL = _words(
    r"mpn|(?:manufacturer|mfr\.?) part (?:number|no)|model (?:number|no)|hersteller-?(?:artikel)?(?:nummer|nr)"
)
GTIN_LABEL = _words(r"(?:gtin|ean|upc|isbn)(?:-?1[0-4](?!\d))?(?:[ -]code)?|barcode|código de barras|штрих-?код")
BRAND_LABEL = _any(r"^(?:brand|marke|marque|marca|merk|marka|značka|бренд)(?=\s*(?::|$))")
SELLER_LABEL = _any(r"\b(?:sold by|verkauf(?:t)? (?:durch|von)|vendu par|vendido por|venduto da)\b|^seller(?=\s*:)")
SELLER_END = _any(
    r"\s(?:and|und|et|y|e) (?:fulfil|ship|dispatch|deliver|versand|expédi|envi|spedit|gestion|entreg)|\s[|(·]"
)
ID_FIELD = _any(
    r"(?:.*[ _-])?sku|products?[ _-]?(?:id|code)|id[ _-]product|item[ _-]?(?:id|number)|pid|add-to-cart|product"
)
