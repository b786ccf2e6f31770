import re
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker.detect.terms import MOST_CLAUSES, compare
from tracker.detect.terms.severity import MOST_CRITICAL
from tracker.extract.terms import read
from tracker.model.findings import Comparison, Fact
from tracker.model.reading import Options, Page
from tracker.model.terms_vocabulary import ENGLISH, LANGUAGES, TOPICS

SECTIONS = {
    "Your account": "You need an account to use Acme Notes. Keep your password to yourself, and tell us if it leaks.",
    "Payment": "Plans are billed each month in advance. We refund unused months within 30 days of your request.",
    "Liability": "We are not liable for indirect losses. Our liability is limited to the fees that you paid.",
    "Your data": "We collect your name and email address. We do not sell your personal data.",
    "Help": "Our guides explain each feature, and our staff answer on working days. We like to hear from you.",
}


def terms(extra="", sections=SECTIONS):
    body = "\n\n".join(f"## {n}. {heading}\n\n{text}" for n, (heading, text) in enumerate(sections.items(), 1))
    return f"# Acme Terms of Service\n\nThese terms govern your use of Acme Notes.\n\n## General\n\n{extra}\n\n{body}\n"


def items(text):
    return read(Page(text.encode()), Options()).items


def diff(old, new):
    return compare(items(old), items(new))


def both(edit):
    """Return the two texts that `the {old|new} words` stands for."""
    return [terms(re.sub(r"\{([^{}|]*)\|([^{}]*)\}", side, edit)) for side in (r"\1", r"\2")]


def change(edit):
    (finding,) = diff(*both(edit)).findings
    return finding


def marked(edit):
    return "".join({"same": "{}", "removed": "[-{}-]", "added": "[+{}+]"}[k].format(text) for k, text in edit.redline)


