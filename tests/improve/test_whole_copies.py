"""A bundle holds most of its site, and a twin has all of its page and none of the theme."""

import re

import pytest

from fingerpost.generation.bundle import Bundle
from fingerpost.generation.twins import doubt_of, markdown_of
from fingerpost.jobs.check.workflow import check
from fingerpost.jobs.generate.workflow import generate
from fingerpost.jobs.improve.edit_trials import EditTrials
from fingerpost.site.opening import open_site
from tests.generate.helpers import doc, docs
from tests.generate.kinds import prose
from tests.improve.test_in_place import run
from tests.sites import BASE, write_site

PAGES = {f"/p{n}/": f"Part {n}" for n in range(10)}
NUMBERED = "<pre>1 boil()\n2 pour()\n3 wait()</pre>"


def rewrite(site, count, main):
    for path, title in list(PAGES.items())[:count]:
        text = main.format(title=f"<h1>{title}</h1>", text=prose(path, 2))
        write_site(site, {f"{path[1:]}index.html": doc(title, main=text)})
    return site


def first_twin(folder, main, count=1):
    with open_site(rewrite(docs(folder, PAGES), count, main)) as site:
        page = site.pages.find(f"{BASE}p0/")
        doubt = doubt_of(site, page)
        return markdown_of(site, page), doubt and doubt.reason


@pytest.mark.parametrize(("damaged", "is_written"), [(2, True), (6, False)])
def test_generate_writes_no_bundle_that_lacks_much_and_says_why(tmp_path, damaged, is_written):
    site = rewrite(docs(tmp_path, PAGES), damaged, "{title}{text}" + NUMBERED)
    result = generate(site, out=site, full=True)
    said = [note for note in result.notes if note.startswith("llms-full.txt was not written")]

    assert (site / "llms-full.txt").exists() == ("llms-full.txt" in result.text) == is_written
    assert ["6 of 11 pages" in note for note in said] == [True] * (not is_written)
    assert not [found for found in check(site, store=None).findings if found.severity != "note"]


def test_improve_withdraws_its_bundle_once_it_would_lack_much(tmp_path, monkeypatch):
    site = docs(tmp_path, PAGES)
    with monkeypatch.context() as patch:
        patch.setattr(EditTrials, "_judge", lambda *_: (True, "it pays"))
        run(site)
    assert (site / "llms-full.txt").exists()

    run(rewrite(site, 6, "{title}{text}" + NUMBERED))
    assert not (site / "llms-full.txt").exists()
    assert "llms-full.txt" not in (site / "llms.txt").read_text()


@pytest.fixture
def bundled(monkeypatch):
    monkeypatch.setattr(EditTrials, "_judge", lambda *_: (True, "it pays"))

    def bundle_of(site):
        run(site)
        return (site / "llms-full.txt").read_text()

    return bundle_of


def test_a_bundle_has_no_doubted_text_and_its_entry_counts_what_it_has(tmp_path, bundled):
    site = docs(tmp_path, PAGES, {"llms.txt": f"# Acme\n\n## Parts\n\n- [Part 1]({BASE}p1/)\n"})
    bundled(site)
    assert ": the listed pages in one file" in (site / "llms.txt").read_text()

    text = bundled(rewrite(site, 1, "{title}<div>Ada, under 1 min</div>{text}"))
    assert "Ada" not in text and f"# Part 0\n\nSource: {BASE}p0/\n\n> This page's text is" in text
    assert ": 10 of the 11 listed pages in one file" in (site / "llms.txt").read_text()


def test_a_bundle_keeps_the_text_of_a_page_that_only_lacks_a_picture(tmp_path, bundled):
    text = bundled(rewrite(docs(tmp_path, PAGES), 1, "{title}{text}<canvas></canvas>"))
    assert "only its source shows" in text and "left out" not in text


def test_a_bundle_has_the_owners_sound_twin_with_links_that_hold(tmp_path, bundled):
    said = re.sub("</?p>", "\n\n", prose("/p0/", 2))
    twin = (
        "---\nid: a\n---\n> See [llms.txt](/llms.txt).\n\n"
        f"# Part 0[¶](#part-0)\n{said}[Next](../p1/) `pots[0](tin)`\n"
    )
    site = docs(tmp_path, PAGES, {"p0/index.md": twin})
    text = bundled(rewrite(site, 1, "{title}<div>Ada, under 1 min</div>{text}"))

    assert f"[Next]({BASE}p1/) `pots[0](tin)`" in text
    assert not re.search("left out|id: a|See|¶", text)


