"""The words by which shops mark things, in many languages.

The patterns match text that has been through `lower`, which is several times faster than ignoring case.
"""

import re

LETTER = "[0-9a-zà-öø-ԯ]"  # of the scripts that put spaces between words and add no prefixes


def lower(text: str) -> str:
    """Return lower-case text of the same length, so that offsets hold for both."""
    return text.replace("İ", "i").lower()


def any_of(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives))


def _words(*alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!{LETTER})(?:{'|'.join(alternatives)})(?!{LETTER})")


def _label(*alternatives: str) -> re.Pattern[str]:
    """Return words that digits may follow at once, as in `Art.Nr4711`."""
    return re.compile(rf"(?<!\w)(?:{'|'.join(alternatives)})(?![^\W\d])")


# Other products, and pages that are not about one product.
OTHER_PRODUCTS = _words(
    r"(?:you|u) (?:may|might) (?:also )?(?:like|be interested|need)|(?:customers|people|others) (?:who|also)",
    r"(?:related|similar|recommended|sponsored|popular|featured|other|more) (?:products|items)|recently viewed",
    r"frequently bought|goes well with|complete the look|best ?sellers|(?:ähnliche|verwandte) (?:produkte|artikel)",
    r"kunden kauften|könnte (?:dir|ihnen|sie) auch|zuletzt angesehen|produits (?:similaires|associés|apparentés)",
    r"vous aimerez|produ[ck]?tos (?:relacionados|similares)|también te (?:puede|podría)|quem (?:viu|comprou)",
    r"prodotti (?:correlati|simili)|potrebbe(?:ro)? (?:anche )?interessar\w+|(?:gerelateerde|vergelijkbare) producten",
    r"podobne produkty|produkty (?:powiązane|podobne)|(?:podobné|související) (?:produkty|zboží)|produse similare",
    r"(?:relaterade|liknande|relaterede) produkter|(?:hasonló|kapcsolódó) termékek|benzer ürünler|похожие товары",
    r"с этим товаром|схожі товари|σχετικά προϊόντα|関連商品|おすすめ商品|관련 ?상품|sản phẩm liên quan",
)
LISTING = _words(
    r"^(?:sort|order|filter)(?:ed)? by|^(?:showing (?:all )?)?(?:\d+ ?[–-] ?\d+ of )?\d+ (?:products|results)",
    r"^sortier(?:en|ung)|^trier par|^ordenar por|^ordina per|^sorte(?:er|ren) op|^sortuj|^řadit|^сортиров\w+|^並び替え",
    r"^the highest price|^showing the single result",
)
NOT_A_PRODUCT = any_of(  # a whole part of a title or of an address
    r"(?:\w+ )?pricing(?: plans)?|(?:(?:compare|our|personal|business) )?plans(?: (?:and|&) pric(?:es|ing))?|prices",
    r"preise|tarifs|precios|preços|prezzi|prijzen|тарифы|料金",
    r"(?:(?:your|my|shopping) )+(?:cart|basket)|cart|basket|checkout|warenkorb|panier",
    r"delivery|shipping|returns|versand(?:kosten)?|livraison|(?:search results|suchergebnisse)\b.*",
)