CRITICAL = [
    # A negation
    ("We {do not sell but do share|do sell but do not share} your data.", "data sharing", "not"),
    ("To stop the sale of your data, {do not |}click Accept.", "data sharing", "not"),
    ("We {do not |}share your data with advertisers.", "data sharing", "not"),
    ("We will {not|now} use your content to train our models.", "AI training", "not"),
    ("We {don't|do} keep your messages after delivery.", "data retention", "dont"),
    ("Fees are {|non-}refundable.", "fees", "non"),
    ("We may close your account {with|without} notice.", "termination", "without"),
    ("You grant us a royalty-free, {revocable|irrevocable} licence to your content.", "content rights", "irrevocable"),
    ("No{,|} refunds are given within 30 days.", "fees", "No"),
    ("No{| –} personal data is shared with advertisers.", "data sharing", "No"),
    ("Refunds: no{,|} fees are returned.", "fees", "no"),
    # May and shall
    ("Disputes {may|shall} be settled by arbitration.", "disputes", "shall"),
    ("We {will|may} notify you before we change these terms.", "unilateral changes", "may"),
    ("We {will|may} not sell your data.", "data sharing", "may"),
    ("### What you may {|not }share of our data\n\nAsk, and we answer.", "data sharing", "not"),
    # A number or a period
    ("Fees:\n\n* {9.99|19.99} USD for each seat", "fees", "19.99 USD"),
    ("We answer a deletion request within {one|three} weeks.", "privacy rights", "three weeks"),
    ("{|Late fee: 5 USD}", "fees", "5 USD"),
    ("{|Minimum age: 18}", "permitted use", "age 18"),
    ("We keep your logs for {30|90} days.", "data retention", "90 days"),
    ("We keep your logs for six {months|years}.", "data retention", "six years"),
    ("Our total liability will not exceed {$1,000|$100}.", "liability", "$ 100"),
    ("A late fee of {1.5|15}% applies.", "fees", "15 %"),
    ("You must be at least {13|16} to register.", "permitted use", "16"),
    ("Your subscription renews {monthly|annually}.", "fees", "annually"),
    ("We keep logs for {30|90} days and backups for {90|30} days.", "data retention", "90 days"),
    ("You may opt out of arbitration until {3|17} May 2027.", "disputes", "17 May"),
    ("You may opt out of arbitration until 3 {May|June} 2027.", "disputes", "June"),
    ("To opt out of arbitration, write by {2027-05-03|2027-05-17}.", "disputes", "2027 05 17"),
    ("To get a refund, contact us within {30|7} days.", "fees", "7 days"),
    ("Effective {1 March|1 June} 2027, the fee is $5.", "fees", "June"),
    # A party, a place or a kind of data
    ("We share your data with our affiliates{| and advertisers}.", "data sharing", "advertisers"),
    ("We share your data with Alder{|, Birch} and Cedar.", "data sharing", "Birch"),
    ("We share payment data with providers such as {Alder|Birch}.", "data sharing", "Birch"),
    ("These terms are governed by the laws of {California|Texas}.", "disputes", "Texas"),
    ("These terms are governed by the laws of New {York|Jersey}.", "disputes", "New Jersey"),
    ("These terms are governed by {Irish|English} law.", "disputes", "English"),
    ("Your data is stored in {Germany|Singapore}.", "data transfers", "Singapore"),
    ("We collect your name{|, voice} and address.", "data collection", "voice"),
    ("We collect your {approximate|precise} location.", "data collection", "precise"),
    ("We use your data to run the service{| and to train AI models}.", "AI training", "train"),
    ("We may suspend {free |}accounts that are idle.", "termination", "free"),
    ("{We|You} will pay the costs of arbitration.", "disputes", "You"),
    ("{We|You} own all rights in the content that you upload.", "content rights", "You"),
    ("You can opt {in to|out of} the sharing of your data.", "data sharing", "opt out"),
    ("We {share|sell} your data for the purposes above.", "data sharing", "sell"),
    ("You {can|cannot} withdraw your consent.", "privacy rights", "cannot"),
    ("Your data is stored in the EU{| and the United States}.", "data transfers", "United States"),
    ("You cannot use the app in Cuba{|, Belarus} or Iran.", "permitted use", "Belarus"),
    ("We collect your name{|, phone number} and age.", "data collection", "phone"),
    ("{Either party|We} may terminate this agreement.", "termination", "Either party"),
    ("### Data we sell\n\n| Kind | Sold |\n| --- | --- |\n| Location | {✗|✓} |", "data sharing", "no"),
    ("We collect data through providers such as {Alder|Birch}.", "data collection", "Birch"),
    ("Alder{|, Birch} and Cedar are our subprocessors.", "data sharing", "Birch"),
    ("We share your data with:\n\n* {Alder|Birch}\n* Cedar", "data sharing", "Birch"),
    ("### Subprocessors\n\nAlder Cloud\n\n{|Birch Mail}", "data sharing", "Birch"),
    ("### Service providers\n\n{|Birch – text messages – Norway}", "data sharing", "Birch"),
    ("{Alder|Birch} processes your email address for us.", "data collection", "Birch"),
    ("### Cancelling\n\n{|Notice period: three months}", "termination", "three months"),
    ("{|Under the Data Protection Act 2018 you have the right to see your data.}", "privacy rights", "have the right"),
    ("{You own|Acme owns} the output.", "content rights", "Acme"),
    # The sentence names the topic, and a stray word or the heading does not
    ("You must not post {paid|paid or affiliate} advertising.", "permitted use", "affiliate"),
    ("You must not buy {search ads|any ads, such as search ads or banners}.", "permitted use", "banners"),
    ("{|We reserve the right to reclaim a user name that misleads.}", "permitted use", "user name"),
    ("{|Birch Analytics helps us to display and review usage information.}", "data collection", "review"),
    ("### Fees\n\n{|You may not share your account details.}", "permitted use", "You may not"),
    # Several words of meaning
    ("We use your data to {answer tickets|score buyers, rank campaigns and study habits}.", "data collection", "score"),
    ("We keep your data{| for as long as it is lawful for us to be doing so}.", "data retention", "lawful"),
    ("WE ARE LIABLE FOR DAMAGES{| CAUSED DIRECTLY THROUGH WILFUL ACTS}.", "liability", "WILFUL"),
    # Other languages
    ("Wir geben Ihre Daten {nicht |}an Dritte weiter.", "data sharing", "nicht"),
    ("Die Kündigungsfrist beträgt {einen Monat|drei Monate}.", "termination", "drei Monate"),
    ("Nous conservons vos données pendant {12|36} mois.", "data retention", "36 mois"),
    ("{|Vous devez soumettre tout différend à l'arbitrage.}", "disputes", "arbitrage"),
    ("{No vendemos|Podemos vender} sus datos a terceros.", "data sharing", "No"),
    ("Os pagamentos {|não }são reembolsáveis.", "fees", "não"),
    # A clause, an item or a row
    ("{|No refunds}", "fees", "refunds"),
    ("{|Except as described below, fees are not refundable.}", "fees", "refundable"),
    ("{|Besides the uses explained above, we may sell your data.}", "data sharing", "sell"),
    ("{|Unused credits lapse at the close of each billing cycle.}", "fees", "Unused credits"),
    ("{|You waive any right to a trial by jury.}", "disputes", "jury"),
    ("{We will delete your files when you close your account.|}", "data retention", "delete"),
    ("{|We may amend these terms at any time.}", "unilateral changes", "amend"),
    ("{|YOU AGREE TO INDEMNIFY US AGAINST ALL CLAIMS.}", "liability", "INDEMNIFY"),
    ("{|All payments are final.}", "fees", "payments"),
    ("{|We may sell your data to brokers; contact us with questions.}", "data sharing", "sell"),
    ("We share your data with:\n\n* carriers\n{|* insurers}", "data sharing", "insurers"),
    (
        "We share your data with:\n\n* [Alder](https://a.example)\n{|* [Birch](https://b.example)}",
        "data sharing",
        "Birch",
    ),
    ("We collect:\n\n* your voice\n\nWe sell this data:\n\n* your age\n{|* your voice}", "data sharing", "voice"),
    ("{|Click Buy to pay fees and taxes, billed at renewal, with no refund, discount or chargeback.}", "fees", "taxes"),
    ("You must not:\n\n* send spam;\n{|* run benchmarks;}", "permitted use", "benchmarks"),
    ("You may:\n\n* print it\n{* resell it|}\n\nYou may not:\n\n* hack it\n{|* resell it}", "permitted use", "not"),
    (
        "### Subprocessors\n\n| Name | Task |\n| --- | --- |\n| Alder | Hosting |\n{|| Birch | Mail |}",
        "data sharing",
        "Birch",
    ),
]


