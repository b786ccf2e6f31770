"""What becomes of a change over several runs."""

import random

import pytest

from tests.command import rows
from tests.market import events, in_turn, pricing, write_settings
from tests.web import Reply

UP, DOWN, TEST = "price_increased", "price_decreased", "price_test"
CHALLENGE = "<title>Just a moment...</title><p>Checking your browser"
EURO = pricing(36, sign="€")
HALF = pricing(keep=2)

STORIES = {
    "a first reading is a baseline": ([40], []),
    "first sight is pending": ([40, 45], [(UP, "pending", "40", "45", 1)]),
    "the next run confirms": ([40, 45, 45, 45], [(UP, "confirmed", "40", "45", 1)]),
    "a flash sale is never confirmed": ([40, 31, 40, 40], [(DOWN, "reverted", "40", "31", 1)]),
    "a second move replaces a pending one": (
        [40, 45, 50, 50],
        [(UP, "reverted", "40", "45", 1), (UP, "confirmed", "40", "50", 2)],
    ),
    "creep adds up": ([40, 40.2, 40.4, 40.6, 40.6], [(UP, "confirmed", "40", "40.60", 3)]),
    "pennies are no test": ([40, 40.3, 40, 40.3, 40, 40.3], []),
    "a challenge page is no news": ([40, CHALLENGE, CHALLENGE, 40], []),
    "an outage delays confirmation": ([40, 45, Reply(status=503), 45], [(UP, "confirmed", "40", "45", 1)]),
    "another currency is no news": ([40, EURO, EURO, 40], []),
    "another currency leaves a change pending": ([40, 45, EURO, 45], [(UP, "confirmed", "40", "45", 1)]),
    "half a page is no news": ([40, HALF, HALF, HALF, 40], []),
    "three switches are a test, which reverts even the confirmed": (
        [40, 46, 46, 40, 40, 46, 46],
        [(UP, "reverted", "40", "46", 1), (TEST, "confirmed", "40", "46", 1), (DOWN, "reverted", "46", "40", 3)],
    ),
    "three prices in turn are a test too": (
        [40, 46, 46, 52, 52, 40, 40, 46, 46, 52, 52],
        [
            (UP, "reverted", "40", "46", 1),
            (UP, "reverted", "46", "52", 3),
            (DOWN, "reverted", "52", "40", 5),
            (TEST, "confirmed", "40", "46", 1),
        ],
    ),
    "two sales of different depths are no test": (
        [40, 31, 31, 40, 40, 35, 35, 40, 40],
        [
            (DOWN, "confirmed", "40", "31", 1),
            (UP, "confirmed", "31", "40", 3),
            (DOWN, "confirmed", "40", "35", 5),
            (UP, "confirmed", "35", "40", 7),
        ],
    ),
    "a third price during a test is an ordinary change": (
        [40, 46, 40, 46, 55, 55],
        [(UP, "reverted", "40", "46", 1), (TEST, "confirmed", "40", "46", 1), (UP, "confirmed", "40", "55", 4)],
    ),
}


@pytest.mark.parametrize(("pages", "expected"), STORIES.values(), ids=STORIES)
def test_story(market, pages, expected):
    market.crawl(*pages)
    assert sorted(market.story()) == sorted(expected)
    market.check()


def test_a_change_is_fetched_three_more_times_and_a_quiet_page_once(market):
    market.crawl(40, 40)
    assert market.web.hits("/pricing") == 2
    assert market.crawl(45)[0]["fetches"] == 4
    assert market.web.hits("/pricing") == 6


def test_a_change_is_dated_by_the_last_old_and_first_new_sight(market):
    market.crawl(40, 40, Reply(status=500), Reply(status=500), 45, 45)
    [change] = market.changes()
    assert (market.run_at(change["before"]["time"]), market.run_at(change["first_seen"])) == (1, 4)
    assert [(move["status"], market.run_at(move["time"])) for move in change["history"]] == [
        ("pending", 4),
        ("confirmed", 5),
    ]
    assert change["history"][0]["confidence"] < change["confidence"]