_CART = r"(?:cart|basket|bag|trolley|order)"
BUY = _words(
    rf"add (?:item )?to (?:my |your |the )?(?:shopping )?{_CART}|buy(?: it)? now|^buy$|place bid|pre-?order now",
    r"in den (?:warenkorb|einkaufswagen)|zum warenkorb hinzufügen|(?:jetzt |^)kaufen",
    r"(?:ajouter|j'ajoute) (?:au|à mon|à votre) panier|j'achète|^acheter|^comprar?",
    r"(?:añadir|agregar) al? (?:la |mi )?(?:carrito|carro|cesta|bolsa)|adicionar (?:ao|à) (?:carrinho|cesto|sacola)",
    r"aggiungi al carrello|^acquista|(?:in|aan) (?:de |het |mijn )?winkel(?:wagen|mand)(?:je)?|do koszyka|kup teraz",
    r"do košík[ua]|^koupit|^kúpiť|lägg (?:till )?i (?:varu|kund)\w+|^köp$|^køb$|^kjøp$",
    r"læg i kurv(?:en)?|tilføj til kurv",
    r"legg i handle\w+|lisää (?:ostos)?koriin|adaug[aă] [iî]n co[sșş]|kosárba|v košarico|u košaricu|u korpu",
    r"į krepšelį|pievienot grozam|lisa (?:ostu)?korvi|sepete ekle|в корзину|^купи(?:ть|ти)?|в кошик|до кошика",
    r"в количката|στο καλ[άα]θι|カートに(?:入れる|追加)|かごに(?:入れる|追加)|加入购物车|加入購物車|立即购买",
    r"장바구니 담기|구매하기|thêm vào giỏ|mua ngay|(?:ke|masukkan|\+) keranjang|beli (?:sekarang|langsung)|ใส่ตะกร้า",
    r"[أا]ضف (?:إلى |الى |ل)ا?لسلة|افزودن به سبد|הוס(?:ף|פה) לסל",
)
PICKER = _words(
    r"^(?:(?:select|choose) (?:an? |your )?)?(?:size|colou?r|größe|farbe|taille|couleur|talla|taglia|maat|размер)"
)

# Stock. First match wins, so that "not in stock" is never taken for "in stock".
SOLD_OUT = _words(
    r"out[ -]of[ -]stock|sold[ -]?out|no longer (?:available|in stock|sold)|^(?:0|no|none) (?:\w+ )?(?:in )?stock",
    r"(?:currently|temporarily) (?:un|not )available|in stock ?[:?] ?(?:no|0)$",
    r"not in stock|^(?:un|not )available\W*$|(?:item|product) is (?:un|not )available|^discontinued|been discontinued",
    r"ausverkauft|vergriffen|nicht (?:mehr )?(?:auf lager|lieferbar|vorrätig|zur verfügung)",
    r"(?:^|derzeit |zurzeit |momentan |aktuell |leider |artikel (?:ist )?)nicht (?:mehr )?verfügbar|rupture de stock",
    r"en rupture|épuisée?|(?:^|actuellement |produit |article |temporairement )indisponible",
    r"n['’]est plus (?:disponible|en stock)|agotad[oa]|sin (?:stock|existencias)|fuera de stock",
    r"(?:^|producto |actualmente )no (?:está )?disponible|esgotado|(?:sem|fora de) (?:estoque|stock)",
    r"(?:^|produto )indisponível|esaurito|(?:^|attualmente |prodotto |al momento )non (?:è )?disponibile|uitverkocht",
    r"niet (?:meer )?(?:op voorraad|leverbaar)|niedostępny|wyprzedan\w+|brak (?:w magazynie|towaru|na stanie)",
    r"vyprodáno|vypredané|není skladem|nie je skladom|^nedostupn[éý]|(?:slut|ej|inte) i lager|slutsåld|udsolgt",
    r"utsolgt|ikke på lager|loppuunmyyty|ei varastossa|stoc epuizat|^indisponibil|elfogyott|rasprodano|išparduota",
    r"nincs (?:készleten|raktáron)|ni na zalogi|nema na (?:stanju|zalihi)|tükendi|stokta yok",
    r"нет (?:в наличии|в продаже|на складе)|снят с продажи|закончился|закінчився|немає в наявності|изчерпан",
    r"няма наличност|εξαντλήθηκε|εξαντλημένο|μη διαθέσιμο|在庫切れ|売り切れ|在庫なし|缺货|缺貨|售罄|售完|품절",
    r"hết hàng|stok habis|สินค้าหมด|نفدت الكمية|غير متوفر|ناموجود|אזל (?:מה|ה)?מלאי",
)
PREORDER = _words(r"pre-?order|vorbestell\w+|précommande[rz]?|preventa|pré-venda|preordin[ae]|przedsprzedaż|предзаказ")
BACKORDER = _words(r"back-?order(?:ed)?|on back order|lieferrückstand|en réapprovisionnement|под заказ")
IN_STOCK = _words(
    r"(?<!back )in[ -]stock|only \d+ left|available (?:online|to ship)|^(?:\d+ )?available\W*$|auf lager",
    r"(?:sofort |^)(?:lieferbar|verfügbar|versandfertig)|vorrätig|en stock|^disponib(?:le|ile)\W*$",
    r"disponibilità immediata|em (?:stock|estoque)|hay existencias|op voorraad|^dostępny|w magazynie|sklad[eo]m",
    r"i lager|på lager|varastossa|[iî]n stoc|raktáron|készleten|na zalogi|na stanju|stokta|в наличии|в наявності",
    r"в наличност|άμεσα διαθέσιμο|在庫あり|有货|còn hàng|במלאי",
)
RESTOCK_ALERT = _words(
    r"^(?:notify|e-?mail|alert) me (?:when|if|once) (?:\S+ ){0,3}(?:available|in stock)|^avise-me quando chegar",
    r"^prévenez-moi lorsque|^avísame cuando|^powiadom (?:mnie )?o dostępności|^(?:сообщить|уведомить) о поступлении",
)
STOCK_LABEL = re.compile(
    r"^(?:availability|(?:stock )?status|stock|verfügbarkeit|disponibili(?:té|dad|dade|tà|tate)|beschikbaarheid"
    r"|dostępność|dostupnost|наличие) ?: ?"
)
NOT_A_STATEMENT = _words(
    r"if|when|once|in case|may|until|wenn|falls|sobald|si|lorsque|quando|cuando|если|hide|exclude|sizes?|variant",
    r"was|were|almost|nearly|fast ausverkauft|presque|bientôt|casi|quas[ie]|bijna",
    r"stores?|pick ?up|collection|filialen?|magasins?|tiendas?",  # a branch's stock is not the web shop's
)