@pytest.mark.parametrize(("edit", "topic", "word"), CRITICAL)
def test_an_edit_that_changes_a_promise_is_critical(edit, topic, word):
    finding = change(edit)
    assert finding.severity == "critical"
    assert finding.summary == f"changed its Terms of Service: {topic}"
    assert word in finding.detail[0].words


@pytest.mark.parametrize(
    "edit",
    [
        "We are not {laible|liable} for lost profits.",
        "We are {nto|not} liable for lost profits.",
        "We exclude liability for {consequental|consequential} damages.",
        "You {shall|will} indemnify us against claims.",
        "We {do not|don't} share your data.",
        "You {cannot|can't} resell it.",
        "We may {disclose|share} your {information|data} when the law demands it.",
        "We keep your logs for {thirty (30)|30} days.",
        "We collect data, including{| but not limited to} your name.",
        "{Acme|Acme Cloud} and its staff may share your data with carriers.",
        "{Acme Inc.|Zenith LLC} is not liable for lost profits.",
        "Disputes with {Acme|Zenith} are settled by arbitration.",
        "Your content must follow our {AUP|Acceptable Use Policy}, or we may terminate your account.",
        "Send notices of arbitration to {12 Elm Street, Suite 4, Dover|900 Oak Avenue, Austin}.",
        "To cancel your subscription, write to {help|billing}@acme.example.",
        "To cancel, call {555-0100|555-0199}.",
        "You may cancel by email{| or through the support portal}.",
        "{|If you have questions about your personal data, please contact us.}",
        "{|For more information on refunds, see the help centre.}",
        "{|You can reach our data protection officer at dpo@acme.example.}",
        "{|To delete your account, open Settings and click Delete.}",
        "{|We care deeply about your privacy and your personal data.}",
        "Acme Notes comes in {three|four} colours.",
        "{|Our mascot is a heron.}",
        "{|Our fees are described in the guide.}",
        "{|Please note that }we may suspend your account.",
        "You {may|must} not resell it.",
        "We sell no Personal {Information|Data} of yours.",
        "You {have the right|are entitled} to a refund.",
        "We {cannot|are unable to} guarantee it.",
        "You indemnify us against all claims, including{ without limitation|} those of your staff.",
        "Users must not share {his or her|their} password.",
        "Your data is stored in the {EU|European Union}.",
        "{Acme|Acme Payments} may bill. {Acme|Acme Payments} keeps your data. {Acme|Acme Payments} is not liable.",
        "{|You can delete your data under Settings > Privacy.}",
        "{|You can send your notice of arbitration to 12 Elm Street, Dover.}",
        "### Refunds\n\nFor more information, see:\n\n* our guide\n{|* the help centre}",
        "Your data stays in the {EEA|European Economic Area}.",
        "We share your data with {Alder|Birch (formerly Alder)} if you link accounts.",
        "We share your data with Alder {Mail|Inbox} if you link accounts.",
        "{Acme|Acme AI} may bill. We share data with {Acme|Acme AI}. {Acme's|Acme AI's} fees bind {Acme|Acme AI}.",
        "Fees are listed on our {Pricing|Billing} page.",
        "You can delete your data under Settings > {Account|Privacy and security}.",
        "{|A cookie is a small file that a site leaves on your device.}",
        "Pour exercer vos droits, écrivez à {dpo|droits}@acme.example.",
        "### {Refunds|Refunds and credits}\n\nAsk, and we answer.",
        "If you upgrade, {we will charge you|you will be charged} the difference.",
        "{|Notices of arbitration must be sent to 12 Elm Street, Dover.}",
        "The controller of your personal data is Acme GmbH{|, Ulmenweg 8, 10117 Berlin, Germany}.",
        "We share your data with Alder{| (5 Elm Street, San Remo, CA 94103, USA)} to take payment.",
        "{|This policy is adapted from Alder's terms and is used under a free licence.}",
        "{Sometimes|Typically} we share your data with carriers.",
        "Never break the law with it{|, such as by money laundering or tax evasion}.",
        "{|Icons by Alder, licensed under a free licence.}",
        "{|This policy explains how we collect, use and share your personal data.}",
        "You must not send spam{|, such as chain letters or bulk adverts}.",
        "You must not harass others. {|For example, do not send them threats.}",
        "We do not allow:\n\n* extortion\n\n{|Examples: blackmail, ransom notes, threats to publish}",
    ],
)
def test_a_change_of_wording_is_minor(edit):
    finding = change(edit)
    assert (finding.severity, finding.detail[0].words) == ("minor", ())
    assert finding.summary == "changed the wording of 1 clause in its Terms of Service"


