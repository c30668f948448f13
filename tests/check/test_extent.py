"""A warning rests on a fault that recurs or loses something, and one cause is one finding."""

from pathlib import Path

import pytest

from fingerpost.jobs.check.workflow import check
from tests.check.sites import BUNDLE, ENTRIES, HEAD, OTHER, TEXTS, checked, problems_of, widget
from tests.check.test_meant import built, severities
from tests.check.test_structure import lone
from tests.sites import page, twin, write_site

FILLER = " ".join(f"Step number {word} of the guide is simple." for word in "abcdefghijklmnop")
STRAY = {
    "install": "Your plan renews next month.",
    "configure": "The weather is fine today.",
    "deploy": "Our office has a garden.",
}


def with_lost(lost):
    changes = {}
    for name, sentence in lost.items():
        text = f"{TEXTS[name]} {FILLER}"
        changes[f"/{name}.html"] = page(name.title(), f"{text}</p><p>{sentence}")
        changes[f"/{name}.md"] = twin(name.title(), text)
    return checked(widget(changes))


@pytest.mark.parametrize("lost", [{"install": "The trial lasts for 14 days."}, STRAY])
def test_a_stray_sentence_is_a_note(lost):
    assert severities(with_lost(lost).result, "twin-drift") == ["note"]


@pytest.mark.parametrize(("name", "severity"), [("demo", "note"), ("backups", "warning")])
def test_a_loss_on_a_page_beside_the_docs_is_a_note(name, severity):
    changes = {
        f"/{name}.html": page(name.title(), f"Nothing else is needed here.</p><p>{OTHER}"),
        f"/{name}.md": twin(name.title(), "Nothing else is needed here."),
    }
    site = widget(changes, add=f"- [{name.title()}](/{name}.md): More\n", menu=[f"/{name}.html"])

    assert severities(checked(site).result, "twin-drift") == [severity]


def test_labels_that_lose_their_values_on_several_pages_are_a_warning():
    changes = {}
    for number, (name, text) in enumerate(TEXTS.items()):
        badge = f"Needs version: <span class=badge>2.{number}</span>"
        changes[f"/{name}.html"] = page(name.title(), f"{badge}</p><p>{text}")
        changes[f"/{name}.md"] = twin(name.title(), f"Needs version:&#x20;\n\n{text}")

    found = checked(widget(changes))

    assert found.problems == [("twin-drift", "warning", 7)]
    assert "3 twins keep a label and lose the value" in found.said("twin-drift")


@pytest.mark.parametrize(("mark", "expected"), [("", 1), ("## ", 0)])
def test_headings_that_lose_their_marks_are_one_warning(mark, expected):
    changes = {}
    for name, text in TEXTS.items():
        html = f"{text}</p><h2>Before you start</h2><p>Read on.</p><h2>What next</h2><p>Rest."
        markdown = f"{text}\n\n{mark}Before you start [#a]\n\nRead on.\n\n{mark}What next\n\nRest."
        changes[f"/{name}.html"] = page(name.title(), html)
        changes[f"/{name}.md"] = twin(name.title(), markdown)

    assert checked(widget(changes)).problems == [("headings-dropped", "warning", 7)] * expected


def test_the_empty_twin_of_a_sample_post_is_a_note():
    changes = {"/first.html": page("First", "Hello World!"), "/first.md": ""}
    site = widget(changes, add="- [First](/first.md): A post\n", menu=["/first.html"])

    assert severities(checked(site).result, "twin-empty") == ["note"]


def test_what_raw_descriptions_cause_is_one_finding_across_rules():
    add = "- [A](/a/x.html): See [more](more.md)\n- [B](/a/y.html): See [it](https://b.dev/lo\n"
    changes = {"/a/x.html": page("A", f"See more. {OTHER}"), "/a/y.html": page("B", "See it.")}

    found = checked(widget(changes, add=add))

    (finding,) = [f for f in found.result.findings if f.severity != "note"]
    assert finding.lines == (10, 11)
    assert "Same fix: line" in finding.evidence


def test_links_to_sources_are_one_finding_though_one_has_no_repair():
    index = HEAD + "- [Install](/install.md)\n- [Deploy](/deploy.mdx)\n- [Old](/old.mdx)\n"
    changes = {"/llms.txt": index} | {f"/{name}.md": None for name in TEXTS}

    (finding,) = checked(widget(changes), only="links").result.findings

    assert finding.message.startswith("3 dead links name a Markdown or source file")


