import json
import re
import subprocess
import sys
from datetime import timedelta
from decimal import Decimal
from pathlib import Path

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from tracker.config.grammar import OPTIONS
from tracker.config.load import load, parse, secret_names
from tracker.config.schema import schema, schema_text
from tracker.config.settings import AlertRule, Confirm, Settings
from tracker.extract.offers import selectors
from tracker.extract.plans import fields
from tracker.model.errors import UsageError
from tracker.model.kinds import KINDS

ROOT = Path(__file__).parents[2]
MANUAL = "".join((ROOT / f"docs/{page}.md").read_text("utf-8") for page in ("settings", "alerts", "pricing"))
ACME = "vendors:\n  - name: Acme\n    pricing: https://acme.example/pricing\n"
FULL = """\
site: {title: Żółw Watch, url: "https://example.org/prices", contact: "mailto:me@example.org"}
crawl: {every: 1d, delay: 0.5, proxy: "env:PROXY"}
tiers: {pro: [Growth, Scale]}
vendors:
  - name: Acme Cloud
    category: Hosting
    every: 1h30m  # a comment
    pricing: https://acme.example/pricing#plans
    terms: [https://acme.example/terms, {url: "https://acme.example/privacy", name: Privacy, every: 2w}]
  - name: Shop
    mine: true
    currency: eur
    fields: {price: "#price", title: //h1}
    headers: {X-Api-Key: "env:SHOP_KEY"}
    confirm: {runs: 3}
    offers:
      - https://shop.example/p/1
      - {url: "https://shop.example/p/2", fields: {price: .now}, confirm: {urgent: false}, currency: USD}
    records: {url: stock/today.csv, key: sku}
destinations:
  chat: {apprise: "env:SLACK"}
alerts:
  - {name: Cheap, to: chat, vendors: [Acme Cloud, shop], categories: hosting, below: 49.90, severity: major}
"""


def read(text):
    return parse(text.encode(), Path())


def refusal(text):
    with pytest.raises(UsageError) as caught:
        read(text)
    return str(caught.value)


def test_short_forms_and_defaults_are_written_out():
    settings = read(FULL)
    acme, shop = settings.vendors
    assert (settings.site.url, settings.site.contact) == ("https://example.org/prices/", "me@example.org")
    assert (acme.id, shop.category, shop.mine) == ("acme-cloud", "Other", True)
    assert [(source.kind, source.name, source.every / timedelta(hours=1)) for source in acme.sources] == [
        ("plans", "", 1.5),
        ("terms", "", 1.5),
        ("terms", "Privacy", 336),
    ]
    assert acme.sources[0].options.tiers == {"pro": ("Growth", "Scale")}
    first, second, records = shop.sources
    assert (first.every, first.options.currency, first.confirm) == (timedelta(days=1), "EUR", Confirm(runs=3))
    assert (second.options.currency, second.confirm) == ("USD", Confirm(runs=3, urgent=False))
    assert second.options.fields == {"price": ".now", "title": "//h1"}
    assert (records.url, records.options.key) == ("stock/today.csv", ("sku",))
    assert records.options.fields == {}
    assert settings.alerts == (
        AlertRule("Cheap", ("chat",), ("acme-cloud", "shop"), ("Hosting",), severity="major", below=Decimal("49.9")),
    )
    assert secret_names(settings) == {"crawl": ["PROXY", "SHOP_KEY"], "notify": ["SLACK"]}


@pytest.mark.parametrize("text", ["", "# nothing\n", "---\n", "vendors:\n", "vendors: []\nsite:\nalerts: null", "{}"])
def test_empty_settings_are_valid(text):
    assert read(text) == Settings()


@pytest.mark.parametrize("name", ["NO", "on", "1.10", "010", "1:30", "2024-13-01", "Null", "37signals"])
def test_yaml_guesses_no_types(name):
    assert read(ACME.replace("Acme", name)).vendors[0].name == name


def test_names_that_differ_keep_their_own_ids():
    names = ["基本", "上級", "Pro", "Pro+", "Aux"]
    vendors = read(json.dumps({"vendors": [{"name": name, "terms": "https://a.example"} for name in names]})).vendors
    assert len({vendor.id for vendor in vendors} - {"aux"}) == len(names)


def test_a_category_has_one_spelling():
    text = ACME + "    category: Dev Tools\n  - {name: B, category: dev  tools, terms: https://b.example}"
    assert [vendor.category for vendor in read(text).vendors] == ["Dev Tools", "Dev Tools"]


def test_anchors_and_merges_share_settings():
    text = "vendors:\n- &a {name: A, every: 2h, terms: https://a.example}\n- {<<: *a, name: B}\n"
    first, second = read(text).vendors
    assert (second.name, second.sources) == ("B", first.sources)


