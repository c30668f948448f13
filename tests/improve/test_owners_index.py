"""An owner's llms.txt gains what it lacks where the owner would have put it, and no more moves."""

import re
from functools import partial

import pytest

from fingerpost import improve
from fingerpost.browser.candidates import draft_arm
from fingerpost.core.errors import InputError
from fingerpost.core.options import SiteOptions
from fingerpost.generation.edits.arranging import shorten_root, split_index
from fingerpost.generation.edits.draft import IndexDraft
from fingerpost.generation.edits.links import drop_dead_links, fix_links
from fingerpost.generation.edits.pages import add_missing_pages
from fingerpost.jobs.improve.bundle import bundle_for
from fingerpost.jobs.improve.draws import census_for, draw_cases
from fingerpost.jobs.improve.index_edits import link_checks, live_draft
from fingerpost.jobs.improve.view import improve_blocks
from fingerpost.site.opening import open_site
from tests.generate.helpers import doc, docs, outline
from tests.generate.kinds import html, links, prose
from tests.improve.test_fit_to_ship import added, listed
from tests.improve.test_in_place import grouped_menu, run
from tests.improve.test_one_place import group, listing, site_of
from tests.sites import BASE, write_site

USING, API = group("use", 6), group("api", 6)


def titles(pages):
    return [title for _, title in pages]


def test_a_page_goes_between_its_neighbours_in_the_menu(tmp_path):
    pages = [(f"/{name.lower()}/", name) for name in ("Scan", "Run", "Tune", "Rules", "Hooks")]
    index = f"# Acme\n\n## Daily work\n\n{listing(pages[:3:2])}\n## Checks\n\n{listing(pages[3:])}"
    assert outline(added(docs(tmp_path, dict(pages)), index))["Daily work"] == titles(pages[:3])


def test_the_last_page_of_a_group_joins_the_mixed_list_that_has_the_rest(tmp_path):
    site = site_of(tmp_path, {"Using": USING, "Calls": API})
    found = outline(added(site, f"# Acme\n\n## For developers\n\n{listing(USING[:5] + API)}"))
    assert found["For developers"] == titles(USING + API)


def test_a_front_page_goes_ahead_of_its_folders_pages(tmp_path):
    site = site_of(tmp_path, {"Using": USING, "Calls": [("/api/", "All calls"), *API]})
    lists = f"### Read\n\n{listing(API[:3])}\n### Write\n\n{listing(API[3:])}"
    text = added(site, f"# Acme\n\n## Using\n\n{listing(USING)}\n## Library\n\n{lists}").text
    assert f"## Library\n\n- [All calls]({BASE}api/)\n\n### Read" in text


def test_no_page_joins_a_heading_by_a_coincidence_of_names(tmp_path):
    pages = [("/api/acme/", "Acme"), ("/docs/start/", "Start"), ("/donate/", "Donate")]
    index = (
        f"# Acme\n\n## api\n\n### acme\n\n{listing(pages[:1])}\n## docs\n\n{listing(pages[1:2])}"
    )
    found = outline(added(docs(tmp_path, dict(pages), {"index.html": doc("Acme")}), index))
    assert found["api"] == ["Acme"]
    assert found["Other pages"] == ["Donate"]


def test_the_home_page_opens_the_list_that_is_the_way_in(tmp_path):
    site = site_of(tmp_path, {"Using": USING})
    found = outline(added(site, f"# Acme\n\n## Getting started\n\n{listing(USING)}"))
    assert found == {"Getting started": ["Welcome", *titles(USING)]}


def test_a_group_keeps_its_name_over_one_page_and_its_place_at_the_top(tmp_path):
    groups = {"Setup": group("setup", 2), "Using": USING, "Recipes": [("/cron/", "Cron jobs")]}
    found = outline(added(site_of(tmp_path, groups), f"# Acme\n\n## Using\n\n{listing(USING)}"))
    assert [*found][:3] == ["Setup", "Using", "Recipes"]


def test_a_readme_stays_whole_and_what_the_index_passes_over_is_optional(tmp_path):
    hidden, guides = group("api", 9)[6:], group("guides", 3)
    menu = grouped_menu({"Guides": guides, "Reference": [("/api/", "Package index")]})
    front = f"<h1>Package index</h1>{links((t, p) for p, t in API)}"
    cited = f"<h1>api 0</h1>{prose('api', 2)}{links((t, p) for p, t in hidden)}"
    files = {
        "api/index.html": doc("Package index", menu, main=front),
        "api/0/index.html": doc("api 0", menu, main=cited),
    }
    pages = dict([*guides, ("/api/", "Package index"), *API, *hidden])
    site = docs(tmp_path, pages | {"/CONTRIBUTING/": "Helping out"}, files, menu)
    said = prose("/", 2).replace("<p>", "").replace("</p>", "\n\n")
    more = "".join(f"Line {n} of the README.\n\n" for n in range(6))
    start = f"# Acme\n\n{said}## Guides\n\n{more}# Package index\n\n## All\n\n{listing(API)}"
    index = added(site, start)

    assert index.text.startswith(f"{start}\n# Guides\n\n{listing(guides)}\n## Optional\n")
    assert {"Welcome", "Helping out"} <= set(outline(index)["Optional"])
    assert outline(index)["Optional"][-3:] == titles(hidden)