@pytest.mark.parametrize(
    "edit",
    [
        'We call it the {"Service"|“Service”}, and it{\'|’}s ours{ -|—} all of it.',
        "We {**may**|_may_} suspend{ |\u00a0}your {e-mail|email} {&|and} chat{.|}",
        "{We are not liable|WE ARE NOT LIABLE} for delay.",
        "The cap is ${1000|1,000}.",
        "{4.2|5.1} Refunds follow Section {7.1(a)|8.2(b)} and Sections {3, 4 and 9|4, 5 and 10}.",
        "You must {(a)|(i)} pay and {(b)|(ii)} behave.",
        "We may suspend you.{ |\n\n}We may also warn you.",
        "We may suspend your account{; we|. We} may also warn you.",
        "We collect: {your name, your address, your age|\n\n* your name\n* your address\n* your age}",
        "We collect:\n\n{* your name\n* your age|1. your age\n2. your name}",
        "{### Refunds\n\n|**Refunds.** }We refund nothing.",
        "See [our help](https://acme.example/help?ref={a1|b7}) or acme.example/help?ref={a1|b7}.",
        "Write to [\\[email protected\\]](/cdn-cgi/l/email-protection#{a1b2|c3d4}) to cancel.",
        "Write to {help@acme.example|[email protected]} to cancel.",
        "Visit {http://www.|https://}acme.example/help to cancel.",
        "See 9 U.S.C. {\ufffd\ufffd|§} 1, which we {donâ€™t|don’t} waive at the {caf\ufffd|café}.",
        "Revised {3 May|9 June} 2027",
        "**Last updated:** {May 3, 2027|2027-06-09}",
        "Effective date:\n\n{May 3rd|June 9th}, 2027",
        "This Agreement was last revised on {Dec 6, 2026|April 28, 2027}. Read it well.",
        "The Acme Privacy Policy is effective as of {01.02.2026|01.03.2027}.",
        "Version {2.1|2.2}",
        "Last revised {10-JUN-2026|02-MAY-2027}",
        "See Sections C.4 — {C.1|C.7} for the licence.",
        "We may suspend your account{, and we|. We} may also warn you first.",
        "Updated {3 days|over a week} ago",
        "{|Select language}",
        "{|How long do we keep your data when you close your account?}",
        "{|We do not refund fees.\n\n}So it goes.\n\nWe may close your account{; we do not refund fees|}.",
        "{|Copy link}",
        "{|keyboard_arrow_down}",
        "{1,204|1,377} views · 9 min read",
        "### Refunds{|[#](#refunds) Copy link}\n\nWe refund nothing.",
        "{|**Limits of Liability.** }We are not liable for delay.",
        "{|* Liability}",  # an entry of a table of contents
        "{10.2|11.2} YOU BEAR THE RISK.",
        "These terms were updated on {4 April|9 May} 2027 and apply to all users from then on.",
        "Write to help{ [at] |@}acme.example to cancel.",
        "We collect:\n\n* your name{, and|}\n* your age",
        "We collect:\n\n{*|1.} Name\n{*|2.} Age\n{*|3.} Voice\n{*|4.} Name",
        "{|* [Pricing](/pricing)}",
        "© {2026|2027} Acme Inc.",
        "{12|15} out of {20|24} found this helpful",
        "Reference {6f1800d0-30a2-41cb-8c4a-b6e431a6240e|e053ffa4-5d48-4b1d-ae23-d538169b4362}",
        "{|We do not sell your personal data.}",  # it says so already
        "Our guide is at acme.example/{help/start|docs/begin}.",
        "You can opt out at {http://www.alder.example/choices|optout.birch.example}.",
        "We may close your account under {7.2|8.2} if you do not pay.",
        "Subject to {11.1 and 11.3|12.1 and 12.3}, we are liable as {§ 4 and Annex B|§ 5 and Annex C} say.",
        "### {Refnds|Refunds}\n\nAsk, and we answer.",
        "{Chat with Ada, who is online.|We are away until morning.}",
        "{3|12} people are viewing this page.",
        "Última atualização: 3 de {setembro|outubro} de 2027",
        "Última atualização: {setembro|outubro} de 2027",
        "If you breach {4.3|4.4}, the limits in {8.1|9.1} do not apply.",
        "Senast uppdaterad {3 maj|8 oktober} 2027",
        "No{,| –} we do not sell your name{|[1]}.",
    ],
)
def test_noise_is_no_change(edit):
    assert diff(*both(edit)) == Comparison()


