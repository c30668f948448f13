"""A twin is written only where it can stand for its page, and costs the owner no words."""

import pytest

from fingerpost.generation.twins import doubt_of
from fingerpost.jobs.check.workflow import check
from fingerpost.jobs.generate.workflow import generate
from fingerpost.site.opening import open_site
from tests.generate.helpers import doc, docs, files_in
from tests.generate.kinds import prose
from tests.improve.test_in_place import run
from tests.sites import BASE, write_site

PAGES = {f"/p{n}/": f"Part {n}" for n in range(10)}
TITLE, TEXT = "<h1>Part 1</h1>", prose("/p1/", 2)
WIDGET = "<div><h3>Acme</h3><p>Tools for tea</p><a href='/p2/'>Tags</a></div>"
POST = "<template><h3><a href='/p{0}/'>What is new in release {0} of the kettle</a></h3></template>"
UNTRUSTED = {
    "widgets around a list that a script fills": f"<div id=posts></div>{WIDGET}",
    "templates": TITLE + "".join(map(POST.format, range(4))) + WIDGET,
    "text that was taken for the theme's": f"{TITLE}{TEXT}<div role=dialog>{prose('x', 4)}</div>",
}


def site_with(folder, main, files=(), paths=("/p1/",)):
    site = docs(folder, PAGES, files)
    for path in paths:
        write_site(site, {f"{path[1:]}index.html": doc(PAGES[path], main=main(PAGES[path]))})
    return site


@pytest.mark.parametrize("name", UNTRUSTED)
def test_a_page_whose_twin_would_be_wrong_is_listed_as_html(tmp_path, name):
    run(site := site_with(tmp_path, lambda _: UNTRUSTED[name]))
    written = files_in(site)

    assert "p1/index.md" not in written and "p2/index.md" in written
    assert f"({BASE}p1/)" in (site / "llms.txt").read_text()
    assert not [found for found in check(site, store=None).findings if found.severity != "note"]
    run(site)
    assert files_in(site) == written


def test_the_edit_says_why_a_page_got_no_twin(tmp_path):
    files = {"llms.txt": f"# Acme\n\n- [Part 1]({BASE}p1/)\n- [Part 2]({BASE}p2/)\n"}
    result = run(site_with(tmp_path, lambda _: UNTRUSTED["templates"], files))
    said = [line for edit in result.edits for line in edit.details]
    assert "/p1/: no twin (text that a script places)" in said


def test_a_faulty_twin_stays_for_a_sample_that_only_a_script_would_show(tmp_path):
    twin = "# Part 1\n\nIt boils.\n\n```mermaid\ngraph LR\ntap --> kettle\nkettle --> cup\n```\n"
    files = {"p1/index.md": twin, "llms.txt": f"# Acme\n\n- [Part 1]({BASE}p1/index.md)\n"}
    run(site := site_with(tmp_path, lambda _: f"{TITLE}<p>It boils.</p>{TEXT}", files))
    assert (site / "p1/index.md").read_text() == twin


def test_text_that_stands_on_many_pages_is_no_twin_of_any(tmp_path):
    def main(title):
        return f"<h1>{title}</h1><p>Please wait while the viewer loads this reference.</p>"

    site = site_with(tmp_path, main, paths=list(PAGES)[:4])
    generate(site, out=site, twins=True)
    assert [(site / f"p{n}/index.md").exists() for n in (3, 4)] == [False, True]
    with open_site(site) as opened:
        assert (
            doubt_of(opened, opened.pages.find(f"{BASE}p0/")).reason == "says what other pages say"
        )


def test_our_twin_goes_once_it_cannot_be_trusted(tmp_path):
    index = f"# Acme\n\n## Docs\n\n- [Part 1]({BASE}p1/)\n- [Part 2]({BASE}p2/)\n"
    run(site := docs(tmp_path, PAGES, {"llms.txt": index}))
    write_site(site, {"p1/index.html": doc("Part 1", main=UNTRUSTED["templates"])})
    run(site)
    assert not (site / "p1/index.md").exists()
    assert f"({BASE}p1/)" in (site / "llms.txt").read_text()


