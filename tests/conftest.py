import os

import pytest
from hypothesis import HealthCheck, settings

from tests.market import Market
from tests.web import Web

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    """Keep proxies, a set clock and GitHub's own variables away from the tests."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith(("GITHUB_", "TRACKER_")):
            monkeypatch.delenv(name)


@pytest.fixture
def web():
    with Web() as server:
        yield server


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty current folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def market(web, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Market(web)