@pytest.mark.parametrize(
    "edit",
    [
        "We keep files of under {1.5|2.5} million words.",
        "We share your data with {alder.example|birch.example}.",
        "We do not offer live chat{| or refunds}.",
        "{|Your profile is visible to search engines.}",
        "{|We record your chat with our staff.}",
        "You must not send spam (such as chain letters){| or run benchmarks}.",
        "{|We ignore Do Not Track signals, and we sell your data; for more information see our guide.}",
    ],
)
def test_what_only_looks_harmless_is_reported(edit):
    first = change(edit).detail[0]
    assert first.severity == "critical" or first.close_call


@pytest.mark.parametrize(
    ("sentence", "same", "other"),
    [
        ("We keep invoices for {12 months|_}.", "one year", "ten years"),
        ("We keep logs for {two weeks|_}.", "fourteen (14) days", "two months"),
        ("We keep logs for {one hundred twenty|_} days.", "120", "one hundred"),
        ("We keep logs for {up to|_} 30 days.", "no more than", "no less than"),
        ("We answer an access request within {forty-five|_} days.", "45", "forty"),
        ("Our liability is limited to {fifty euros|_}.", "€50.00", "$50"),
        ("Subscriptions renew {annually|_}.", "every year", "every month"),
        ("Fees {are non-refundable|_}.", "will not be refunded", "will be refunded"),
        ("We {are not liable|_} for lost profits.", "accept no liability", "accept liability"),
        ("We {have not|_} sold personal data.", "haven't", "have"),
        ("You {must not|_} share your login.", "are not allowed to", "are allowed to"),
        ("You may cancel {at any time|_}.", "anytime", "at the end of the term"),
        ("We share data with our {vendors|_}.", "service providers", "advertisers"),
        ("We will {not not|_} sell your data.", "not", "now"),
        ("Your data is stored in the {EEA|_}.", 'European Economic Area ("EEA")', 'United States ("US")'),
        (
            "{Unless the law says so, fees are not refundable|_}.",
            "Fees are not refundable unless the law says so",
            "Fees are refundable unless the law says not so",
        ),
        (
            "We keep logs for {one year and backups for 30 days|_}.",
            "12 months and backups for thirty days",
            "30 days and backups for 12 months",
        ),
        ("{|_ the personal data we collect.}", "Here is a summary of", "We sell"),
        ("{|This table shows _.}", "each category of personal data", "the fees that you must pay"),
        ("{|We will be happy to _.}", "help", "share your data with advertisers"),
        ("We share data with Alder Web Services{| _}.", "(AWS)", "and BWS"),
    ],
)
def test_a_paraphrase_is_minor_and_another_meaning_is_critical(sentence, same, other):
    assert [change(sentence.replace("_", words)).severity for words in (same, other)] == ["minor", "critical"]