@pytest.mark.parametrize(
    ("said", "stays"),
    [
        ("Agents should always ask before they descale anything.", True),
        ("The kettle waits for 30 seconds before it boils the water again.", False),
    ],
)
def test_a_faulty_twin_stays_for_words_of_its_own_but_not_for_old_ones(tmp_path, said, stays):
    now = "<p>The kettle waits for 45 seconds before it boils the water again.</p>"
    twin = f"# Part 1\n\n{said}\n"
    files = {"p1/index.md": twin, "llms.txt": f"# Acme\n\n- [Part 1]({BASE}p1/index.md)\n"}
    run(site := site_with(tmp_path, lambda _: TITLE + now + TEXT, files))
    assert ((site / "p1/index.md").read_text() == twin) == stays


@pytest.mark.parametrize("is_empty", [False, True])
def test_the_home_pages_twin_may_leave_out_its_banners(tmp_path, is_empty):
    opening = "Acme makes kettles that boil water for tea in well under a minute."
    twin = "# Acme\n" + f"\n{opening}\n" * (not is_empty)
    index = f"# Acme\n\n- [Part 1]({BASE}p1/)\n- [Home]({BASE}index.md)\n"
    site = docs(tmp_path, PAGES, {"index.md": twin, "llms.txt": index})
    main = f"<h1>Acme</h1><p>{opening}</p>{prose('/', 3)}<pre>pip install acme</pre>"
    write_site(site, {"index.html": doc("Acme", main=main)})

    run(site)

    assert ((site / "index.md").read_text() == twin) != is_empty


def test_an_empty_twin_that_we_cannot_replace_is_passed_over(tmp_path):
    index = f"# Acme\n\n## Docs\n\n- [Part 1]({BASE}p1/index.md)\n- [Part 2]({BASE}p2/)\n"
    files = {"p1/index.md": "", "llms.txt": index}
    run(site := site_with(tmp_path, lambda _: UNTRUSTED["templates"], files))

    assert f"[Part 1]({BASE}p1/)" in (site / "llms.txt").read_text()
    assert check(site, store=None).passed


def twin_with(folder, html):
    """Of one page, where every page has the same `html` under its title."""
    paths = {title: path for path, title in PAGES.items()}

    def main(title):
        return f"<h1>{title}</h1>{html.replace('NAME', title)}{prose(paths[title], 2)}"

    run(site := site_with(folder, main, paths=PAGES))
    twin = site / "p1/index.md"
    return twin.read_text() if twin.exists() else None


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<ul><li>Status: Accepted<li>Owner: NAME</ul>", "- Status: Accepted\n- Owner: Part 1"),
        ("<p>Status: Accepted</p>", "Status: Accepted"),
        (
            "<div style='--callout:red'><div><p class=b>Made by a tool</p>"
            "<div><p>See <code>NAME</code>.</p></div></div></div>",
            "> **Made by a tool**\n>\n> See `Part 1`.",
        ),
        (
            "<details><summary>In short</summary><p>NAME has <code>boil</code>.</p></details>",
            "**In short**\n\nPart 1 has `boil`.",
        ),
        (
            "<pre>a()\n<span class=hl-deletion>b()\nc()</span>\n"
            "<span class=hl-addition>d()</span>\ne()</pre>",
            "```diff\n a()\n-b()\n-c()\n+d()\n e()\n```",
        ),
        (
            "<pre>kettle.boil(90)</pre><div class=buffer>kettle.boil(90)</div><h2>NAME again</h2>",
            "kettle.boil(90)\n```\n\n## Part 1 again",
        ),
        (
            "<p>NAME uses <a href='https://key@tap.example:443'>a tap</a>.</p>",
            "[a tap](https://key@tap.example:443)",
        ),
        ("<p>See NAME <a href='https://pen.example/a'></a> by Ann.</p>", "https://pen.example/a"),
        (
            "<h2>Steps of NAME</h2>"
            "<div><div><span class=m>When</span><h3>Boil</h3><p>NAME is first.</p></div>"
            "<div><span class=m>How</span><h3>Pour</h3><p>NAME is last.</p></div></div>",
            "is first.\n\n### Pour\n\nHow\n\nPart 1 is last.",
        ),
    ],
)
def test_a_twin_says_what_its_page_says(tmp_path, html, markdown):
    assert markdown in twin_with(tmp_path, html)


