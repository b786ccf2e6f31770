"""The core of the vocabulary in German, French, Spanish and Portuguese: a line for each, in that order. Data only.

These tables are added to the English ones, so a document may mix languages, and no phrase here may be an English
word too. `kündig*` stands for every word that begins so; it needs four letters or more.
"""

OBJECTS = (
    "daten*, informationen, inhalt*, konto,"
    "données, informations, contenu, compte,"
    "datos, información, contenido, cuenta,"
    "dados, informações, conteúdo, conta"
)

# By topic, as its `short` name.
TERMS = {
    "AI training": "trainier*, maschinell* lernen, künstlich* intelligenz,"
    "entraîn*, apprentissage automatique, intelligence artificielle,"
    "entrenar, entrenamiento, aprendizaje automático, inteligencia artificial,"
    "treinar, treinamento, aprendizado de máquina, inteligência artificial",
    "disputes": "schieds*, gericht*, streit*, sammelklage*, anwendbar* recht, gilt das recht,"
    "arbitrage, tribunaux, litige, droit applicable, régi par, régies par, action collective,"
    "arbitraje, juzgado, jurisdicción, ley aplicable, se rigen, controversia,"
    "arbitragem, tribunais, foro, litígio, lei aplicável, regidos",
    "liability": "haftung*, haftet, haften, haftbar, gewährleistung*, schadenersatz*, schadensersatz*, schäden,"
    "responsab*, garantie, dommage, indemnis*,"
    "garantía, daños, indemniz*,"
    "garantia, danos, indeniz*",
    "data sharing": "auftragsverarbeiter*, sous traitant, subencargado, suboperador",
    "content rights": "nutzungsrecht*, urheberrecht*, unterlizenz*,"
    "propriété intellectuelle, vous nous accordez, vous nous concédez,"
    "propiedad intelectual, sublicencia, nos otorga, nos concede,"
    "propriedade intelectual, sublicenç*",
    "data retention": "speicherdauer, aufbewahr*, durée de conservation, plazo de conservación, retenção",
    "data transfers": "drittland, drittländer*, standardvertragsklausel*, clauses contractuelles,"
    "cláusulas contractuales, cláusulas contratuais",
    "data collection": "personenbezogen*, berechtigt* interesse*,"
    "données personnelles, caractère personnel, intérêt légitime, traceur,"
    "datos personales, interés legítimo,"
    "dados pessoais, legítimo interesse",
    "privacy rights": "einwilligung*, widerspruch*, widersprechen, auskunft*,"
    "consentement, vos droits, vous opposer,"
    "consentimiento, sus derechos, oponerse,"
    "consentimento, seus direitos",
    "fees": "gebühr*, entgelt*, preis, preise, zahlung*, erstatt*, rückerstatt*, verlänger*, kosten*,"
    "frais, prix, tarif, paiement, rembours*, renouvel*, abonnement,"
    "precio, tarifa, pago, reembols*, renovación, renueva, suscripción,"
    "preço, taxa de, pagamento, renovação, assinatura",
    "termination": "kündig*, gekündigt, sperren, gesperrt, widerruf*,"
    "résili*, suspendre, rétractation,"
    "rescind*, rescisión, suspender, cancelar, desistimiento,"
    "rescisão, encerrar, cancelamento",
    "unilateral changes": "behalten uns, behält sich, réservons, se réserve, reservamos, se reserva",
    "permitted use": "untersagt, verboten, verpflichte*, mindestalter,"
    "interdit, vous devez, vous acceptez, vous engagez,"
    "prohibido, usted acepta, se compromete,"
    "proibido, você concorda",
}
ACTS = {
    "data sharing": "weitergeb*, weitergabe, weitergegeben, weiter, verkauf*, dritte*, offenleg*,"
    "partag*, vendre, vendons, tiers, destinataire,"
    "compartir, compartimos, vender, vendemos, terceros,"
    "compartilh*, partilh*, terceiros",
    "data retention": "speicher*, gespeichert, lösch*, gelöscht,"
    "conserv*, supprim*,"
    "almacen*, eliminar, eliminamos,"
    "armazen*, excluir, retemos",
    "data transfers": "übermitt*, transfér*, hébergé, transferir, transferimos, transferencia, transferência",
    "data collection": "erheb*, erhoben, erfass*, verarbeit*, verwend*, nutzen,"
    "collectons, collecté, traitons, traitement, utilisons, utiliser,"
    "recopil*, recogemos, tratamos, tratamiento, utilizamos,"
    "colet*, recolh*, tratamento, usamos",
}
ROLES = {
    "negation": "nicht, kein*, nie, niemals, ohne, weder,"
    "pas, jamais, aucun*, sans,"
    "nunca, ningún, ninguna, sin,"
    "não, nenhum*, sem",
    "permission": "kann, können, darf, dürfen,"
    "peut, peuvent, pouvons, pouvez, pourr*,"
    "puede*, podemos, podrá*,"
    "pode, podem, poderá*, poderemos",
    "duty": "muss, müssen, verpflichte*,doit, doivent, devez, devons,debe, deben, deberá*,deve, devem, deverá*",
    "scope": "nur, ausschließlich*, unwiderruflich*, jederzeit, automatisch*, unbefristet*, sofort,"
    "uniquement, seulement, irrévocable, tout moment, automatiquement, sauf, préavis,"
    "únicamente, cualquier momento, automáticamente, salvo, previo aviso,"
    "apenas, somente, irrevogável, qualquer momento, automaticamente, aviso prévio",
    "party": "dritte*, werbepartner*, behörde*,"
    "tiers, partenaire, annonceur, filiale,"
    "terceros, socios, anunciante,"
    "terceiros, parceiro",
    "unit": "stunde*, tage, tagen, woche*, monat, monate, monaten, jahr*,"
    "heure, jour, jours, semaine, mois, ans, année,"
    "hora, día, días, semana, mes, meses, año, años,"
    "dia, dias, mês, ano, anos",
    "operative": "wir, wird, werden, nous, sont, nosotros, será*, nós, são",
    "signpost": "kontaktieren, erreichen, weitere informationen, fragen,"
    "contacter, contactez, savoir plus,"
    "contáctenos, más información, preguntas,"
    "contato, mais informações, dúvidas",
    "joiner": "und, oder, et, ou, y",
    "address": "straße, strasse, telefon, rue, téléphone, calle, teléfono, rua, avenida, telefone",
}
GLUE = (
    "der, die, das, den, dem, des, ein, eine, einer, und, oder, von, zu, mit, für, auf, im, ist, sind, sie, ihre,"
    "ihrer, wir, uns, unsere, werden, wird,"
    "le, la, les, l, d, un, une, de, du, et, ou, à, au, aux, en, pour, par, que, qui, ne, nous, vous, vos, votre, nos,"
    "el, los, las, una, del, y, o, para, por, con, su, sus, se, usted,"
    "os, um, uma, da, dos, em, na, com, seu, seus, sua, você"
)
NUMBERS = {
    "1": "einen einem un une uno um",
    "2": "zwei deux dos dois",
    "3": "drei trois tres três",
    "6": "sechs seis",
    "12": "zwölf douze doce doze",
    "14": "vierzehn quatorze catorce catorze",
    "30": "dreißig trente treinta trinta",
}