def test_a_short_last_clause_is_no_slogan():
    old, new = (
        terms(sections=SECTIONS | {"Visits": f"We use {names} to count visits."}) for names in ("Alder", "Birch")
    )
    assert "Birch" in marked(diff(old, new).findings[0].detail[0])


def test_a_recipient_is_not_the_vendor_however_often_it_is_named():
    praise = " ".join(f"{{Alder|Birch}} has {n} offices." for n in range(20))
    assert change(f"We share your data with {{Alder|Birch}}. {praise}").severity == "critical"


@pytest.mark.parametrize(
    ("edit", "severity", "close"),
    [
        ("We {do not |}sell your data.", "critical", False),
        ("We use your data to {answer tickets|score buyers, rank campaigns and study habits}.", "critical", True),
        ("We share your data with {Alder|Birch}.", "critical", True),
        ("We keep your data while your account is {active|open}.", "minor", True),
        ("You must not send spam{|, such as chain letters or bulk adverts}.", "minor", True),
        ("We are not {laible|liable} for lost profits.", "minor", False),
        ("We share your data with {Alder|Birch}.\n\nFees are {|non-}refundable.", "critical", False),
        ("Our mascot is a {heron|stork}.\n\nWe keep your data while you are {active|present}.", "minor", True),
    ],
)
def test_the_first_clause_says_whether_a_change_is_a_close_call(edit, severity, close):
    finding = change(edit)
    assert (finding.severity, finding.detail[0].close_call) == (severity, close)


def test_a_recipient_that_is_replaced_throughout_is_critical():
    finding = change(
        "We share your data with {Alder|Birch}. {Alder|Birch} stores your files. {Alder|Birch} receives your email."
    )
    assert (finding.severity, finding.detail[0].topic) == ("critical", "Sale and sharing of data")


def test_a_promise_with_no_topic_is_critical_and_names_none():
    finding = change("### Refunds\n\nWe will answer you within {one|three} weeks.")
    assert (finding.severity, finding.detail[0].topic) == ("critical", None)
    assert finding.summary == "changed what it allows or requires in its Terms of Service"


