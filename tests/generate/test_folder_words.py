"""The word in a folder's address is a heading only where the site has no better one."""

import pytest

from fingerpost.site.editions import FOLDER_NAMES
from tests.generate.helpers import doc, docs, index_of, outline
from tests.generate.kinds import links

TOPICS = ("Install", "Upgrade", "Backup", "Tuning", "Logging", "Alerts", "Quotas", "Roles")
OTHERS = {
    f"/tutorials/{name}/": name.title() for name in ("ant", "bee", "cat", "dog", "eel", "fox")
}


def pages_in(folder):
    return {f"{folder}/{title.lower()}/": title for title in TOPICS}


def sections(tmp_path, pages, menu=None):
    """Each page's text is free of its address."""
    menu = f"<nav>{links((t, p) for p, t in pages.items())}</nav>" if menu is None else menu
    files = {f"{path[1:]}index.html": doc(title, menu) for path, title in pages.items()}
    return outline(index_of(docs(tmp_path, pages, files, menu)))


@pytest.mark.parametrize(
    ("folder", "label", "heading"),
    [
        ("api_net", ".NET API Reference", ".NET API Reference"),
        ("advanced", "Advanced topics", "Advanced topics"),
        ("opsflow", "Running a cluster", "Running a cluster"),
        ("opsflow", "Get started", "Opsflow"),
        ("guides", "First steps", "Guides"),
    ],
)
def test_the_link_into_a_folder_names_it_where_it_says_more(tmp_path, folder, label, heading):
    bar = links([(label, f"/{folder}/install/"), ("Tutorials", "/tutorials/ant/")])
    found = sections(tmp_path, pages_in(f"/{folder}") | OTHERS, f"<nav>{bar}</nav>")
    assert sorted(found[heading]) == sorted(TOPICS)


@pytest.mark.parametrize(
    ("folder", "beside"), [("/book/revision", {"/book/extra/mice/": "Mice"}), ("/v1", {})]
)
def test_a_working_folder_with_nearly_the_whole_site_is_no_heading(tmp_path, folder, beside):
    found = sections(tmp_path, pages_in(folder) | beside)
    assert list(found) == ["Pages"]


def test_an_unusual_word_still_sets_a_part_of_the_site_apart(tmp_path):
    assert sections(tmp_path, pages_in("/opsflow") | OTHERS)["Opsflow"] == list(TOPICS)


def test_a_page_that_the_menus_groups_leave_over_is_not_headed_by_its_folder(tmp_path):
    sheets = [(title, path) for path, title in pages_in("/sheets2").items()]
    groups = {
        "Setup": sheets[:4],
        "Care": sheets[4:7],
        "Learn": [(t, p) for p, t in OTHERS.items()],
    }
    menu = "".join(f"<p>{name}</p>{links(own)}" for name, own in groups.items())
    aside = "<p>See <a href='/sheets2/roles/'>who may</a> do so.</p>"
    found = sections(tmp_path, pages_in("/sheets2") | OTHERS, f"<nav>{menu}</nav>{aside}")
    assert found["Other pages"] == ["Roles"]


def test_a_parts_only_version_goes_by_the_parts_name(tmp_path):
    pages = {"/mb/1.6/": "Message Broker"} | pages_in("/mb/1.6") | OTHERS
    assert sections(tmp_path, pages)["Message Broker"] == ["Message Broker", *TOPICS]


def test_only_a_country_or_a_script_follows_a_languages_code():
    names = ("no_toc", "hi-res", "no-code", "pt-BR", "zh-Hans", "sr_latn", "no")
    assert list(filter(FOLDER_NAMES["language"].fullmatch, names)) == list(names[3:])