@pytest.mark.parametrize(("gone", "is_move"), [("ab", True), ("a", False), ("abvwxyz", False)])
def test_a_folder_has_moved_where_most_of_its_dead_links_have_namesakes(gone, is_move):
    pages = {f"/guides/{name}.html": page(name, OTHER) for name in "ab"}
    add = "".join(f"- [{name}](/howto/{name}.html): About {name}\n" for name in gone)

    found = checked(widget(pages, add=add, menu=list(pages)), only="links")

    assert found.problems == [("dead-link", "error", 10)]
    assert ("Link to /guides/a.html, which works" in found.said("dead-link")) is is_move


def test_an_index_that_is_linked_as_a_twin_is_offered():
    site = widget({"/en/llms.txt": HEAD + ENTRIES}, add="- [English](/en/llms.md): All of it\n")

    assert "Link to /en/llms.txt" in checked(site).said("dead-link")


@pytest.mark.parametrize("parts", [40, 200])
def test_a_manual_is_not_held_to_the_rules_of_a_list(parts):
    part = f"{FILLER}\n\n## See also\n\n- [Run](/run.md)\n- [Run](/run.md)\n\n"
    result = lone("".join(f"# Part {number}\n\n{part}" for number in range(parts)))

    assert problems_of(result) == []
    assert len(severities(result, "not-an-index")) == 1


def test_a_bundle_that_is_a_list_of_links_is_one_note_in_any_script():
    links = "".join(f"- [{'安装指南' * 9}](/{name}.html) {'说明' * 20}\n" for name in TEXTS)

    found = checked(widget({"/llms-full.txt": f"# Widget\n\n{links}"}))

    assert severities(found.result, "stale-bundle") == ["note"]
    assert "is a list of links" in found.said("stale-bundle")


def test_a_part_of_the_bundle_that_is_on_no_page_is_a_note():
    changes = {"/llms-full.txt": f"{BUNDLE}\n{twin('Backups', OTHER)}"}

    assert severities(built(widget(changes)), "stale-bundle") == ["note"]


@pytest.mark.parametrize(
    ("changes", "severity"),
    [
        ({}, "warning"),
        ({"/sitemap.xml": None}, "note"),
        ({"/": page("Widget", OTHER, ["/install.html", "https://widget.cn/"])}, "note"),
    ],
)
def test_another_host_with_the_same_pages_may_be_a_mirror(changes, severity):
    index = HEAD + ENTRIES.replace("{origin}", "https://widget.cn")

    result = built(widget({"/llms.txt": index} | changes))

    assert severities(result, "wrong-origin") == [severity]
    assert not severities(result, "page-not-listed")


def test_no_finding_names_the_stand_in_for_an_unknown_host():
    files = {
        "index.html": page("Widget", OTHER, ["/install.html"]),
        "install.html": page("Install", TEXTS["install"]),
        "llms.txt": HEAD + "- [Install](/install.mdx): How to install it\n",
    }

    finding = check(write_site(Path("site"), files)).findings[0]

    assert finding.message == "/install.mdx answers 404"
    assert finding.fix == "Link to /install.html, which works."


@pytest.mark.parametrize(("key", "severity"), [("layout: null", "warning"), ("name: w", "note")])
def test_front_matter_is_a_slip_unless_it_is_for_agents(key, severity):
    result = lone(f"---\n{key}\n---\n{HEAD}- [Run](/run.md)\n")

    assert severities(result, "text-before-title") == [severity]


def test_a_stray_byte_order_mark_is_a_note():
    assert severities(lone(HEAD + "- [\ufeffRun](/run.md)\n"), "garbled-text") == ["note"]


def test_a_data_file_that_the_page_links_to_may_be_added_on_deploy():
    changes = {
        "/install.html": page("Install", f"{TEXTS['install']} <a href='/schema.json'>More</a>"),
        "/install.md": twin("Install", f"{TEXTS['install']} [More](/schema.json)"),
    }

    assert not severities(checked(widget(changes)).result, "copy-link")


@pytest.mark.parametrize(
    ("names", "folder", "severity"),
    [(["install"], "", "warning"), (TEXTS, "", "warning"), (TEXTS, "/api", "note")],
)
def test_links_that_are_dead_on_the_pages_too_are_a_warning_in_a_built_folder(
    names, folder, severity
):
    changes = {}
    for name in names:
        text, gone = TEXTS[name], f"{folder}/old-{name}.html"
        changes[f"/{name}.html"] = page(name.title(), f"{text} <a href='{gone}'>More</a>")
        changes[f"/{name}.md"] = twin(name.title(), f"{text} [More]({gone})")

    assert severities(checked(widget(changes)).result, "copy-link") == [severity]