def test_the_deciding_sentence_is_quoted_or_its_deciding_phrase():
    (edit,) = change("Our mascot is a {heron|stork}. We {do not|may} rent out your data.").detail
    assert (edit.old_quote, edit.new_quote) == ("We do not rent out your data.", "We may rent out your data.")
    (edit,) = change("{Now|Today} " + "and then " * 40 + "we keep logs for {30|90} days" + " or so" * 40 + ".").detail
    assert re.fullmatch(r"… [a-z ]{50,100} for 90 days [a-z ]{40,100} …", edit.new_quote)
    (edit,) = change("We share your data with:\n\n* carriers\n{|* insurers}").detail
    assert (edit.old_quote, edit.new_quote) == ("", "We share your data with: … insurers")


@given(st.permutations(list(SECTIONS.items())), st.integers(20, 90))
def test_moved_renumbered_and_rewrapped_clauses_are_no_change(sections, width):
    wrapped = {heading: textwrap.fill(text, width) for heading, text in sections}
    assert diff(terms(), terms(sections=wrapped)) == Comparison()


BANNER = "We and our partners may use cookies, and we will process your data.\n\nAccept all\n\nReject all"
MENU = "\n".join(f"* [{name}](/{name})" for name in ("Home", "Plans", "Blog", "Jobs", "Press"))
ABOVE = [BANNER, MENU, "We raised $40M!", "Home > Legal", "Cart (2)", "Updated 2 weeks ago", "Spring sale: 20% off"]
BELOW = [
    BANNER,
    f"Company\n\n{MENU}",
    "Did this answer your question?\n\nYes No",
    "17 people found this useful",
    "### Related articles\n\n* [Refunds](/1)\n* [Your data](/2)",
    "Do Not Sell or Share My Personal Information",
    "By submitting this form, you agree to our Privacy Policy.",
    "All systems operational",
]


@given(st.lists(st.sampled_from(ABOVE), unique=True), st.lists(st.sampled_from(BELOW), unique=True))
def test_the_site_around_a_document_is_silent_and_hides_no_change(above, below):
    noisy = "\n\n".join([*above, terms(), *below])
    assert diff(terms(), noisy) == Comparison()
    (edit,) = diff(terms(), noisy.replace("We do not sell", "We sell")).findings[0].detail
    assert (edit.severity, marked(edit)) == ("critical", "We [-do not -]sell your personal data.")


@pytest.mark.parametrize(
    "clause", ["We use cookies to follow you across other sites.", "Calls are recorded and transcribed for our staff."]
)
def test_a_closing_paragraph_is_a_clause(clause):
    assert diff(terms(), f"{terms()}\n{clause}").findings[0].severity == "critical"


WORDS = "we|not|may|Acme|AI|,|.|?|>|1.|30|days|data|l'a|✓|a.ai|(a)|and|Texas|Street|\ufffd|。|\n\n|\n* "
TEXTS = st.lists(st.sampled_from([*WORDS.split("|"), "|"]), max_size=20).map(" ".join)


@given(TEXTS, TEXTS)
def test_any_two_texts_compare_and_only_a_critical_clause_has_deciding_words(old, new):
    for finding in diff(terms(old), terms(new)).findings:
        assert all(bool(edit.words) == (edit.severity == "critical") for edit in finding.detail)


def test_a_changed_clause_is_found_among_link_tracking_and_masked_addresses():
    finding = change(
        "See example.com/help?ref={a1|b7} or write to [\\[email protected\\]](/mask#{0f|9e}).\n\n"
        "We keep your logs for {30|90} days."
    )
    assert [marked(edit) for edit in finding.detail] == ["We keep your logs for [-30-][+90+] days."]


def test_a_clause_that_moved_and_changed_is_one_edit():
    sections = dict(reversed(SECTIONS.items())) | {"Your data": SECTIONS["Your data"].replace("do not", "may")}
    (edit,) = diff(terms(), terms(sections=sections)).findings[0].detail
    assert (edit.heading, edit.edit, edit.topic) == ("2. Your data", "changed", "Sale and sharing of data")
    assert marked(edit) == "We [-do not-][+may+] sell your personal data."