@pytest.mark.parametrize(("winner", "news"), [(46, [(UP, "confirmed", "40", "46", 3)]), (40, [])])
def test_disagreement_is_one_test_that_ends_after_six_steady_runs(market, winner, news):
    market.crawl(40, in_turn(pricing(46), pricing(40)), in_turn(pricing(46), pricing(40)), *[winner] * 5)
    assert market.story() == [(TEST, "confirmed", "40", "46", 1)]
    market.crawl(winner)
    assert market.story()[1:] == news
    market.check()


def test_each_change_is_confirmed_on_its_own(market):
    both = ("Email support", "Audit log")
    market.crawl(pricing(features=both), pricing(45, features=both), pricing(45), pricing(45, features=both))
    assert [(c["type"], c["status"]) for c in market.changes()] == [(UP, "confirmed"), ("feature_removed", "reverted")]


def test_a_feature_that_comes_and_goes_within_a_run_opens_nothing(market):
    market.crawl(40, in_turn(pricing(features=("Email support", "Audit log")), pricing()), 40)
    assert market.story() == []


def test_half_a_page_is_believed_after_three_days_and_dated_at_first_sight(market):
    assert market.crawl(40, *[HALF] * 6)[0]["outcome"] == "doubted"
    assert market.story() == []
    market.crawl(HALF, HALF)
    found = [(c["type"], c["subject"], c["status"], market.run_at(c["first_seen"])) for c in market.changes()]
    assert sorted(found) == [("plan_removed", "Business", "confirmed", 1), ("plan_removed", "Pro", "confirmed", 1)]
    market.check()


def test_a_lasting_currency_becomes_the_baseline_after_two_weeks(market):
    market.crawl(40, *[EURO] * 29, pricing(39, sign="€"), pricing(39, sign="€"))
    assert [event["code"] for event in events("noted")] == ["currency_switched", "currency_adopted"]
    assert market.story() == [(UP, "confirmed", "36", "39", 30)]


def test_prices_that_all_become_contact_us_are_withdrawn(market):
    cards = "".join(
        f"<div><h3>{name}</h3><p>Contact us</p><ul><li>{projects} projects</li><li>Email support</li></ul></div>"
        for name, projects in [("Solo", 3), ("Starter", 20), ("Pro", 100), ("Business", "Unlimited")]
    )
    hidden = f"<title>Pricing</title><h1>Pricing</h1><section>{cards}</section>"
    assert market.crawl(hidden)[0]["outcome"] == "refused"
    market.crawl(pricing().replace("Free", "Solo").replace("$0", "$5"), hidden.replace("Pricing", "Plans"), hidden)
    assert {(c["type"], c["status"]) for c in market.changes()} == {("pricing_withdrawn", "confirmed")}


def test_a_source_can_override_its_policy(market):
    market.watch(confirm={"runs": 1, "refetches": 0})
    market.crawl(40, 45)
    assert market.story() == [(UP, "confirmed", "40", "45", 1)]
    assert market.web.hits("/pricing") == 2


@pytest.mark.parametrize("seed", range(6))
def test_live_equals_replayed_and_every_reported_price_was_shown(market, seed):
    rng = random.Random(seed)
    shown = [35, 40]
    market.crawl(35, 40)
    for _ in range(20):
        shown.append(shown[-1] if rng.random() < 0.5 else rng.choice([40, 40.25, 46, 52]))
        page = pricing(shown[-1], features=rng.choice([("Email support",)] * 3 + [("Email support", "SSO")]))
        market.crawl(rng.choice([page] * 6 + [EURO, HALF, CHALLENGE, in_turn(page, pricing(40))]))
    moves = [entry for entry in market.story() if entry[0] in (UP, DOWN)]
    assert moves
    for _, _, old, new, run in moves:
        assert float(new) in (shown[run], 40)
        assert float(old) in shown[:run]
    market.check()
    assert rows("replay", "--reread") == []