# What stands just before or after an amount, and says what it is.
PRICE_LABEL = any_of(
    r"\s*(?:[^\W\d]+ ){0,2}(?:price|\w*preis|prix|precio|prezzo|preço|prijs|pris|cena|hinta|pre[țt]|fiyatı?|ár|цена",
    r"ціна|τιμή|giá|harga|(?:販売)?価格|价格|판매가|now|bid)(?: [^\W\d]+){0,2}\W*$",
)
FORMER = any_of(
    r"(?:\b(?:was|rrp|m\.?s?\.?r\.?p|srp|uvp|pvpr?|list(?: price)?|originally|reg|compare at|statt|vorher|bisher",
    r"(?:regular|original|old|retail|previous|normal) price(?: was)?|avant|au lieu de|antes|anziché|adviesprijs",
    r"prix (?:conseillé|public|habituel|normal)|precio (?:normal|regular|habitual|anterior)|prezzo di listino",
    r"(?:alter|normaler|regulärer) preis|cena (?:regularna|katalogowa)|(?:běžná|původní) cena|старая цена",
    r"ord\. pris|normalpris|førpris)|^de|定価|通常価格|希望小売価格|原价|原價|소비자가|정가)\W*$",
)
OTHER_BEFORE = any_of(
    r"(?:\b(?:sav(?:e|ings?)(?: up to)?|discount|over|above|under|spend|orders? of|worth|extra|get an?|up to|approx\w*",
    r"(?:shipping|delivery|postage|versand|livraison|envío|spedizione|frete)(?: costs?| fee| from|kosten)?|deposit",
    r"(?:payments|instal+ments|cuotas|rate) (?:of|de|da)|sparen(?: sie)?|ersparnis|économi\w+|ahorr\w+|risparmi\w*",
    r"(?:gratuit|offert|kostenlos|frei|gratis|grátis)\w* (?:dès|ab|desde|vanaf|(?:à|a) partir de|acima de)|fois|dont",
    r"economize|bespaar|oszczędzasz|ušetříte|dostawa(?: od)?|doprava|доставка|earn|emi \w+ \w+|pfand|or more",
    r"subtotal|cashback|coupon|gift card|grundpreis|скидка|экономия)|\d ?[x×](?: de| of)?|\+|送料|배송비",
    r"적립금)[\s:.~]*$",
)
OTHER_AFTER = any_of(
    r"[\s*]*(?:(?:/|per\b|pro\b|par\b|por\b|al\b|a\b|je\b)\s*[\d.,]*\s*(?:mo|mth|month|monat|mois|mes|mese|maand",
    r"mês|year|yr|jahr|week|wk|мес\w*|月|user|seat|k?g|kilo\w*|[mc]?l|lit(?:er|re|ro)|(?:fl\.? )?oz",
    r"kk|mån|mnd|ounce|lb|count|wash|sheet)\b",
    r"(?:off|discount|cashback|credit|shipping|delivery|postage|versand\w*|livraison|rabatt|sparen|gespart|monthly",
    r"mtl|monatlich|gift|voucher|coupon|de (?:réduction|remise|descuento|desconto|envío)|di (?:sconto|spedizione)",
    r"d['’][eé]co|or more|and (?:up|over)|в месяц)\b|以上)",
)
RECURRING = _words(
    r"(?:per|/|pro|par|por|al) ?(?:mo|month|user|seat|monat|mois|mes|mês|mese|maand)|billed|в месяц|monthly|annually"
)
# European shops must show the lowest price of the last 30 days beside a reduced one.
PAST_PRICE = any_of(
    r"(?:lowest|average) (?:recent )?price (?:in|of|over)|30[ -](?:days?|tage)[ -](?:low|best)|laagste prijs",
    r"niedrigste\w* (?:gesamt)?preis|prix le plus bas|precio más bajo|prezzo più basso|najniższa cena",
    r"(?:минимальная|средняя) цена",
)
WITHOUT_TAX = _words(
    r"(?:ex(?:[ck]l?\w*)?|without|before|plus|\+)\.? ?(?:vat|tax|gst|btw|mwst|moms|mva|iva|kdv)|netto|ht",
    r"zzgl\.? (?:\d+ ?% )?(?:mwst|ust)|bez (?:dph|vat|pdv)|brez ddv|(?:sin|sem) iva|iva esclusa|f[aă]r[aă] tva",
    r"без (?:ндс|ддс)|χωρίς φπα|税抜|税別",
)
# Signs of shops that `find_money` does not know. `,-` stands for no cents, and for whatever the currency is.
LOCAL_SIGNS = {
    "тг": "KZT", "₸": "KZT", "лв": "BGN", "lei": "RON", "kn": "HRK", "din": "RSD", "rsd": "RSD", "дин": "RSD",
    "byn": "BYN", "р": None, "ksh": "KES", "dh": "MAD", "đ": "VND", "₾": "GEL", "₼": "AZN", "৳": "BDT", "r": "ZAR",
    "б.р": "BYN", "ر.س": "SAR", "د.إ": "AED", "ج.م": "EGP", "ر.ق": "QAR", "تومان": None, "ريال": None, "บาท": "THB",
    "рублей": "RUB", "руб": "RUB", "сум": "UZS", "֏": "AMD", "ден": "MKD", "vnđ": "VND", "kč": "CZK", "zł": "PLN",
    "ש\"ח": "ILS", "kwd": "KWD", "qar": "QAR", "lkr": "LKR", "tk": "BDT", ",-": None, ":-": None, ".-": None,
}  # fmt: skip