@pytest.mark.parametrize("line", ["[TABLE]", "[Skip to main content](#main)"])
def test_a_bundle_passes_over_an_owners_twin_with_a_mark_or_a_control(tmp_path, bundled, line):
    said = re.sub("</?p>", "\n\n", prose("/p0/", 2))
    site = docs(tmp_path, PAGES, {"p0/index.md": f"# Part 0\n\n{line}{said}"})
    text = bundled(rewrite(site, 1, "{title}{text}"))

    assert line not in text and "left out" not in text


def test_a_bundle_has_the_sites_name_and_the_order_of_the_index(tmp_path, bundled):
    entries = "".join(f"- [Part {n}]({BASE}p{n}/)\n" for n in reversed(range(10)))
    text = bundled(docs(tmp_path, PAGES, {"llms.txt": f"## Tea\n\n# Package index\n\n{entries}"}))

    assert text.startswith("# Acme\n")
    assert re.findall(r"(?m)^# Part (\d)", text) == list("9876543210")


@pytest.mark.parametrize("second", ["<span role=tabpanel aria-hidden=true></span>", ""])
@pytest.mark.parametrize("count", [1, 10])
def test_a_tab_with_no_text_costs_the_twin_though_the_prose_names_it(tmp_path, second, count):
    tabs = (
        "<p>Use the lever or the dial.</p><div><div role=tablist><button role=tab "
        "aria-selected=true>Lever</button><button role=tab>Dial</button></div>"
        f"<div role=tabpanel><pre>pull()</pre></div>{second}</div>"
    )
    assert first_twin(tmp_path, "{title}{text}" + tabs, count)[1] == "a tab that a script fills"


def test_a_notices_heading_is_not_the_title(tmp_path):
    notice = "<blockquote><h1>Wet paint</h1><p>Nobody has read this yet.</p></blockquote>"
    text, why = first_twin(tmp_path, notice + "<h2>Part 0</h2>{text}")
    assert text.startswith("# Part 0\n\n> **Wet paint**\n") and why is None


def test_a_title_that_many_pages_share_costs_the_twin(tmp_path):
    why = first_twin(tmp_path, "<div><h1>Wet paint</h1></div>{text}", 4)[1]
    assert why == "a title that other pages have"


@pytest.mark.parametrize(
    ("main", "words"),
    [
        (
            "{title}{text}<div class=search-results><div class=has-results>"
            "<h1><span></span> results matching <span></span></h1></div></div>",
            "matching",
        ),
        (
            "<div class=vp-page-title>{title}<div class=page-info>小于 1 分钟</div></div>{text}",
            "分钟",
        ),
        ("{title}{text}<ol><li><p>It is hot. <a href=#r2>↩<sup>2</sup></a></p></ol>", "↩"),
    ],
)
def test_a_twin_lacks_the_themes_words(tmp_path, main, words):
    text, why = first_twin(tmp_path, main, 10)
    assert words not in text and why is None


@pytest.mark.parametrize(
    ("main", "count", "why"),
    [
        ("{title}<div>Ada, under 1 min</div>{text}", 1, "interface text"),
        ("{title}{text}<ol><li>It is hot. <a href=#r>↑ back</a></ol>", 1, "interface text"),
        (
            "<h2>Find</h2><iframe src=https://find.example/search.html></iframe>{text}",
            1,
            "a control of its own",
        ),
    ],
)
def test_the_like_in_unknown_markup_costs_the_twin(tmp_path, main, count, why):
    text, found = first_twin(tmp_path, main, count)
    assert found == why, text


def test_a_bundle_that_adds_nothing_does_not_share_the_gain_of_child_indexes(tmp_path, monkeypatch):
    empty = Bundle(text="# Acme\n", pages=60, left_out=0, refusal="")
    monkeypatch.setattr("fingerpost.jobs.improve.site_edits.bundle_for", lambda *_: empty)
    pages = {f"/s{n // 15}/p{n}/": f"Part {n}" for n in range(60)}
    index = "# Acme\n" + "".join(
        f"\n## Shelf {n // 15}\n\n" * (n % 15 == 0)
        + f"- [{title}]({BASE}{path[1:]}): {re.sub('</?p>', ' ', prose(title, 2))}\n"
        for n, (path, title) in enumerate(pages.items())
    )
    result = run(site := docs(tmp_path, pages, {"llms.txt": index}))

    kept = [edit for edit in result.edits if edit.status == "kept"]
    assert {"split", "shorten-root"} & {edit.kind for edit in kept}
    assert not any("llms-full.txt" in edit.summary for edit in kept)
    assert not (site / "llms-full.txt").exists()
