"""Where the site does not say enough, a link stays, and a name is plain and true."""

import pytest

from fingerpost.core.errors import InputError
from fingerpost.formats.html import parse_tree
from fingerpost.generation.dividing import Divider
from fingerpost.generation.edits.arranging import shorten_root
from fingerpost.generation.edits.links import drop_dead_links, fix_links
from fingerpost.generation.grouping import MenuGroup, MenuItem
from fingerpost.generation.markup import shorten
from fingerpost.generation.menus import read_menus
from fingerpost.jobs.improve.index_edits import link_checks, live_draft
from fingerpost.site.opening import open_site
from tests.generate.helpers import docs, index_of, outline
from tests.generate.kinds import built, html, links, prose
from tests.improve.test_fit_to_ship import OPENING
from tests.improve.test_in_place import run
from tests.improve.test_parts_of_a_site import menu_of, titles
from tests.improve.test_positive_evidence import TOPICS, claiming
from tests.sites import BASE, write_site


def linking_to(folder, base, *addresses):
    site = claiming(folder, base, base)
    entries = "".join(f"- [Queues]({address})\n" for address in addresses)
    (site / "llms.txt").write_text(f"# Acme\n\n## Docs\n\n- [Install]({base}install/)\n{entries}")
    return site


def test_a_link_to_a_page_under_a_version_has_the_address_asked_for(tmp_path):
    site = linking_to(tmp_path, f"{BASE}acme/", f"{BASE}acme/main/queues/")
    with pytest.raises(InputError, match=r"links to \S+/acme/main/.*--base-url"):
        run(site)

    run(site, base_url=f"{BASE}acme/main/")
    text = (site / "llms.txt").read_text()
    assert f"{BASE}acme/main/queues/" in text and f"{BASE}acme/main/install/" in text


@pytest.mark.parametrize(
    ("base", "path"),
    [
        ("acme/", "acme/dev/queues/"),
        ("acme/", "acme/v2/new/"),
        ("acme/", "neighbour/queues/"),
        ("dev/", "stable/queues/"),
    ],
)
def test_a_link_to_what_may_lie_beside_the_folder_stays(tmp_path, base, path):
    with open_site(linking_to(tmp_path, BASE + base, BASE + path)) as site:
        for edit in (fix_links, drop_dead_links):
            assert edit(site, live_draft(site), link_checks(site)) is None


def site_with(folder, more, head=""):
    pages = {
        path: html(f"{title} | Acme", prose(path, 2), menu=menu_of(TOPICS), head=head)
        for path, title in {"/": "Welcome", **TOPICS}.items()
    }
    return write_site(folder, built(BASE, pages | more))


def test_no_title_is_cut_between_brackets(tmp_path):
    page = f"<title>Pools (fast | slow) | Acme</title><main>{prose('pools', 2)}</main>"
    assert "Pools (fast | slow)" in titles(index_of(site_with(tmp_path, {"/pools/": page})))
    assert shorten("Fill the kettle (the large one, with care)", 30) == "Fill the kettle…"


def test_the_lists_of_an_api_reference_are_not_docs(tmp_path):
    more = {
        "/api/class_list/": html("Class List", links([("Queues", "/queues/")])),
        "/api/file_list/": html("file_list", prose("files", 2), menu=menu_of(TOPICS)),
        "/api/": html("API", prose("api", 2) + links([("A", "class_list/"), ("B", "file_list/")])),
    }
    listed = [link.url for link in index_of(site_with(tmp_path, more)).links]
    assert f"{BASE}api/file_list/" in listed and f"{BASE}api/class_list/" not in listed


@pytest.mark.parametrize(
    ("said", "is_kept"),
    [
        ("Nextra: the next docs builder", False),
        ("A site built with Hugo.", False),
        ("A MkDocs plugin that draws your queues.", True),
    ],
)
def test_a_generators_own_description_is_no_summary(tmp_path, said, is_kept):
    site = site_with(tmp_path, {}, f'<meta name="description" content="{said}">')
    assert (said in index_of(site).text) is is_kept


def moved(folder, index):
    with open_site(docs(folder, TOPICS, {"llms.txt": f"# Acme\n\n{index}"})) as site:
        proposal = shorten_root(site, live_draft(site), lambda _: True)
    return proposal.draft.texts if proposal else {}


def notes(name, count):
    return "".join(f"- [Note {n}]({BASE}{name}-{n}/): {'a word ' * 30}\n" for n in range(count))


@pytest.mark.parametrize("name", ["Optional", "2"])
def test_no_child_has_a_name_that_says_nothing(tmp_path, name):
    index = f"{OPENING}## Guides\n\n{notes('a', 8)}\n## {name}\n\n{notes('b', 20)}"
    texts = moved(tmp_path, index)
    assert set(texts) == {f"{BASE}llms.txt", f"{BASE}guides-llms.txt"}