@pytest.mark.parametrize(
    ("added", "line", "words"),
    [
        ("    priceing: https://a.example", 4, "priceing: unknown key in vendor; did you mean pricing?"),
        ("Crawl: {}", 4, "did you mean crawl?"),
        ("    name: Other\n    pricing: https://o.example", 4, "name appears twice, here and on line 2"),
        ("  - terms: https://a.example", 4, "needs `name`"),
        ("  - name: Other", 4, "Other has nothing to watch"),
        ("  - {name: ACME, terms: https://a.example}", 4, "line 2 has the id acme too"),
        ("    terms:\n    - https://a.example\n    - https://a.example", 6, "line 5 has this URL too"),
        ("    terms: [{id: t, url: https://a.example}, {id: t, url: https://b.example}]", 4, "the id t too"),
        ("    terms:", 4, "terms: has no value"),
        ("    terms: {name: Terms}", 4, "needs `url`"),
        ("    terms: acme.example/terms", 4, "starts with https://"),
        ("    terms: file:///notes.txt", 4, "starts with https://"),
        ("    terms: https://a.example:x/", 4, "port"),
        ("    terms: https://a.example/1\n      https://a.example/2", 4, "as a list"),
        ("    id: ../x", 4, "id: ../x is not made of"),
        ("    id: Acme", 4, "did you mean acme?"),
        ("    id: nul", 4, "Windows"),
        ("    select: #price", 4, "select: YAML takes what follows # for a comment"),
        ("    select: div #price", 4, "put quotes"),
        ("    ignore:\n    - nav #top", 5, "put quotes"),
        ("    select: [data-x]", 4, "put quotes"),
        ("    ignore: [data-ad]", 4, "'[data-ad]'"),
        ("    select: *.plan", 4, "not valid YAML"),
        ("    select: div >", 4, "not valid CSS"),
        ("    select: a::text", 4, "not valid CSS"),
        ("    select: //div[", 4, "not valid XPath"),
        ("    offers: {url: https://a.example, pattern: '(p'}", 4, "not a regular expression"),
        ('    offers: {url: https://a.example, pattern: "\\d+"}', 4, "single quotes"),
        ("    fields: {prize: .now}", 4, "did you mean price?"),
        ("    fields: {sku: .code}", 4, "none of this vendor's sources"),
        ("    offers: {url: https://a.example, fields: {plan: .card}}", 4, "unknown key in offers fields"),
        ("    pattern: /p/", 4, "only offers sources"),
        ("    currency: EURO", 4, "did you mean EUR?"),
        ("    currency: $", 4, "ISO 4217"),
        ("    language: German!", 4, "language tag"),
        ("    every: 12", 4, "a number and a unit"),
        ("    every: 1 month", 4, "not a duration"),
        ("    every: 0h", 4, "between a second and a year"),
        ("    mine: maybe", 4, "true or false"),
        ("    click: .annual", 3, "needs `render: true`"),
        ("    headers: {User-Agent: Mozilla}", 4, "sets this header itself"),
        ("    affiliate: https://a.example/go", 4, "{url}"),
        ("    records: a.csv", 4, "needs `key`"),
        ("    records: {url: ../a.csv, key: id}", 4, "inside the folder"),
        ("    records: {url: /tmp/a.csv, key: id}", 4, "inside the folder"),
        ("    records: {url: 'C:\\a.csv', key: id}", 4, "inside the folder"),
        ("    records: {url: .git/config, key: id}", 4, "hidden"),
        ("crawl: {delay: -1}", 4, "from 0 to 3600"),
        ("crawl: {delay: nan}", 4, "from 0 to 3600"),
        ("crawl: {retries: 2.5}", 4, "whole number"),
        ("crawl:\n  every:6h", 4, "plain space"),
        ("tiers: {profesional: Growth}", 4, "unknown key in tiers"),
        ("destinations: {a: {console: true, log: a.jsonl}}", 4, "exactly one"),
        ("destinations: {a: {webhook: env:HOOK}}", 4, "signs each delivery"),
        ("destinations: {chat: {console: true}}\nalerts: {name: a, to: caht}", 5, "did you mean chat?"),
        ("destinations: {c: {console: true}}\nalerts: {name: a, to: c, vendors: acne}", 5, "did you mean acme?"),
        ("destinations: {c: {console: true}}\nalerts: {name: a, to: c, undercut: true}", 5, "mine: true"),
        ("destinations: {c: {console: true}}\nalerts: [{name: a, to: c}, {name: a, to: c}]", 5, "another alert"),
        ("alerts: {name: a, to: c, types: price_increase}", 4, "did you mean price_increased?"),
        ("alerts: {name: a, to: c, below: '1,299'}", 4, "plain amount"),
        ("alerts: {name: a, to: c, seats: 2.5}", 4, "whole number of seats"),
        ("alerts: {name: a, to: c, quantity: 5}", 4, "needs the `unit`"),
        ("alerts: {name: a, to: c, quantity: 5, unit: GB, seats: 3}", 4, "one rule for each"),
        ("\tevery: 6h", 4, "spaces, not tabs"),
        ("    category: A: B", 4, "holds a colon"),
        ("    category: 'A\n", 4, "quotes"),
        ("    category: A\x00", 4, "control character"),
        ("    category: !!python/name:os.getcwd x", 4, "starts with !"),
        ("---\nvendors: []", 5, "second document"),
        ("site: *a", 4, "no such anchor"),
        ("site: &a [*a]", 4, "levels deep"),
        ("site: &a {<<: *a}", 4, "levels deep"),
        ("site: &a {}\ncrawl: &a {}", 5, "its own name"),
        ("tiers: [pro]", 4, "not a list"),
        ("    tiers: {pro: Growth}", 4, "unknown key in vendor"),
        ("alerts: {to: c}", 4, "needs `name`"),
        ("alerts: {name: a, to: []}", 4, "needs `to`"),
        pytest.param("site: " + "[" * 100_000, 4, "levels deep", id="deep nesting"),
        pytest.param(
            "site: [&a0 [x]" + "".join(f", &a{n + 1} [{f'*a{n}, ' * 9}]" for n in range(12)) + "]",
            4,
            "aliases stand for more than",
            id="alias bomb",
        ),
    ],
)
def test_a_mistake_is_named_with_its_line_and_remedy(added, line, words):
    message = refusal(ACME + added + "\n")
    assert message.startswith(f"vendors.yaml, line {line}: ")
    assert words in message