# What `$`, `kr` or `¥` means on a page in this language.
HOME_CURRENCY = {
    "en-ca": "CAD", "fr-ca": "CAD", "en-au": "AUD", "en-nz": "NZD", "en-sg": "SGD", "es-mx": "MXN", "es-ar": "ARS",
    "es-cl": "CLP", "es-co": "COP", "es-uy": "UYU", "zh-tw": "TWD", "zh-hk": "HKD", "zh": "CNY", "sv": "SEK",
    "da": "DKK", "nb": "NOK", "no": "NOK", "is": "ISK",
}  # fmt: skip

SHIPPING = r"(?:shipping|delivery|postage|versand(?:kosten)?|livraison|envío|spedizione|frete|verzending|verzendkosten)"
FREE = r"(?:free|kostenlos\w*|gratuite?|gratuit[ao]|gr[aá]tis)"
FREE_SHIPPING = any_of(rf"^\W*(?:{FREE} (?:standard )?{SHIPPING}|{SHIPPING}:? {FREE}|versandkostenfrei)\W*$")
PAID_SHIPPING = any_of(rf"^\W*(?:{SHIPPING}(?: costs?| fee)?:? ?§|§ (?:for |de |di )?{SHIPPING})\W*$")  # §: the amount

# Labels. A value follows on the same line or the next.
_NUMBER = r"(?:code|number|num|no|nr|id|ref(?:erence)?|#)"
SKU_LABEL = _label(
    rf"sku(?: {_NUMBER})?|asin",
    r"(?:product|item|article|art|stock|catalog(?:ue)?|cat",
    rf"web|style|ad|listing|post(?:ing)?)\.? ?{_NUMBER}|order code|internal reference",
    r"art(?:ikk?el)?\.?[ -]?(?:nummer|nr|code)|(?:bestell|best\.|produkt|vare|anzeigen|object)[ -]?(?:nummer|nr|id)",
    r"productcode|tuote(?:numero|nro|koodi)|tootekood|prekės kodas|preces kods|ugs|code (?:produit|article)",
    r"r[eé]f(?:[eé]rence|er[eê]ncia)?\.? (?:du |de l'|del |do |de )?(?:produit|article|producto|produto)",
    r"(?:num[eé]ro|n[°º]) d(?:e l)?['’](?:article|objet|annonce)|n[uú]mero de(?:l)? art[ií]culo",
    r"numero (?:oggetto|articolo)|(?:c[oó]d(?:igo|ice)?\.?|id) (?:del? |do |du )?(?:produit|produ[ck]?to|prodotto",
    r"produs|art[ií]culo|articolo|artigo)|k[oó]d (?:produktu|towaru|zboží|tovaru)|(?:nr|numer) katalogowy",
    r"(?:katal[oó]gové|objednací) číslo|cikkszám|termékkód|šifra(?: artikla| izdelka| proizvoda)?|(?:ürün|stok) kodu",
    r"артикул|код (?:товара|товару|продукта|на продукта)|κωδικ[όο]ς(?: προϊ[όο]ντος)?",
    r"商品(?:番号|コード|编号|編號)|品番",
    r"货号|貨號|상품 ?(?:코드|번호)|mã (?:sản phẩm|sp|hàng)|kode produk|รหัสสินค้า|رمز المنتج|(?:شناسه|کد) محصول|מק[\"״]ט",
)
CODE_LABEL = _label(
    r"r[eé]f(?:[eé]rence|er[eê]ncia|erenz)?|riferimento|code?|c[oó]d(?:igo|ice)?|k[oó]d|код|арт|art(?=\.)|id|item|style",
    r"anzeige|indeks|symbol",
)
MODEL_LABEL = _label(r"mod[eè]l(?:e|l|o|lo)?(?= ?[:#])|model (?:number|no)|part ?(?:number|no|#)|модель(?= ?:)|型番")
OTHER_PARTY = any_of(r"(?:manufacturer|supplier|vendor|mfr|mfg|hersteller|original)\S*\W*$")
MPN_LABEL = _words(
    r"mpn|(?:manufacturer|mfr\.?) part (?:number|no)|model (?:number|no)|hersteller-?(?:artikel)?(?:nummer|nr)"
)
GTIN_LABEL = _words(r"(?:gtin|ean|upc|isbn)(?:-?1[0-4](?!\d))?(?:[ -]code)?|barcode|código de barras|штрих-?код")
BRAND_LABEL = any_of(r"^(?:brand|marke|marque|marca|merk|marka|značka|бренд)(?=\s*(?::|$))")
SELLER_LABEL = _words(r"sold by|verkauf(?:t)? (?:durch|von)|vendu par|vendido por|venduto da|^seller(?=\s*:)")
SELLER_END = any_of(
    r"\s(?:and|und|et|y|e) (?:fulfil|ship|dispatch|deliver|versand|expédi|envi|spedit|gestion|entreg)|\s[|(·]|$"
)