def test_new_links_start_at_the_root_where_the_owners_do(tmp_path):
    own = listing(USING[:4]).replace(BASE, "/")
    run(
        site := site_of(tmp_path, {"Using": USING}, files={"llms.txt": f"# A\n\n## Using\n\n{own}"})
    )
    text = (site / "llms.txt").read_text()
    assert "- [use 5](/use/5/" in text
    assert BASE not in text


def fixed(folder, pages, index, files=()):
    with open_site(docs(folder, dict(pages), {"llms.txt": index, **dict(files)})) as site:
        return fix_links(site, live_draft(site), link_checks(site)).draft.root.text


def test_an_entry_is_repaired_as_its_siblings_are_whatever_its_title(tmp_path):
    pages = [(f"/lib/calls/{name}/", name) for name in ("get", "put", "list", "sum")]
    own = listing([*pages[:3], (pages[3][0], "`total()`")])
    index = f"# Acme\n\n## Calls\n\n{own}"
    assert fixed(tmp_path, pages, index.replace("lib/calls/", "")) == index


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("- [Jobs](use/1/README.md)", f"- [Jobs]({BASE}use/1/)"),
        ("- [Jobs](_sources/use/1.rst)", f"- [Jobs]({BASE}use/1/)"),
        ("- [Jobs](use/1/): see [more](../2/)", f"- [Jobs](use/1/): see [more]({BASE}use/2/)"),
    ],
)
def test_a_link_that_was_written_for_the_sources_leads_to_the_page(tmp_path, written, meant):
    files = {"_sources/use/1.rst": "Jobs\n====\n"}
    assert meant in fixed(tmp_path, USING, f"# Acme\n\n## Using\n\n{written}\n", files)


def test_a_link_from_a_version_to_the_release_above_it_is_left(tmp_path):
    base = f"{BASE}acme/dev/"
    menu = f"<nav>{links((t, base + p[1:]) for p, t in USING)}</nav>"
    pages = {f"{p[1:]}index.html": doc(t, menu) for p, t in [("/", "Welcome"), *USING]}
    own = listing(USING).replace(BASE, base)
    index = f"# Acme\n\nRead [this]({BASE}acme/use/1/) first.\n\n## Using\n\n{own}"
    run(site := write_site(tmp_path, pages | {"llms.txt": index}), base_url=base)
    assert f"[this]({BASE}acme/use/1/)" in (site / "llms.txt").read_text()


def test_a_heading_goes_with_its_last_subheading(tmp_path):
    start = f"# Acme\n\n## Using\n\n{listing(USING)}"
    index = f"{start}\n## Schemas\n\n### Manifest\n\n- [Manifest]({BASE}gone/)\n"
    with open_site(docs(tmp_path, dict(USING), {"llms.txt": index})) as site:
        assert drop_dead_links(site, live_draft(site), link_checks(site)).draft.root.text == start


@pytest.mark.parametrize(("folder", "is_linked"), [("de/", True), ("", False)])
def test_a_languages_index_is_linked_only_if_it_lists_that_language(tmp_path, folder, is_linked):
    index = f"# Acme\n\n## Using\n\n{listing(USING)}"
    files = {"llms.txt": index, "de/llms.txt": index.replace(BASE, BASE + folder)}
    menu = f"<nav>{links((t, '/de' + p) for p, t in USING)}</nav>"
    for path, title in [("/", "Start"), *USING]:
        files[f"de{path}index.html"] = html(title, prose("de" + path, 2), menu=menu, lang="de")
    run(site := docs(tmp_path, dict(USING), files))
    assert ("de/llms.txt" in (site / "llms.txt").read_text()) is is_linked


def moved(folder, sizes, divide):
    text = "# Acme\n" + "".join(f"\n## {n}\n\n{listed(n, size)}" for n, size in sizes.items())
    with open_site(docs(folder, dict(USING))) as site:
        children = divide(site, IndexDraft({BASE + "llms.txt": text})).draft.indexes[1:]
    return [index.title.removeprefix("Acme: ") for index in children]