@pytest.mark.parametrize(
    "html",
    [
        "<pre>show()\n<table><tr><td>a<td>0.5<tr><td>2<td>0.7</table></pre>",
        "<div><p class=b>Made by a tool</p><div><p>See <code>NAME</code>.</p></div></div>",
        "<pre>a()\n<span class=zz-removed>b()</span>\nc()</pre>",
        "<h2>Use of NAME</h2><div><canvas></canvas></div><h2>More of NAME</h2>",
        "<div><form><input type=hidden value='" + "boil(90)\n" * 12 + "'></form></div>",
    ],
)
def test_no_twin_where_markdown_would_misstate_or_lack_an_example(tmp_path, html):
    assert twin_with(tmp_path, html) is None


def test_an_owners_twin_stays_if_it_has_a_row_of_facts_but_for_its_last_words(tmp_path):
    row = "Revision 4471 of the kettle manual, checked on May 17, 2031"
    note = "These figures are a snapshot and say nothing of quality."
    text = prose("/p1/", 12)
    twin = f"# Part 1\n\n{row}\n\n" + text.replace("<p>", "").replace("</p>", "\n\n")
    files = {"p1/index.md": twin, "llms.txt": f"# Acme\n\n- [Part 1]({BASE}p1/index.md)\n"}
    run(site := site_with(tmp_path, lambda _: f"{TITLE}<p>{row} {note}</p>{text}", files))
    assert (site / "p1/index.md").read_text() == twin


def test_a_twin_that_is_replaced_keeps_its_front_matter_in_later_runs_too(tmp_path):
    front = "---\naudience: agents\n---\n\n"
    index = f"# Acme\n\n- [Part 1]({BASE}p1/index.md)\n"
    files = {"p1/index.md": f"{front}# Part 1\n\n::: acme.kettle\n", "llms.txt": index}
    run(site := docs(tmp_path, PAGES, files))
    first = (site / "p1/index.md").read_text()
    write_site(site, {"p1/index.html": doc("Part 1", main=f"{TITLE}{TEXT}<p>It is new.</p>")})
    run(site)

    assert first.startswith(f"{front}# Part 1\n\n> Index") and "acme.kettle" not in first
    assert (later := (site / "p1/index.md").read_text()).startswith(f"{front}# Part 1\n")
    assert "It is new." in later


def test_a_date_that_two_pages_share_is_not_the_themes(tmp_path):
    def main(title):
        return f"<h1>{title}</h1><p class=m>Last updated: May 2, 2031</p>{prose(title, 3)}"

    run(site := site_with(tmp_path, main, paths=("/p1/", "/p2/")))
    assert [(site / f"p{n}/index.md").exists() for n in (1, 3)] == [False, True]


@pytest.mark.parametrize("tag", ["nav", "aside"])
def test_an_overviews_cards_are_not_lost_for_being_a_menu(tmp_path, tag):
    def main(title):
        about = (f"{title} says how the {part} works" * 3 for part in ("tap", "pot", "lid"))
        cards = "".join(f"<a href='/p5/'><span>{text}</span></a>" for text in about)
        return f"<h1>{title}</h1>{prose(title, 3)}<{tag} class=cards>{cards}</{tag}>"

    run(site := site_with(tmp_path, main, paths=("/p1/", "/p2/")))
    assert [(site / f"p{n}/index.md").exists() for n in (1, 3)] == [False, True]