def test_all_mistakes_are_reported_at_once():
    assert re.findall(r"line (\d+)", refusal(ACME + "    evry: 1h\ncrawl: {delay: x}\n")) == ["4", "5"]
    assert refusal("vendors:\n" + "- name: x\n" * 30).endswith("and 10 more mistakes")


@pytest.mark.parametrize(
    "added",
    [
        "    terms: https://me:hunter2@a.example",
        "    terms: ftp://me:hunter2@a.example",
        "    terms: https://me:hunter2/@a.example",
        "    terms: {url: https://a.example/?fields=a,api_key=hunter2}",
        "    headers: {Authorization: Bearer hunter2}",
        "    headers: {X-Shop: Bearer hunter2}",
        "    headers: {X-API-Key: hunter2}",
        "    headers: {Cookie: s=hunter2}",
        "    headers: {X-API-Key:hunter2: x}",
        "    headers: 'X-API-Key: hunter2'",
        "    headers: {X-API-Key: *hunter2}",
        "crawl: {proxy: 'http://me:hunter2@proxy.example'}",
        "destinations: {a: {apprise: 'slack://hunter2'}}",
        "destinations: {a: {apprise: 'env:slack://hunter2'}}",
        "destinations: {a: {slack://hunter2}}",
        "destinations: {a: 'slack://hunter2'}",
        "destinations: {a: {webhook: 'https://a.example/hunter2', secret: env:S}}",
        "destinations: {a: {webhook: env:HOOK, secret: whsec_hunter2}}",
        "destinations: {a: {apprise: 'slack://hunter2}}",
        "alerts: {name: a, to: 'slack://hunter2'}",
    ],
)
def test_a_literal_secret_is_refused_and_not_repeated(added):
    assert "hunter2" not in refusal(ACME + added)


@pytest.mark.parametrize("kind", ["terms", "records"])
@pytest.mark.parametrize(
    ("name", "value"),
    [
        *((name, "hunter") for name in ("api_key", "apiKey", "X-API-KEY", "access_token", "client_secret", "password")),
        *((name, "hunter2") for name in ("token", "shop_token", "auth", "sig", "X-Amz-Signature", "PHPSESSID")),
        ("key", "AIzaSy-hunter2-9fQx"),
        ("api_key", "env:hunter-2"),
        ("anything", "env:hunter-2"),
    ],
)
def test_a_credential_in_a_query_is_refused_and_not_repeated(kind, name, value):
    text = (
        "vendors:\n- name: A\n" + "  key: id\n" * (kind == "records") + f"  {kind}: https://a.example/?page=2&{name}="
    )
    message = refusal(text + value)
    assert f"write ?{name}=env:NAME" in message
    assert "hunter" not in message
    assert secret_names(read(text + "env:A_KEY&more=1"))["crawl"] == ["A_KEY"]