def test_neither_the_opening_list_nor_a_handful_of_links_moves(tmp_path):
    sizes = {"Basics": 25, "Tools": 7, "Calls": 12}
    assert moved(tmp_path, sizes, lambda *of: shorten_root(*of, lambda _: True)) == ["Calls"]


def test_only_the_longest_lists_move(tmp_path):
    sizes = {"Basics": 10, "Tools": 20, "Calls": 120, "Hooks": 20, "Types": 100}
    assert moved(tmp_path, sizes, split_index) == ["Calls", "Types"]


def test_the_screen_says_why_the_site_is_left_with_no_whole_bundle(tmp_path):
    result = run(docs(tmp_path, dict(USING), {"llms-full.txt": "# Acme\n\nNever retry a job.\n"}))
    assert result.no_bundle.endswith("It stays, as it has words of its own.")
    assert result.no_bundle in repr(improve_blocks(result))


def test_notes_that_fill_the_screen_leave_room_for_an_edit(tmp_path):
    result = run(docs(tmp_path, dict(USING)))
    crowded = result.model_copy(update={"cautions": ["A page is not listed. " * 200]})
    first = next(edit for edit in result.edits if edit.status == "kept")
    shown = repr(improve_blocks(crowded))
    assert "A page is not listed." in shown
    assert first.summary in shown


def test_a_short_list_moves_only_as_a_last_resort(tmp_path):
    sizes = {"Basics": 10, "Tools": 7, "Hooks": 4, "Calls": 12}
    last_resort = partial(shorten_root, is_free=lambda _: True, fewest=5)
    assert moved(tmp_path, sizes, last_resort) == ["Tools", "Calls"]


def test_a_dead_entry_whose_file_lies_one_folder_deeper_is_repaired(tmp_path):
    entry = f"- [Job schema]({BASE}schemas/v1/job.json): What a job may hold"
    index = f"# Acme\n\n## Using\n\n{listing(USING)}\n## Schemas\n\n{entry}\n"
    run(docs(tmp_path, dict(USING), {"llms.txt": index, "schemas/acme/v1/job.json": "{}"}))
    assert entry.replace("schemas/", "schemas/acme/") in (tmp_path / "llms.txt").read_text()


@pytest.mark.parametrize("folders", [(), ("one", "other"), ("1.0",), ("drafts",)])
def test_a_section_of_dead_entries_does_not_go_in_silence(tmp_path, folders):
    index = f"# Acme\n\n## Using\n\n{listing(USING)}\n## Schemas\n\n- [Job]({BASE}spec/job.json)\n"
    files = {f"spec/{folder}/job.json": "{}" for folder in folders}
    result = run(docs(tmp_path, dict(USING), {"llms.txt": index, **files}))
    assert "Schemas" not in (tmp_path / "llms.txt").read_text()
    assert any('leads nowhere: "Schemas"' in caution for caution in result.cautions)


def test_a_prefix_that_the_pages_use_too_is_not_taken_out_of_the_index(tmp_path):
    pages = [(f"/manual{path}", title) for path, title in USING]
    menu = "".join(f'<a href="{path}">{title}</a>' for path, title in pages)
    index = "# Acme\n\n" + "".join(f"- [{title}]({path})\n" for path, title in pages)
    places = "".join(f"<url><loc>https://acme.test{path}</loc></url>" for path, _ in pages)
    files = {f"{path[1:]}index.html": doc(title) for path, title in USING} | {
        "index.html": f"<title>Acme</title><nav>{menu}</nav><main><h1>Acme</h1></main>",
        "llms.txt": index,
        "sitemap.xml": f"<urlset>{places}</urlset>",
        "_redirects": "/manual/* /:splat 301\n",
    }
    write_site(tmp_path, files)
    with pytest.raises(InputError, match=r"or at https://acme\.test/manual/.*--base-url"):
        improve(tmp_path, in_place=True, store=None)
    assert (tmp_path / "llms.txt").read_text() == index


def test_a_page_joins_the_list_whose_entries_link_to_another_versions_folder(tmp_path):
    base = f"{BASE}0.2/"
    away = "".join(f"- [{title}]({BASE}latest{path})\n" for path, title in USING[:5])
    menu = "".join(f'<a href="{base}{path[1:]}">{title}</a>' for path, title in USING)
    files = {f"{path[1:]}index.html": doc(title) for path, title in USING}
    files["index.html"] = f"<title>Acme</title><nav>{menu}</nav><main><h1>Acme</h1></main>"
    write_site(tmp_path, files | {"llms.txt": f"# Acme\n\n## Use\n{away}"})
    improve(tmp_path, in_place=True, store=None, base_url=base)
    assert f"{away}- [{USING[5][1]}]({base}" in (tmp_path / "llms.txt").read_text()


