"""The comparison table beside the cards: how it is read, and what is news in it."""

import pytest

from tests.detect.pages import CROSS, PRO, ROWS, TICK, page, plans, swapped, table, told, without

NAMES = ("Starter", "Pro", "Business")
MOVED = "moved “SSO” from Pro to a dearer plan, Business ($50 a month)"


def cells(tag, *texts):
    return "".join(f"<{tag}>{text}</{tag.split()[0]}>" for text in texts)


def sticky(rows):
    head, body = table(rows).split("</thead>")
    return f"<div><div class=sticky>{head}</thead></table></div><h3>Core</h3><table>{body}</div>"


def sections(rows):
    pairs = list(rows.items())
    return table(dict(pairs[:2])) + "<h3>Security</h3>" + table(dict(pairs[2:]), ("Security", *NAMES))


def grid(rows):
    body = (cells("div", label, *values) for label, values in rows.items())
    return f"<div>{cells('div class=row', cells('div', 'Features', *NAMES), '<h4>Core</h4>', *body)}</div>"


def wrapped(rows):
    body = (f"<p>{label}</p><div>{cells('span', *values)}</div>" for label, values in rows.items())
    return f"<div>{cells('div', '<p></p><div>' + cells('h4', *NAMES) + '</div>', *body)}</div>"


def flat(rows):
    body = "".join(cells("div class=what", label) + cells("div class=is", *values) for label, values in rows.items())
    return f"<div>{cells('div', '', *NAMES)}<div class=title>Core</div>{body}</div>"


def for_phones(rows):
    named = {
        label: [f"<b>{n}</b><p>{v}</p>" for n, v in zip(NAMES, values, strict=True)] for label, values in rows.items()
    }
    return table(named)


def backwards(rows):
    return table(
        {label: values[::-1] for label, values in rows.items()}, ("", *(f"{name} plan" for name in NAMES[::-1]))
    )


ICONS = [
    ("✓", "—"),
    ("Yes", "No"),
    ("<img alt=Included src=a.png>", ""),
    ("<svg><path d='M1 2l3 4'/></svg>", "<svg><path d='M9 9h4'/></svg>"),
    ("<img src=/7f3a.svg>", "<span>--</span>"),
    ("<svg></svg><span class=sr-only>Included in this plan</span>", "<span class=sr-only>Not included</span>"),
    (TICK, "Add-on"),
]
LAYOUTS = [(build, TICK, CROSS) for build in (sticky, sections, grid, wrapped, flat, for_phones, backwards)]
LAYOUTS += [(build, *icons) for icons in ICONS for build in (table, grid)]


@pytest.mark.parametrize(("build", "tick", "cross"), LAYOUTS)
def test_a_feature_moves_up_a_tier_in_any_markup(build, tick, cross):
    old, new = (
        page(below=build(rows).replace(TICK, tick).replace(CROSS, cross))
        for rows in (ROWS, ROWS | {"SSO": (CROSS, CROSS, TICK)})
    )
    pro = plans(old)["pro"]
    assert (pro.table, pro.lacks) == (("Mobile apps", "SSO", "Storage: 100 GB", "Time tracking"), ("Audit log",))
    assert set(pro.card) == set(PRO)
    assert ("100", "GB") in [(limit.value, limit.unit) for limit in pro.limits]
    assert (told(old, new), told(new, old), told(page(below=table()), old)) == ([MOVED], ["added “SSO” to Pro"], [])


@pytest.mark.parametrize(
    "below",
    [
        table({"Price": ("$1", "$2", "$3"), "SSO": (TICK, CROSS, CROSS)}, ("", "Us", "Rival", "Others")),
        f"<h2>Why us</h2><div>{cells('div', 'Fast', 'Safe', 'Fair', 'Open')}</div>",
    ],
)
def test_other_tables_and_lists_give_no_features(below):
    assert not any(plan.table for plan in plans(page(below=below)).values())


def test_values_that_are_also_names_do_not_head_the_table():
    read = plans(page(below=table({"Support": ("Pro", "Business", "Custom")} | ROWS)))
    assert {"Support: Business", "SSO"} <= set(read["pro"].table)


def test_a_table_that_comes_or_goes_whole_is_no_news():
    full, less = page(below=table()), page(without(PRO, "Themes"))
    assert told(full, page()) == told(page(), full) == []
    assert told(full, less) == told(page(), less + table()) == ["no longer lists “Themes” in Pro"]


def test_a_table_with_none_of_the_same_rows_is_another_table():
    other = table({"Call recording": (CROSS, TICK, TICK), "Phone numbers": ("1", "5", "20")})
    assert told(page(below=table()), page(below=other)) == []


def test_a_table_that_folds_to_its_first_rows_is_no_news():
    short = page(below=table({"Storage": ROWS["Storage"]}))
    assert told(page(below=table()), short) == told(short, page(below=table())) == []


def test_a_row_that_goes_is_a_loss_unless_another_takes_its_place():
    rest = {label: values for label, values in ROWS.items() if label != "Audit log"}
    assert told(page(below=table()), page(below=table(rest))) == ["no longer lists “Audit log” in Business"]
    renamed = page(below=table(rest | {"Activity history": ROWS["Audit log"]}))
    assert [each[:5] for each in told(page(below=table()), renamed)] == ["held:"] * 2


def test_a_limit_on_both_card_and_column_is_told_once():
    old, new = (
        page(
            swapped(PRO, "Themes", f"{size} GB storage"),
            below=table(ROWS | {"Storage": ("5 GB", f"{size} GB", "1 TB")}),
        )
        for size in (100, 40)
    )
    [cut] = told(old, new)
    assert cut.startswith("cut a limit of Pro from “100 GB storage” to “40 GB storage”")


def test_a_move_in_the_table_is_confirmed_or_undone_by_the_next_crawl(market):
    old, new = page(below=table()), page(below=table(ROWS | {"SSO": (CROSS, CROSS, TICK)}))
    market.crawl(old, new, old, new, new)
    assert [(c["summary"], c["status"]) for c in market.changes()] == [(MOVED, "reverted"), (MOVED, "confirmed")]
    market.check()
