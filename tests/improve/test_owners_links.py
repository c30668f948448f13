"""An owner's links stay as many as they were, and new pages go where the owner would put them."""

import pytest

from fingerpost.jobs.improve.edit_trials import EditTrials
from tests.generate.helpers import doc, docs, outline
from tests.improve.test_fit_to_ship import added
from tests.improve.test_in_place import indexes, run
from tests.improve.test_one_place import group, listing, site_of
from tests.sites import BASE, sitemap

USING, RUNNING = group("use", 4), group("run", 4)


@pytest.mark.parametrize("name", ["Set up a queue", "Set values (of a queue)"])
def test_a_page_whose_address_is_written_with_spaces_is_listed_once(tmp_path, name):
    address = name.replace(" ", "%20")
    index = f"# Acme\n\n## Docs\n\n{listing(USING)}- [Setup](/use/{name}/): Type `](/a b/c.md)`.\n"
    site = docs(tmp_path, dict(USING), {"llms.txt": index, f"use/{name}/index.html": doc("Setup")})
    run(site, base_url=BASE)
    assert indexes(site).count("/use/Set") == 1
    assert f"[Setup](/use/{address}/" in indexes(site).replace(BASE, "/")
    assert "`](/a b/c.md)`" in indexes(site)


@pytest.mark.parametrize("ending", ["", "index.md"])
def test_entries_that_redirect_to_parts_of_one_page_stay_apart(tmp_path, ending):
    parts = [(f"/parts/{name}/{ending}", name) for name in ("menus", "panes")]
    files = {"llms.txt": f"# Acme\n\n## Docs\n\n{listing(USING + parts)}"}
    for _, name in parts:
        refresh = f'<html><meta http-equiv="refresh" content="0; url=/use/0/#{name}"></html>'
        files |= {f"parts/{name}/index.html": refresh, f"parts/{name}/index.md": f"# All {name}"}
    site = docs(tmp_path, dict(USING), files | {"use/0/index.md": "# use 0\n\nA stub."})
    run(site)
    assert listing(parts) in indexes(site)


def test_pages_listed_deep_in_a_former_host_are_not_listed_again(tmp_path):
    old = listing(USING).replace(BASE, "https://old.example/pages/team/acme/")
    index = "# Acme\n\n## Docs\n\n" + old.replace("/)", "/?embed=true): Ours")
    site = docs(tmp_path, dict(USING), {"llms.txt": index})
    run(site, base_url=BASE)
    assert f"[use 1]({BASE}use/1/index.md): Ours" in indexes(site)
    assert "old.example" not in indexes(site)


def test_a_link_into_another_version_stays_though_its_slash_is_doubled(tmp_path):
    sentence = f"Read [the guide]({BASE}/main/guide.html) first."
    site = docs(tmp_path, dict(USING), {"llms.txt": f"# Acme\n\n{sentence}\n\n{listing(USING)}"})
    run(site)
    assert sentence in indexes(site)


def test_a_general_list_does_not_swallow_a_group_of_which_it_has_one_page(tmp_path):
    modules = group("modules", 6)
    site = site_of(tmp_path, {"Using": USING, "Modules": modules})
    found = outline(added(site, f"# Acme\n\n## Contents\n\n{listing(USING + modules[:1])}"))
    assert found["Modules"] == [title for _, title in modules[1:]]


def test_a_page_joins_the_heading_that_has_its_group_under_it_and_a_subheading(tmp_path):
    graph = group("graph", 6)
    site = site_of(tmp_path, {"Using": USING, "Graphs": graph})
    index = f"# Acme\n\n## Start\n\n{listing(USING)}\n## Layer 3\n\n{listing(graph[:2])}"
    text = added(site, f"{index}\n### Playground\n\n{listing(graph[2:4])}").text
    assert f"## Layer 3\n\n{listing(graph[:2] + graph[4:])}\n### Playground" in text


def test_a_list_of_bare_addresses_takes_the_rest_of_its_group(tmp_path):
    site = site_of(tmp_path, {"Using": USING, "Running": RUNNING})
    bare = "".join(f"- {title}: {BASE}{path[1:]}\n" for path, title in USING[:3])
    text = added(site, f"# Acme\n\n## How to\n\n{bare}\n## Running\n\n{listing(RUNNING)}").text
    assert f"{bare}{listing(USING[3:])}" in text


def test_a_repair_that_costs_one_reader_a_passage_lists_no_page_twice(tmp_path, monkeypatch):
    spaced = {f"use/Set up {n}/index.html": doc(f"Setup {n}") for n in range(6)}
    listed = "".join(f"- [Setup {n}](/use/Set up {n}/)\n" for n in range(6))
    addresses = sitemap(*(f"{BASE}use/Set%20up%20{n}/" for n in range(6)))
    files = {"llms.txt": f"# Acme\n\n## Docs\n\n{listed}", "sitemap.xml": addresses}
    site = docs(tmp_path, dict(USING), spaced | files)
    harm = EditTrials.harm
    monkeypatch.setattr(
        EditTrials, "harm", lambda self, after: harm(self, after) if self.edits else "1 fewer"
    )
    run(site)
    assert indexes(site).count("/use/Set%20up%20") == indexes(site).count("/use/Set") == 6


@pytest.mark.parametrize("second", ["  - Markdown: {}\n", "- [The same as Markdown]({})\n"])
def test_a_page_that_is_listed_beside_its_twin_keeps_both_links(tmp_path, second):
    both = listing(USING[:1]) + second.format(f"{BASE}use/0/index.md")
    site = docs(tmp_path, dict(USING), {"llms.txt": f"# Acme\n\n## Docs\n\n{listing(USING)}"})
    run(site)
    (site / "llms.txt").write_text(f"# Acme\n\n## Docs\n\n{both}{listing(USING[1:])}")
    run(site)
    assert f"{both}- [use 1]({BASE}use/1/index.md)" in indexes(site)