def test_a_front_page_does_not_take_the_title_of_the_owners_entry(tmp_path):
    site = site_of(tmp_path, {"Calls": [("/api/", "Client"), *API]})
    index = f"# Acme\n\n## Calls\n\n{listing([(API[0][0], 'Client'), *API[1:]])}"
    assert outline(added(site, index))["Calls"][:2] == ["Client: Overview", "Client"]


def test_nothing_goes_ahead_of_the_entry_that_is_to_be_read_first(tmp_path):
    entries = listing(USING).replace("\n", ": Read this first.\n", 1)
    found = outline(
        added(site_of(tmp_path, {"Using": USING}), f"# Acme\n\n## Start here\n\n{entries}")
    )
    assert found == {"Start here": [*titles(USING), "Welcome"]}


def test_the_owners_word_on_the_pages_above_stays_true(tmp_path):
    bundle = f"- [llms-full.txt]({BASE}llms-full.txt): the pages above, in one file\n"
    index = f"# Acme\n\n## Using\n\n{listing(USING[:5])}\n## Optional\n\n{bundle}"
    found = outline(added(site_of(tmp_path, {"Using": USING}), index))
    assert found["Using"] == titles(USING[:5])
    assert found["Optional"][0] == "llms-full.txt"
    assert USING[5][1] in found["Optional"]


def test_a_new_link_names_the_versions_folder_that_the_owners_do(tmp_path):
    menu = "".join(f'<a href="{path[1:]}">{title}</a>' for path, title in USING)
    files = {f"1.2{path}index.html": doc(title) for path, title in USING}
    files["1.2/index.html"] = f"<title>Acme</title><nav>{menu}</nav><main><h1>Acme</h1></main>"
    files["index.html"] = '<meta http-equiv="refresh" content="0; url=latest/">'
    write_site(tmp_path, files)
    (tmp_path / "latest").symlink_to("1.2")
    index = "# Acme\n\n## Docs\n\n" + listing([(f"/1.2{path}", title) for path, title in USING[:5]])
    (tmp_path / "llms.txt").write_text(index)
    with open_site(tmp_path, SiteOptions(base_url=BASE)) as site:
        proposal = add_missing_pages(site, IndexDraft({f"{BASE}llms.txt": index}))
    assert f"({BASE}1.2{USING[5][0]})" in proposal.draft.root.text


def test_a_dead_link_whose_words_run_over_a_line_is_unlinked(tmp_path):
    index = f"# Acme\n\nSee [the road\nmap]({BASE}plans.md) first.\n\n## Using\n\n{listing(USING)}"
    run(docs(tmp_path, dict(USING), {"llms.txt": index}))
    assert "See the road\nmap first." in (tmp_path / "llms.txt").read_text()


def test_the_opening_lists_subheadings_move_only_as_a_last_resort(tmp_path):
    more = group("ops", 6)
    site = site_of(tmp_path, {"Using": USING, "Calls": API, "Running": more})
    lists = f"{listing(USING)}\n### Calls\n\n{listing(API)}\n### Running\n\n{listing(more)}"
    lists = lists.replace(")\n", "): What it does, when to use it and what it costs.\n")
    draft = IndexDraft({f"{BASE}llms.txt": f"# Acme\n\n## Documentation\n\n{lists}"})
    with open_site(site) as opened:
        assert shorten_root(opened, draft, lambda _: True, fewest=5) is None
        short = shorten_root(opened, draft, lambda _: True, fewest=3)
    assert short.details == ("/calls-llms.txt", "/running-llms.txt")
    assert USING[0][1] in short.draft.root.text


def test_a_bundle_opens_with_the_home_page(tmp_path):
    text = f"# Acme\n\n{listing([*USING, ('/', 'Welcome')])}"
    with open_site(site_of(tmp_path, {"Using": USING})) as site:
        bundle = bundle_for(site, IndexDraft({f"{BASE}llms.txt": text}).indexes)
    assert re.findall(r"^Source: (.*)", bundle.text, re.M)[0] == BASE


def test_the_census_is_taken_again_only_if_a_new_index_quotes_a_passage(tmp_path):
    text = f"# Acme\n\n{listing(USING)}"
    with open_site(site_of(tmp_path, {"Using": USING})) as site:
        arm = draft_arm(site, {f"{BASE}llms.txt": text})
        draws = draw_cases(site, arm, None)
        assert census_for(site, arm, draws) is draws.placed
        quoted = draws.placed.cases[1].evidence
        again = census_for(site, draft_arm(site, {f"{BASE}llms.txt": f"{text}\n{quoted}"}), draws)
    assert quoted not in [case.evidence for case in again.cases]
