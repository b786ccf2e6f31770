from datetime import timedelta

import feedparser
import pytest
from lxml import etree, html

from tests.command import tracker
from tests.publish.story import HOSTILE, START, URL, Story, catalogue, plans, vendor
from tracker.model.news import Bulletin
from tracker.publish.feeds import LEAST_ENTRIES, recent

both = pytest.mark.parametrize("name", ["feed.xml", "atom.xml"])


def parse(story, path):
    feed = feedparser.parse((story.site / path).read_bytes())
    assert not feed.bozo, feed.bozo_exception
    return feed


def titles(story, path):
    return [entry.title for entry in parse(story, path).entries]


def text(entry):
    return html.fromstring(entry.summary).text_content()


def feed_files(story):
    return {file: file.read_bytes() for name in ("feed.xml", "atom.xml") for file in story.site.rglob(name)}


@both
def test_only_confirmed_live_changes_are_entries_newest_first(showcase, name):
    openings = (
        "Acme raised Plus from $15 to $18",
        "Acme renamed Pro",
        "Acme changed its Terms",
        "Acme raised Pro from $12",
    )
    found = titles(showcase, f"vendors/acme/{name}")
    assert all(title.startswith(opening) for title, opening in zip(found, openings, strict=True)), found


def test_both_formats_agree_and_are_dated_by_the_confirming_run(showcase):
    rss, atom = (
        [(e.id, e.published_parsed) for e in parse(showcase, name).entries] for name in ("feed.xml", "atom.xml")
    )
    assert rss == atom
    assert len(dict(rss)) == len(rss)
    assert rss[-1][1][:4] == (START + timedelta(weeks=4)).timetuple()[:4]


@both
def test_an_entry_is_whole_and_its_links_are_absolute(showcase, name):
    feed = parse(showcase, f"vendors/acme/{name}")
    entry = feed.entries[-1]
    assert "Between 19 Jan 2026, 06:00 UTC and 26 Jan 2026, 06:00 UTC" in text(entry)
    assert html.fromstring(entry.summary).xpath("//@href") == [entry.link, "https://acme.example/pricing"]
    assert entry.link.startswith(f"{URL}changes/")
    links = {link.rel: link.href for link in feed.feed.links}
    assert links == {"self": f"{URL}vendors/acme/{name}", "alternate": f"{URL}vendors/acme/"}


@both
def test_a_vendors_markup_stays_text(showcase, name):
    entry = parse(showcase, f"vendors/bolt/{name}").entries[-1]
    assert f"added “{HOSTILE}”" in text(entry)
    title = html.fromstring(f"<p>{entry.title}</p>").text if entry.title_detail.type == "text/html" else entry.title
    assert f"added “{HOSTILE}”" in title


@both
def test_a_redline_reads_without_styles(showcase, name):
    [entry] = [entry for entry in parse(showcase, name).entries if "Terms" in entry.title]
    assert "We [−do not−]{+may+} sell your personal data" in text(entry)


def test_many_similar_drops_are_one_sale(showcase):
    [entry] = parse(showcase, "categories/shops/atom.xml").entries
    assert entry.title == "Shop cut 7 prices by 15% to 20%"
    assert text(entry).count("cut Mug number") == 7


def test_the_major_feed_leaves_out_minor_news(showcase):
    everything, major = (set(titles(showcase, path)) for path in ("atom.xml", "major/atom.xml"))
    assert "Acme renamed Pro to Plus" in everything - major
    assert "Acme changed its Terms of Service: data sharing" in major


def test_a_rebuild_without_news_changes_no_byte(story):
    before = feed_files(story.shows(plans(), plans(15), plans(15)).build())
    assert feed_files(story.shows(plans(15), plans(11), plans(15), plans(15)).build()) == before


def test_a_retraction_is_a_new_entry_and_the_old_one_keeps_its_id(story):
    [report] = parse(story.shows(plans(), plans(15), plans(15)).build(), "atom.xml").entries
    tracker("retract", story.change("price_increased").id, "--reason", "We misread it.", now="2026-03-01")
    story.configure(url="https://moved.example/")
    correction, original = parse(story.build(), "atom.xml").entries
    assert (original.id, original.published, original.updated) == (report.id, report.published, correction.updated)
    assert original.title == f"Retracted: {report.title}"
    assert "since been retracted" in text(original)
    assert correction.title == f"Correction, retracted: {report.title}"
    assert "We misread it." in text(correction)


def test_a_sale_says_when_one_of_its_reports_is_retracted(folder):
    story = Story(folder, vendor("shop", kinds=("offers",)))
    story.shows(catalogue(*[20] * 6), catalogue(*[24] * 6), name="shop/offers")
    [report] = parse(story.build(), "atom.xml").entries
    story.now += timedelta(days=1)
    _, original = parse(story.retract(story.change("price_increased")).build(), "atom.xml").entries
    assert (original.id, original.title) == (report.id, "1 of 6 since retracted: Shop raised 6 prices by 20%")
    assert (original.updated > report.updated, "by 20%. 1 of 6 since retracted." in text(original)) == (True, True)


@both
def test_an_entry_quotes_the_changed_lines_so_that_they_read_without_styles(showcase, name):
    entry = text(parse(showcase, f"vendors/acme/{name}").entries[-1])
    assert "Before: Pro | [−$12−] per user / monthAfter: Pro | {+$15+} per user / month" in entry


def test_a_confirmed_change_that_proves_to_be_a_test_is_corrected(story):
    story.configure(every="1d")
    story.shows(*map(plans, (12, 15, 15, 12, 15)))
    found = titles(story.build(), "feed.xml")
    assert any(title.startswith("Correction, reverted: Acme raised Pro") for title in found)
    assert any("price test" in title for title in found)


@pytest.mark.parametrize(("apart", "kept"), [(timedelta(minutes=1), 500), (timedelta(days=2), LEAST_ENTRIES)])
def test_a_busy_day_drops_nothing(apart, kept):
    bulletins = [Bulletin("acme", str(number), START + apart * number, False, ()) for number in range(500)]
    assert recent(bulletins) == bulletins[::-1][:kept]


def test_feeds_can_be_discovered_and_imported(showcase):
    listed = etree.parse(showcase.site / "feeds/all.opml").xpath("//outline[@type='rss']/@xmlUrl")
    assert {f"{URL}{folder}feed.xml" for folder in ("", "major/", "categories/hosting/", "vendors/acme/")} <= set(
        listed
    )
    assert all((showcase.site / url.removeprefix(URL)).is_file() for url in listed)
    found = html.fromstring(showcase.read("vendors/acme/")).xpath("//link[@rel='alternate']/@href")
    assert found == ["../../vendors/acme/feed.xml", "../../vendors/acme/atom.xml"]
