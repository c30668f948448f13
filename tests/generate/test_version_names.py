"""A version names its own pages, and a switcher between versions names none."""

from fingerpost.generation.grouping import MenuItem, tree_of
from fingerpost.generation.layout import sections_of
from tests.generate.helpers import index_of, outline
from tests.generate.test_as_the_menu_has_it import JOBS, START, menu, pages_in, site_of
from tests.generate.test_where_groups_end import trails


def test_a_dropdown_that_leads_into_each_versions_folder_is_no_group():
    choices = [("Acme 1.1", "/spec_v11/news.html"), ("Acme 1.0", "/spec_v10/headers.html")]
    found = trails(menu(("Acme Version", choices), ("Jobs", JOBS)))
    assert (found["Acme 1.1"], found["Acme 1.0"], found["Queues"]) == ((), (), ("Jobs",))


def test_pages_about_versions_keep_their_group():
    notes = [("Acme 1.1", "/notes/1-1/"), ("Acme 1.0", "/notes/1-0/")]
    assert trails(menu(("Past versions", notes), ("Jobs", JOBS)))["Acme 1.0"] == ("Past versions",)


def test_the_deep_groups_of_a_version_carry_its_name():
    items = [
        MenuItem(f"{group} {n}", f"/1.x/{group}/{n}", trail=("v1.x", "Guides", group))
        for group in ("Basics", "Hosting")
        for n in range(7)
    ]
    items += [MenuItem(name, f"/1.x/{name}", trail=("v1.x",)) for name in "ABC"]
    titles = [section.title for section in sections_of(tree_of(items, "Acme"), "Pages")]
    assert titles == ["v1.x: Guides: Basics", "v1.x: Guides: Hosting", "v1.x"]


def test_a_page_that_the_menu_calls_by_a_number_is_no_versions_section(tmp_path):
    notes = ("1.2.0", "/history-of-acme/")
    shown = menu(("Start", START), notes, ("Jobs", JOBS))
    found = outline(index_of(site_of(tmp_path, ([*START, notes, *JOBS], shown), top=shown)))
    assert "1.2.0" not in found
    assert "1.2.0" in found["Pages"]


def test_each_product_is_a_section_though_one_has_versions_and_all_share_a_switcher(tmp_path):
    folders = {"Broker": "/broker/2.0", "1.0": "/broker/1.0", "Agent": "/agent", "Relay": "/relay"}
    choices = "".join(f"<a href='{path}/install/'>{name}</a>" for name, path in folders.items())
    switcher = f"<div class='nav-panel-explore'>{choices}</div>"
    parts = []
    for name, folder in folders.items():
        product = "Broker" if name == "1.0" else name
        own = pages_in(folder, "Install", *(f"{product}{n}" for n in range(3)))
        shown = menu(*own[:2], (f"Running the {product.lower()}", own[2:]))
        parts.append((own, f"<aside>{shown}{switcher}</aside>"))
    found = outline(index_of(site_of(tmp_path, *parts)))
    for name in ("Broker", "Agent", "Relay"):
        assert found[name][:2] == ["Install", f"{name}0"]
