"""The guide is followed as it is written, against a vendor on loopback and a stand-in for GitHub."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.job.runner import Api, GitHub, git
from tests.market import pricing

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
HOME = "<meta property=og:site_name content=Acme><a href=/pricing>Pricing</a>"
NOTICE = "<p>From April 1, the price of Pro will increase to $15 a month.</p>"
LOOPBACK = "crawl: {allow_private: true, delay: 0}"
EXAMPLE_ID = "3f2a41c07d9e5b16"


class Operator:
    """Types the guide's commands in order, with this test's addresses in place of the examples."""

    def __init__(self, folder, examples):
        self.blocks = re.findall(r"(?s)```(\w+)\n(.*?)```", (ROOT / "docs/guide.md").read_text("utf-8"))
        self.folder, self.examples, self.output = folder, examples, ""
        self.environment = os.environ | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "GIT_CONFIG_GLOBAL": os.devnull,
            **{f"GIT_{role}_NAME": "Ann" for role in ("AUTHOR", "COMMITTER")},
            **{f"GIT_{role}_EMAIL": "ann@example.org" for role in ("AUTHOR", "COMMITTER")},
        }

    def next_block(self, language):
        found, text = self.blocks.pop(0)
        assert found == language
        return re.sub("|".join(map(re.escape, self.examples)), lambda example: self.examples[example[0]], text)

    def types(self, now):
        script = self.next_block("sh")
        assert set(re.findall(r"://([\w.]+)", script)) <= {"127.0.0.1"}
        environment = self.environment | {"TRACKER_NOW": now}
        done = subprocess.run(
            ["sh", "-ec", f"{script}pwd"], cwd=self.folder, env=environment, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stdout + done.stderr
        self.output, self.folder = done.stdout, Path(done.stdout.splitlines()[-1])

    def sees(self, output=None):
        assert self.next_block("text").strip() in (output or self.output)


@pytest.fixture
def github(tmp_path):
    with Api() as api:
        yield GitHub(tmp_path, api)


def messages(web):
    return "\n".join(json.loads(body)["message"] for body in web.posted)


def test_the_guide_leads_to_a_live_archive_a_review_and_an_alert(github, web, tmp_path):
    web.posted = []
    web.pages |= {"/": HOME, "/pricing": pricing(12, starter=6)}
    web.pages["/chat"] = lambda handler: web.posted.append(handler.body) or "ok"
    chat = web.url("/chat").replace("http", "json")
    examples = {
        "https://acme.example": web.origin,
        "https://github.com/YOUR-NAME/prices.git": str(github.remote),
        "YOUR-APPRISE-URL": chat,
        "tracker init\n": f"tracker init\necho '{LOOPBACK}' >> vendors.yaml\n",
    }
    (tmp_path / "clone").mkdir()
    ann = Operator(tmp_path / "clone", examples)
    assert "pip install ." in ann.next_block("sh")  # not run, since tests have no network; .ci/installed.py covers it

    for _ in ("start an archive", "take the first readings"):
        ann.types("2027-03-01T06:00:00Z")
        ann.sees()
    ann.types("2027-03-01T06:10:00Z")
    site = github.run("2027-03-01T06:20:00Z", "build", "workflow_dispatch", task="publish").folder / "site"
    assert "$12" in (site / "vendors/acme/index.html").read_text("utf-8")

    web.pages["/pricing"] = pricing(12, starter=6, extra=NOTICE)
    job = github.run("2027-03-02T06:00:00Z")
    [held] = job.folder.glob("data/changes/acme/*.json")
    examples |= {EXAMPLE_ID: held.stem, EXAMPLE_ID[:10]: held.stem[:10]}
    assert f"{held.stem[:10]}: approve" in job.summary
    ann.types("2027-03-02T07:00:00Z")
    ann.sees()
    ann.types("2027-03-02T07:10:00Z")
    assert "Start the publish task" in github.run("2027-03-02T07:11:00Z", event="push").ran
    site = github.run("2027-03-02T07:12:00Z", "build", "workflow_dispatch", task="publish").folder / "site"
    assert "posted a notice" in (site / "feed.xml").read_text("utf-8")

    ann.types("2027-03-02T08:00:00Z")
    assert "This is a test" in messages(web)
    github.secrets["ALERT_URL"] = chat
    ann.types("2027-03-02T08:10:00Z")
    web.pages["/pricing"] = pricing(15, starter=6)
    for now in ("2027-04-01T06:00:00Z", "2027-04-02T06:00:00Z"):
        assert "raised Pro" not in messages(web)
        assert not github.run(now).failed
    ann.sees(messages(web))
    ann.types("2027-04-02T07:00:00Z")
    assert re.search(r"confirmed +major +Acme raised Pro", ann.output)
    assert (ann.blocks, git(ann.folder, "status", "--short")) == ([], "")


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.+)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
