"""Using the renewal brief as a reader does."""

from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import expect

GO = """hash => new Promise(resolve => {
    addEventListener("hashchange", resolve, {once: true});
    location.hash = hash;
})"""


def open_brief(page, today, fragment=""):
    page.clock.set_fixed_time(f"{today}T12:00:00")
    page.goto(f"brief/{fragment}")
    expect(page.locator("#holdings")).to_be_visible()
    return page


def settled(page):
    page.wait_for_selector("#lines[aria-busy=false]", state="attached")
    return page


def show(page, *contracts, case=None):
    """Follow a link within the open page, which is far quicker than loading it again."""
    page.evaluate(GO, "&".join(map(urlencode, (*[{"case": case}] * bool(case), *contracts))))
    return settled(page)


def take(page, data, name="contracts.csv"):
    """Choose a file, and return what the page says of it."""
    page.locator("#status").evaluate("node => node.replaceChildren()")
    buffer = data if isinstance(data, bytes) else data.encode()
    page.set_input_files("#file", {"name": name, "mimeType": "text/csv", "buffer": buffer})
    return page.wait_for_selector("#status:not(:empty)").text_content()


def saved(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    return Path(download.value.path()).read_bytes()


def sums(page):
    return page.locator("#lines .sums td").all_text_contents()
