"""Search, and the matching of typed names, in real Chromium."""

NAMES = ["Driftmoor", "Żółw — Cloud", "Pro", "Pro+", "Plan 200", "O’Reilly™", "基本"]
TYPED = {
    "DRIFT-MOOR": [["Driftmoor", 1]],
    "Driftmor": [["Driftmoor", 0.8]],
    "Drifttmoor": [["Driftmoor", 0.8]],
    "Briftmoor": [["Driftmoor", 0.8]],
    "Dirftmoor": [["Driftmoor", 0.8]],
    "Driftmoor, Inc.": [["Driftmoor", 0.6]],
    "Driftmor Inc": [["Driftmoor", 0.4]],
    "Drftmor": [],
    "zolw cloud": [["Żółw — Cloud", 1]],
    "pro": [["Pro", 1], ["Pro+", 0.6]],
    "Pro Plus": [["Pro+", 1], ["Pro", 0.6]],
    "Plan 300": [],
    "oreilly": [["O’Reilly™", 1]],
    "基本": [["基本", 1]],
    "?!": [],
}


def test_a_typed_name_is_matched_forgivingly(page):
    page.goto("bot/")
    script = """async ([typed, names]) => {
        const { bestMatches } = await import("../static/match.js");
        return typed.map(text => bestMatches(text, names).map(({ item, sure }) => [item, sure]));
    }"""
    assert dict(zip(TYPED, page.evaluate(script, [list(TYPED), NAMES]), strict=True)) == TYPED