def test_a_plan_that_returns_renamed_and_dearer_cites_the_page_that_had_its_old_price(market):
    renamed = pricing().replace("Business", "Business Plus").replace("$199", "$249")
    market.crawl(40, pricing(keep=3), renamed, renamed)
    [rise] = (change for change in market.changes() if change["type"] == UP)
    assert (rise["status"], market.run_at(rise["before"]["time"])) == ("confirmed", 0)
    market.check()


def test_a_translation_is_never_news_and_a_mended_lang_hides_none(market):
    def german(price):
        return pricing(price).replace("lang=en", "lang=de").replace("projects", "Vorhaben").replace("Email s", "Hilfe")

    assert "another language (de, not en)" in market.crawl(40, german(48))[0]["reason"]
    market.crawl(*[german(48)] * 7, *[german(52).replace("lang=de", "lang=fr")] * 2)
    assert market.story() == [(UP, "confirmed", "48", "52", 9)]


def test_a_translation_that_declares_no_language_is_doubted_too(market):
    english = pricing(features=("Audit log", "Custom domains", "Daily backups", "Phone support"))
    words = "Free Gratis|Starter Inicial|>Pro< >Profesional<|Business Empresa|projects proyectos|support ayuda"
    spanish = (
        english.replace("Audit log", "Auditoría").replace("Custom domains", "Dominios").replace("Daily b", "Copias")
    )
    for pair in words.split("|"):
        spanish = spanish.replace(*pair.split())
    assert "same prices under other words" in market.crawl(english, spanish, spanish)[0]["reason"]
    assert market.story() == []


def test_bullets_tell_a_translation_that_kept_its_lang(market):
    bullets = (
        "Soporte por correo electrónico prioritario",
        "Imágenes de contenedor ilimitadas cada semana",
        "Escaneo básico de vulnerabilidades con informes detallados",
        "Acuerdo de nivel de servicio para empresas grandes",
        "Recursos informáticos dedicados, facturados mensualmente",
        "Acceso completo desde dispositivos móviles registrados",
    )
    spanish = pricing(48, features=bullets).replace("projects", "proyectos")
    assert "another language (es, not en)" in market.crawl(40, spanish)[0]["reason"]


CLAUSES = {
    "refunds": "You may cancel at any time, and we refund the unused part of the month.",
    "support": "We answer questions by email on weekdays, usually within one working day.",
    "data": "We keep your files only for as long as your account is open.",
}
ARBITRATION = {"disputes": "All disputes are settled by binding arbitration, and you waive any class action."}
LATER = {"refunds": "You may cancel at any time, but we do not refund any part of the month."}


@pytest.mark.parametrize(("third", "first_status"), [(ARBITRATION | LATER, "confirmed"), (LATER, "reverted")])
def test_an_edit_of_terms_is_confirmed_by_a_version_that_keeps_it(market, third, first_status):
    def terms(edits):
        clauses = "".join(f"<h2>{name.title()}</h2><p>{text}</p>" for name, text in (CLAUSES | edits).items())
        usual = "".join(
            f"<p>These terms of service govern use number {n} of the service by you.</p>" for n in range(20)
        )
        return f"<html lang=en><title>Terms of Service</title><h1>Terms of Service</h1>{usual}{clauses}"

    write_settings([{"name": "Acme", "terms": market.web.url("/pricing")}])
    market.crawl(terms({}), terms(ARBITRATION))
    [opened] = market.changes()
    market.crawl(terms(third), terms(third))
    first, second = market.changes()
    assert (first["id"], first["status"], second["status"]) == (opened["id"], first_status, "confirmed")
    assert [edit["heading"] for edit in second["detail"]] == ["Refunds"]
    market.check()