def test_one_finding_lists_the_gravest_clause_first():
    old, new = both(
        "Our mascot is a {heron|stork}.\n\n{|We may share your data with advertisers.}\n\nSo it goes.\n\n"
        "{We never train AI on your content.|}"
    )
    (finding,) = diff(old, new).findings
    assert (finding.type, finding.subject) == ("terms_changed", "Acme Terms of Service")
    assert finding.summary == "changed its Terms of Service: AI training and data sharing"
    assert finding.facts == (Fact("document", value=items(old)["document"]),)
    assert [(edit.edit, edit.severity) for edit in finding.detail] == [
        ("removed", "critical"),
        ("added", "critical"),
        ("changed", "minor"),
    ]


def test_a_finding_stays_the_same_while_noise_moves():
    old = terms("Revised 1 May 2027\n\nWrite to help@acme.example within 30 days for a refund.")
    one = terms("Revised 2 May 2027\n\nWrite to help@acme.example within 7 days for a refund.")
    shuffled = dict(reversed(SECTIONS.items()))
    two = terms("Revised 3 May 2027\n\nWrite to [email protected] within 7 days for a refund.", shuffled)
    first, second, other = (diff(old, new).findings[0] for new in (one, two, one.replace("7 days", "8 days")))
    assert (first.subject, first.old, first.new) == (second.subject, second.old, second.new)
    assert first.new != other.new


def test_context_is_trimmed_and_an_item_is_shown_with_its_lead():
    long = change("We keep " + "very " * 50 + "{few|many} logs " + "indeed " * 50 + "here.")
    assert re.fullmatch(r"… (very ){10,14}\[-few-\]\[\+many\+\] logs( indeed){10,14} …", marked(long.detail[0]))
    item = change("We share your data with:\n\n* carriers\n{|* insurers}")
    assert marked(item.detail[0]) == "We share your data with: … [+insurers+]"


@given(
    st.lists(
        st.sampled_from(["{|not }", "{fees, |}", "we ", "{may|must} ", "pay{|, then} ", "it "]), min_size=1, max_size=7
    )
)
def test_a_redline_holds_both_versions(pieces):
    edit = f"Under this plan of ours {''.join(pieces)}{{30|60}} days{{ later|}}."
    (clause,) = change(edit).detail
    for dropped, side in (("added", r"\1"), ("removed", r"\2")):
        shown = "".join(text for kind, text in clause.redline if kind != dropped)
        assert shown.split() == re.sub(r"\{([^{}|]*)\|([^{}]*)\}", side, edit).split()


def test_a_long_list_of_clauses_is_cut_and_says_so():
    added = "\n\n".join(f"You must pay fee number {n}." for n in range(MOST_CLAUSES + MOST_CRITICAL))
    detail = diff(terms(), terms(added)).findings[0].detail
    assert len(detail) == MOST_CLAUSES + 1
    assert "1,000 more clauses" in marked(detail[-1])
    assert detail[-1].severity == "critical"


def test_a_page_that_looks_broken_is_doubted():
    comparison = diff(terms(), terms(sections=dict([*SECTIONS.items()][:1])))
    assert "of its text" in comparison.doubt
    assert len(comparison.findings) == 1


def test_a_change_in_a_language_without_vocabulary_is_minor():
    old = (
        "# 利用規約\n\n"
        + "当社はお客様のデータを三十日間保存します。お客様はいつでも解約することができます。料金は毎月請求されます。"
    )
    (edit,) = diff(old, old.replace("三十", "九十")).findings[0].detail
    assert (edit.edit, edit.severity) == ("changed", "minor")


def test_every_topic_has_a_case():
    assert {topic for _, topic, _ in CRITICAL} == {topic.short for topic in TOPICS}


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_a_language_lists_its_words_under_known_topics_and_roles(language):
    topics = {topic.short for topic in TOPICS}
    assert {*language.topics, *language.acts} <= topics
    assert {*language.objects} <= {*topics, "any"}
    assert language.roles.keys() <= ENGLISH.roles.keys()
