"""A page is judged by what it holds, where its name or its address suggests something else."""

import pytest

from fingerpost.formats.html import inspect_html
from fingerpost.generation.selection import select_pages
from fingerpost.site.content import front_page
from fingerpost.site.opening import open_site
from tests.generate.helpers import doc, docs, index_of
from tests.generate.kinds import prose
from tests.improve.test_in_place import run
from tests.improve.test_one_place import group, listing
from tests.sites import BASE

USING = dict(group("use", 8))


def listed(folder, mains, files=()):
    """The paths that an index is to list, among those of `mains` and `files`."""
    files = {path: doc(path, main=main) for path, main in mains.items()} | dict(files)
    menu = "".join(f"<a href='/{path}'>{path}</a>" for path in files)
    menu += "".join(f"<a href='{path}'>{title}</a>" for path, title in USING.items())
    with open_site(docs(folder, USING, files, menu=f"<nav>{menu}</nav>")) as site:
        return {page.path[1:] for page in select_pages(site).pages} & set(files)


def test_a_class_named_search_is_listed_though_it_inherits_its_prose(tmp_path):
    names = ("search", "users", "jobs", "events")
    mains = {f"api/{name}.html": f"<h1>{name}</h1>{prose('base', 16)}" for name in names}
    form = {"search.html": "<h1>Search</h1><p>Type to search.</p><form><input></form>"}
    assert listed(tmp_path, mains | form) == set(mains)


def test_years_that_share_their_prose_with_each_other_alone_are_no_archives(tmp_path):
    mains = {f"class/{y}.html": f"<h1>Class of {y}</h1>{prose('class', 2)}" for y in (2024, 2025)}
    mains["blog/first.html"] = f"<h1>First</h1>{prose('post', 3)}"
    archive = {"blog/2024.html": f"<h1>2024</h1>{prose('post', 2)}"}
    assert listed(tmp_path, mains | archive) == set(mains)


def test_a_notebooks_preview_is_left_out_only_if_it_repeats_its_page(tmp_path):
    mains = {
        "examples/sales.html": f"<h1>Sales</h1>{prose('sales', 3)}",
        "examples/link.html": f"<h1>Link</h1>{prose('link', 3)}",
        "examples/link-preview.html": f"<h1>Link preview</h1>{prose('cards', 3)}",
    }
    copy = {"examples/_src/sales-preview.html": f"<h1>Sales with Acme</h1>{prose('sales', 3)}"}
    assert listed(tmp_path, mains | copy) == set(mains)


def test_the_tabs_of_a_profile_are_not_listed_beside_it(tmp_path):
    mains = {
        "StructureDefinition-visit.html": f"<h1>Visit</h1>{prose('visit', 2)}",
        "StructureDefinition-lab-testing.html": f"<h1>Lab testing</h1>{prose('lab', 2)}",
    }
    tab = f"<h1>Visit</h1><a href='StructureDefinition-visit.html'>Content</a>{prose('tab', 2)}"
    tabs = {"StructureDefinition-visit-mappings.html": tab}
    assert listed(tmp_path, mains | tabs) == set(mains)


@pytest.mark.parametrize(("text", "expected"), [("", False), ("<p>Only 2.0 is kept.</p>", True)])
def test_a_line_of_the_theme_does_not_fill_an_empty_article(tmp_path, text, expected):
    page = (
        f"<!doctype html><title>Versions</title><main><article><h2>Versions</h2>{text}</article>"
        "</main><section><p>Made with care at Acme</p></section>"
    )
    assert bool(listed(tmp_path, {}, {"versions.html": page})) is expected


def test_the_page_that_a_script_redirects_to_is_the_home_page(tmp_path):
    stub = (
        "<!doctype html><title>Redirecting</title>"
        "<script>const to = '/start/'; window.location.replace(to);</script>"
        "<h1>Please choose</h1><p>Your browser does not run scripts.</p>"
        "<a href='/start/'>Go on</a>"
    )
    folder = docs(tmp_path, {"/start/": "Acme", **USING}, {"index.html": stub})
    with open_site(folder) as site:
        assert front_page(site).path == "/start/"
    index = index_of(folder)
    assert index.title == "Acme"
    assert BASE not in [link.url for link in index.links]


def test_a_page_is_not_added_where_its_twin_is_listed_under_a_flat_name(tmp_path):
    text = prose("/api/queue/push/", 2).replace("<p>", "").replace("</p>", "\n\n")
    index = f"# Acme\n\n## Docs\n\n{listing([('/', 'Welcome'), *USING.items()])}"
    files = {
        "llms.txt": index + "- [Push](api/queue-push.md)\n",
        "api/queue-push.md": f"# Push\n\n{text}",
    }
    folder = docs(tmp_path, {**USING, "/api/queue/push/": "Push"}, files)
    run(folder)
    assert (folder / "llms.txt").read_text().count("[Push]") == 1
    assert not (folder / "api/queue/push/index.md").exists()


def test_a_readme_in_the_index_keeps_the_words_of_its_dead_items(tmp_path):
    readme = "# Acme\n\n" + "Acme runs your jobs.\n\n" * 8
    readme += f"**Examples:**\n\n- [Smallest]({BASE}inst/smallest/README.md) - One job\n"
    readme += f"- [Start]({BASE}vignettes/first-steps.qmd) - A tutorial\n\n"
    index = f"{readme}# Articles\n\n{listing([*USING.items(), ('/gone/', 'Gone')])}"
    folder = docs(tmp_path, {**USING, "/articles/first-steps/": "First steps"}, {"llms.txt": index})
    run(folder)
    text = (folder / "llms.txt").read_text()
    assert "- Smallest - One job\n" in text
    assert f"- [Start]({BASE}articles/first-steps/" in text
    assert "Gone" not in text


def test_the_default_language_of_slides_makes_no_english_edition():
    deck = "<svg data-marpit-svg><foreignObject><section>Olá</section></foreignObject></svg>"
    assert inspect_html(f"<html lang='en-US'>{deck}", BASE).language == ""
    assert inspect_html(f"<html lang='pt'>{deck}", BASE).language == "pt"
    assert inspect_html("<html lang='en-US'><p>Hello</p>", BASE).language == "en-us"