@pytest.mark.parametrize(
    "query",
    [
        "key=A100&sort_key=price&keywords=mug2go&product_key=0123456789abcdef01",
        "key=enterprise_annual_plan",
        "token=usdc&tokens=1000000&pageToken=CiAKGjBp1234&max_tokens=4k",
        "author=ann&auth=false&pass=annual&passengers=2&session=summer2027&signature=collection",
        "api_key=&variant=40123456789012345&gclid=Cj0KCQiA1234567890abcdef",
    ],
)
def test_ordinary_parameters_are_no_credentials(query):
    assert read(ACME.replace("/pricing", f"/?{query}")).vendors[0].sources[0].url.endswith(query)


def test_a_link_does_not_lead_records_out_of_the_folder(tmp_path):
    (tmp_path / "archive").mkdir()
    (tmp_path / "archive/a.csv").symlink_to(tmp_path / "elsewhere.csv")
    with pytest.raises(UsageError, match="inside the folder"):
        parse(f"{ACME}    records: {{url: a.csv, key: id}}".encode(), tmp_path / "archive")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(folder, encoding):
    (folder / "vendors.yaml").write_bytes(FULL.replace("\n", "\r\n").encode(encoding))
    assert load(folder) == read(FULL)


def test_a_file_that_cannot_be_read_says_why(folder):
    with pytest.raises(UsageError, match="tracker init"):
        load(folder)
    (folder / "vendors.yml").touch()
    with pytest.raises(UsageError, match=r"rename vendors\.yml"):
        load(folder)
    (folder / "vendors.yaml").write_bytes(ACME.replace("Acme", "Büro").encode("cp1252"))
    with pytest.raises(UsageError, match=r"line 2: .* save the file as UTF-8"):
        load(folder)


@pytest.mark.parametrize(
    ("repository", "custom", "written", "url"),
    [
        ("Ann/prices", "", "", None),
        ("Ann/prices", "https://prices.example", "", "https://prices.example/"),
        ("Ann/prices", "https://prices.example", "site: {url: https://own.example/}", "https://own.example/"),
    ],
)
def test_on_actions_the_site_knows_its_address(monkeypatch, repository, custom, written, url):
    monkeypatch.setenv("GITHUB_REPOSITORY", repository)
    monkeypatch.setenv("TRACKER_SITE_URL", custom)
    site = read(written).site
    assert (site.url, site.repository) == (url, f"https://github.com/{repository}")


KEYS = st.sampled_from([*OPTIONS, "id", "name", "url", "pricing", "records", "price", "to", "<<"])
VALUES = st.recursive(
    st.none() | st.text(max_size=8) | st.sampled_from(["https://a.example", "true", "1h"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


@given(st.dictionaries(KEYS, VALUES, max_size=2), st.integers(0, len(FULL)), st.text(" \n:-#[]{}&*'\"é", max_size=3))
def test_any_text_gives_settings_or_a_located_mistake(vendor, at, noise):
    for text in (
        json.dumps({"vendors": [{"name": "A", "terms": "https://a.example"} | vendor]}),
        FULL[:at] + noise + FULL[at + 1 :],
    ):
        try:
            assert isinstance(read(text), Settings)
        except UsageError as error:
            assert re.match(r"vendors\.yaml, line \d+: ", str(error))


def test_plain_settings_load_no_heavy_library():
    code = "import sys, pathlib, tracker.config.load as m; m.load(pathlib.Path()); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert not {"lxml", "cssselect", "babel", "difflib", "httpx"} & set(modules)


def test_the_committed_schema_is_current():
    assert (ROOT / "vendors.schema.json").read_text("utf-8") == schema_text(), "run `make schema`"


def test_the_schema_agrees_with_the_loader():
    validator = jsonschema.Draft7Validator(schema())
    validator.check_schema(validator.schema)
    examples = re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)
    assert examples
    for text in (FULL, (ROOT / "vendors.yaml").read_text("utf-8"), *examples):
        assert read(text) != Settings()
        validator.validate(yaml.load(text, yaml.CSafeLoader))
    for added in ("    evry: 1h", "    id: ../x", "    every: 12", "destinations: {a: {apprise: 'slack://x'}}"):
        assert not validator.is_valid(yaml.safe_load(ACME + added))


def test_the_fields_are_those_that_the_readers_take():
    assert (set(KINDS["plans"].fields), set(KINDS["offers"].fields)) == (set(fields.FIELDS), set(selectors.FIELDS))


def test_every_key_is_documented():
    blocks = [block.get("anyOf", [block])[-1] for block in schema()["definitions"].values()]
    keys = [pair for block in blocks for pair in block["properties"].items()]
    assert {key for key, about in keys if "description" not in about or f"`{key}`" not in MANUAL} == set()


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (f"```yaml\n{ACME}```\n", "line 1: remove this line"),
        (ACME.replace("name: ", "name:\xa0"), "line 2: .* no-break"),
    ],
)
def test_what_pasting_brings_along_is_named(text, told):
    with pytest.raises(UsageError, match=told):
        read(text)