def test_a_heading_moves_with_its_parent(tmp_path):
    pages = f"### page\n\n#### 2\n\n{notes('b', 1)}\n#### 3\n\n{notes('c', 1)}"
    index = f"## Guides\n\n{notes('a', 8)}\n## News\n\n### May\n\n{notes('d', 6)}\n{pages}"
    child = moved(tmp_path, index)[f"{BASE}news-llms.txt"]
    headings = [line for line in child.split("\n") if line.startswith("##")]
    assert headings == ["## May", "## page", "### 2", "### 3"]


def test_a_groups_page_stays_with_it_though_a_later_group_links_there_too(tmp_path):
    pots = {f"/pots/{n}/": f"Pot {n}" for n in "abcdefghijklmno"}
    items = [f"<li><a href='{path}'>{title}</a></li>" for path, title in pots.items()]
    inner = f"<li><a href='/pots/'>Lids</a><ul>{''.join(items[10:])}</ul></li>"
    outer = f"<li><a href='/pots/'>Pots</a><ul>{''.join(items[:10])}{inner}</ul></li>"
    menu = f"<nav><ul><li><a href='/queues/'>Queues</a></li>{outer}</ul></nav>"
    found = outline(index_of(docs(tmp_path, TOPICS | {"/pots/": "Pots"} | pots, menu=menu)))
    assert found["Pots"][0] == "Pots" and len(found["Pots: Lids"]) == 5


def test_a_heading_over_one_link_is_read():
    group = "<section><h2>Hooks</h2><div><a href='/a/'>Counter</a></div></section>"
    (found,) = read_menus(parse_tree(f"<nav><a href='/'>Start</a>{group}</nav>"), BASE)
    assert [link.trail for link in found] == [(), ("Hooks",)]


def test_a_number_names_no_file():
    items = [MenuItem(f"Note {n}", f"{BASE}{n}/", "a word " * 20) for n in range(16)]
    whole = MenuGroup("Acme", [MenuGroup("2", items[:8]), MenuGroup("Guides", items[8:])])
    _, parts = Divider(is_firm=False).divide(whole, 1000, "Pages")
    assert [part.title for part in parts] == ["Guides"]


def test_an_index_that_lists_the_pages_on_another_host_has_the_address_asked_for(tmp_path):
    pages = TOPICS | {"/pots/": "Pots", "/lids/": "Lids"}
    site = claiming(tmp_path, BASE, BASE, pages)
    entries = "".join(f"- [{title}](https://own.example{path})\n" for path, title in pages.items())
    (site / "llms.txt").write_text(f"# Acme\n\n## Docs\n\n{entries}")
    with pytest.raises(InputError, match=r"llms.txt says https://own.example/.*--base-url"):
        run(site)


def test_an_address_with_two_versions_is_asked_for(tmp_path):
    with pytest.raises(InputError, match="names two versions"):
        run(claiming(tmp_path, f"{BASE}latest/dev/", f"{BASE}latest/dev/"))


def test_a_folder_that_offers_versions_that_it_lacks_has_the_address_asked_for(tmp_path):
    site = claiming(tmp_path, BASE, BASE)
    switcher = links((name, BASE + name) for name in ("main", "v1.2"))
    home = site / "index.html"
    home.write_text(home.read_text().replace("</nav>", f"{switcher}</nav>", 1))
    with pytest.raises(InputError, match=r"versions main, v1\.2.*--base-url"):
        run(site)


def test_a_name_in_code_is_not_taken_for_the_guide_of_that_title(tmp_path):
    index = "# Acme\n\nCall [`queues()`](`acme.Pool.queues`) first.\n"
    with open_site(docs(tmp_path, TOPICS, {"llms.txt": index})) as site:
        assert fix_links(site, live_draft(site), link_checks(site)) is None


def test_a_page_whose_source_is_listed_from_another_folder_is_not_listed_again(tmp_path):
    sources = {f"docs{path[:-1]}": title for path, title in TOPICS.items()} | {"shared/a": "Pots"}
    entries = "".join(f"- [{t}](https://code.example/{path}.rst)\n" for path, t in sources.items())
    pages = TOPICS | {"/pots/": "Pots", "/lids/": "Lids"}
    run(site := docs(tmp_path, pages, {"llms.txt": f"# Acme\n\n## Docs\n\n{entries}"}))
    text = (site / "llms.txt").read_text()
    assert (text.count("[Pots]"), text.count("[Lids]")) == (1, 1)
