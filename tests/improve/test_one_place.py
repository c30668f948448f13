"""A group of the menu stands in one place, under a name that is true of it."""

from fingerpost.generation.edits.arranging import shorten_root
from fingerpost.generation.edits.draft import IndexDraft
from fingerpost.generation.markup import slug
from fingerpost.site.opening import open_site
from tests.generate.helpers import doc, docs, index_of, outline
from tests.generate.kinds import built, links, prose
from tests.improve.test_fit_to_ship import OPENING, added
from tests.improve.test_in_place import grouped_menu
from tests.sites import BASE, write_site


def group(folder, count):
    return [(f"/{folder}/{n}/", f"{folder.rpartition('/')[2]} {n}") for n in range(count)]


def listing(pages):
    return "".join(f"- [{title}]({BASE}{path[1:]})\n" for path, title in pages)


def site_of(folder, groups, unlisted=(), files=()):
    pages = dict([*(page for pages in groups.values() for page in pages), *unlisted])
    return docs(folder, pages, files, menu=grouped_menu(groups))


def test_the_rest_of_a_group_joins_the_owners_list_of_it_with_its_subgroups_named(tmp_path):
    using, own, hooks = group("use", 3), group("extend", 3), group("extend/hooks", 3)
    inner = grouped_menu({"Hooks": hooks})[5:-6]
    menu = grouped_menu({"Using": using, "Extending": own}).replace(
        "</li></ul></nav>", f"{inner}</li></ul></nav>"
    )
    site = docs(tmp_path, dict(using + own + hooks), menu=menu)
    start = f"# Acme\n\n## Documentation\n\n{listing(using)}\n## For authors\n\n"
    text = added(site, start + listing(own[:2])).text
    assert f"## For authors\n\n{listing(own)}\n### Hooks\n\n{listing(hooks)}" in text


def test_a_general_heading_takes_no_page_of_a_group_that_it_has_nothing_of(tmp_path):
    reports, about = group("reports", 3), group("about", 3)
    site = site_of(tmp_path, {"Reports": reports, "About us": about})
    index = f"# Acme\n\n## Docs\n\n{listing(reports)}\n## Help\n\n{listing(about[:1])}"
    index += listing([("/x/", "X")])
    assert outline(added(site, index))["Docs"] == [title for _, title in reports]


def test_a_folder_that_nothing_links_to_is_optional_unless_the_owner_lists_some(tmp_path):
    groups, notes = {"Using": group("use", 5), "Running": group("run", 5)}, group("notes/plan", 3)
    site = site_of(tmp_path, groups, notes)
    assert outline(index_of(site))["Optional"] == [f"Notes: plan {n}" for n in range(3)]

    found = outline(added(site, f"# Acme\n\n## Plans\n\n{listing(notes[:1])}"))
    assert found["Plans"] == ["plan 0", "plan 1", "plan 2"]


def test_one_link_from_outside_keeps_a_folder_among_the_docs(tmp_path):
    groups = {"Using": group("use", 5), "Running": group("run", 5)}
    main = f"<h1>use 0</h1>{prose('use', 2)}<p>See <a href='/notes/0/'>this note</a> too.</p>"
    files = {"use/0/index.html": doc("use 0", grouped_menu(groups), main=main)}
    assert "Optional" not in outline(index_of(site_of(tmp_path, groups, group("notes", 3), files)))


def test_a_front_page_with_no_text_is_not_listed_first(tmp_path):
    releases = group("releases", 3)
    groups = {"Releases": [("/releases/", "All releases"), *releases], "Using": group("use", 3)}
    empty = doc(
        "All releases", grouped_menu(groups), main="<h1>All releases</h1><p>3 posts this year</p>"
    )
    site = site_of(tmp_path, groups, files={"releases/index.html": empty})
    found = outline(added(site, f"# Acme\n\n## Releases\n\n{listing(releases)}"))
    assert found["Releases"] == [*(title for _, title in releases), "All releases"]


def test_a_generators_placeholder_is_neither_a_name_nor_a_description(tmp_path):
    head = (
        "<meta property='og:site_name' content='Project name not set'>"
        "<meta name='description' content='Description will go into a meta tag in head'>"
    )
    menu = f"<nav>{links((t, p) for p, t in group('use', 3))}</nav>"
    pages = {p: doc(t, menu) for p, t in group("use", 3)} | {"/": doc("Welcome", menu, head)}
    site = write_site(tmp_path, built(BASE, pages))
    assert index_of(site).title == "Acme"

    described = listing(group("use", 3)).replace(")\n", "): how to use it\n")
    assert "meta tag" not in added(site, f"# Acme\n\n## Using\n\n{described}").text


def test_a_list_with_another_sections_name_is_not_named_for_the_table_of_contents(tmp_path):
    one, other, more = group("a", 12), group("b", 12), group("c", 12)
    parts = f"### Guides\n\n{listing(one)}\n### Tools\n\n{listing(other)}"
    text = f"# Acme\n\n{OPENING}## Table of Contents\n\n{parts}\n## Guides\n\n{listing(more)}"
    with open_site(docs(tmp_path, dict(one))) as site:
        draft = shorten_root(site, IndexDraft({BASE + "llms.txt": text}), lambda _: True).draft
    assert [index.title for index in draft.indexes] == ["Acme", "Acme: Tools", "Acme: Guides"]
    assert listing(one) in draft.root.text


def test_a_file_name_that_is_cut_does_not_end_in_a_small_word():
    assert slug("Writing plugins or tools for Acme") == "writing-plugins-or-tools"
