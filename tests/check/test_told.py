"""A finding names the place to edit, gives a fix that works, and has all of its cause."""

from pathlib import Path

import pytest

from fingerpost.jobs.check.workflow import check
from tests.check.sites import BUNDLE, ENTRIES, HEAD, OTHER, TEXTS, checked, problems_of, widget
from tests.check.test_meant import built, severities, with_pages
from tests.check.test_structure import lone
from tests.sites import page, twin, write_site

INSTALL = TEXTS["install"]


def install(html, markdown, **options):
    changes = {
        "/install.html": page("Install", f"{INSTALL}</p>{html}<p>"),
        "/install.md": twin("Install", f"{INSTALL}\n\n{markdown}"),
    }
    return widget(changes, **options)


def only(result, rule):
    (finding,) = [f for f in result.findings if f.rule == rule and f.severity != "note"]
    return finding


def under_raw(texts):
    changes = {f"/{name}.md": None for name in TEXTS}
    changes |= {f"/raw/{name}.md": twin(name.title(), text) for name, text in texts.items()}
    return widget(changes | {"/llms.txt": HEAD + ENTRIES.replace("{origin}/", "{origin}/raw/")})


def test_twins_under_a_prefix_are_the_entries_of_their_pages():
    assert not severities(built(under_raw(TEXTS)), "page-not-listed")


def test_other_texts_under_a_prefix_are_not():
    assert severities(built(under_raw(dict.fromkeys(TEXTS, OTHER))), "page-not-listed") == ["note"]


@pytest.mark.parametrize(
    ("own", "linked", "severity"),
    [("0.7/", "latest/", "note"), ("0.7/", "", "note"), ("widget/", "gadget/", "error")],
)
def test_the_folder_of_one_version_cannot_see_beside_it(own, linked, severity):
    index = HEAD + ENTRIES.replace("{origin}/", f"https://a.dev/{linked}")
    files = {f"{name}.md": twin(name.title(), text) for name, text in TEXTS.items()}
    files |= {"index.html": page("Widget"), "llms.txt": index}

    result = check(write_site(Path("site"), files), base_url=f"https://a.dev/{own}")

    assert severities(result, "base-path") == [severity]


def test_one_button_without_the_base_path_does_not_stop_the_check():
    head = '<link rel="canonical" href="https://a.dev/w/">'
    head += "".join(f'<link rel="stylesheet" href="/w/{name}.css">' for name in "ab")
    files = {"a.css": "p {}", "b.css": "a {}", "llms.txt": HEAD + "- [Run](/w/run.html): How\n"}
    files |= {"index.html": page("Widget", OTHER, ["/run.html"], head), "run.html": page("Run")}

    assert check(write_site(Path("site"), files)).base_url == "https://a.dev/w/"


def test_a_broken_link_in_mid_sentence_loses_no_entry():
    result = lone(
        f"{HEAD}- [Run](/run.md)\n\nTo export it, see\n[export](/export.md]\nand so on.\n"
    )

    finding = only(result, "malformed-entry")
    assert finding.severity == "warning"
    assert "ends with `]` in place of `)`" in finding.message


def test_an_untitled_repeat_is_to_be_removed():
    result = lone(f"{HEAD}- [Untitled](/run.md)\n- [Run](/run.md)\n")

    finding = only(result, "entry-untitled")
    assert finding.message.endswith("the same page as line 8")
    assert finding.fix.startswith("Remove the entry")


def test_the_fence_that_is_named_is_the_first_that_runs_over():
    html = f"<pre>widget init</pre><p>{OTHER}</p><pre>widget run</pre><p>{TEXTS['deploy']}</p>"
    markdown = f"```\nwidget init\n\n{OTHER}\n\n```\nwidget run\n```\n\n{TEXTS['deploy']}"

    assert only(built(install(html, markdown)), "unclosed-fence").message.endswith("its line 5")


@pytest.mark.parametrize(
    ("row", "is_cut"),
    [
        ("| size | int | None |", True),
        ("| size | int \\| None | How many jobs wait in the queue. |", False),
        ("| size | int | None | How many jobs wait in the queue. |", False),
    ],
)
def test_a_pipe_that_cuts_a_row_short_is_named(row, is_cut):
    cells = "<td>size</td><td>int | None</td><td>How many jobs wait in the queue.</td>"
    html = f"<table><tr><th>Name</th><th>Type</th><th>Use</th></tr><tr>{cells}</tr></table>"

    result = built(install(html, f"| Name | Type | Use |\n|---|---|---|\n{row}"))

    assert ["cut short by a `|`" in f.message for f in result.findings if f.severity != "note"] == [
        True
    ] * is_cut


@pytest.mark.parametrize(("between", "found"), [("", ["warning"]), ("\n", [])])
def test_the_lines_of_a_drawn_terminal_must_stay_apart(between, found):
    lines = ["mkdir widget-project", "cd widget-project"]
    html = "".join(f"<span data-ty=input>{line}</span>" for line in lines)

    result = built(install(f"<div data-termynal>{html}</div>", between.join(lines)))

    assert severities(result, "code-damaged") == found


@pytest.mark.parametrize(
    ("href", "said"),
    [("doi.org/10.1/x", "Write https:// ahead of doi.org"), ("/en/latest/", "is at /\n")],
)
def test_a_link_that_is_dead_on_its_page_says_what_was_meant(href, said):
    found = checked(install(f"<p><a href='{href}'>The paper</a></p>", f"[The paper]({href})"))

    assert found.problems == [("copy-link", "warning", None)]
    assert said in found.said("copy-link")


def test_the_pages_link_with_the_same_words_shows_what_a_twin_should_link_to():
    replies = install("<p><a href='/deploy.html'>Ship it</a></p>", "[Ship it](shipping.md)")

    assert "link to https://a.dev/deploy.md" in only(built(replies), "copy-link").fix


def test_one_link_to_a_source_is_not_singled_out_from_the_bundles_others():
    changes = {f"/{name}.md": None for name in TEXTS}
    links = "[a](../a.md), [b](../b.md) and [c](/deploy.md)"
    changes["/llms-full.txt"] = f"{BUNDLE}\n{links}\n"
    changes["/llms.txt"] = HEAD + ENTRIES.replace(".md", ".html")

    assert severities(built(widget(changes)), "copy-link") == ["note"]


def test_a_deprecated_page_may_be_left_out():
    replies = with_pages(["/old.html"], listed=[])
    assert severities(built(replies), "page-not-listed") == ["warning"]

    replies["/old.html"] = replies["/old.html"].replace("<p>", "<p>Deprecated. ", 1)
    assert severities(built(replies), "page-not-listed") == ["note"]


@pytest.mark.parametrize(
    ("heading", "port", "expected"),
    [("", "8443", "note"), ("", "8080", "warning"), ("\n## Stories\n\n", "8443", "note")],
)
def test_a_bundle_that_lacks_pages_of_a_section_that_it_has(heading, port, expected):
    changes, add = {"/llms-full.txt": BUNDLE.replace("8443", port)}, heading
    for name in ("queues", "timers"):
        text = " ".join(f"Step {n} of using {name} is quite simple." for n in range(12))
        changes[f"/{name}.html"] = page(name.title(), text)
        add += f"- [{name.title()}](/{name}.html): About {name}\n"

    result = built(widget(changes, add=add, menu=["/queues.html", "/timers.html"]))

    found = (f for f in result.findings if f.rule == "stale-bundle")
    (lacks,) = [f for f in found if "queues" in f.evidence or "2 pages" in f.evidence]
    assert lacks.severity == expected


def test_empty_twins_and_lost_samples_are_one_cause():
    replies = install(f"<pre><code>widget install --all</code></pre><p>{OTHER}</p>", OTHER)
    replies |= {"/configure.md": "# Configure\n", "/deploy.md": "# Deploy\n"}

    result = built(replies)

    assert problems_of(result) == [("twin-empty", "error", 8)]
    assert "[twin-drift]" in result.findings[0].evidence


@pytest.mark.parametrize(
    ("path", "said"), [("_shared/intro.html", "Leave the file out"), ("a/b/deploy.md", "is at")]
)
def test_a_dead_link_is_told_what_its_address_suggests(path, said):
    assert said in only(built(widget(add=f"- [More](/{path}): More\n")), "dead-link").fix


@pytest.mark.parametrize(("path", "severity"), [("/blog/draft", "note"), ("/usage", "warning")])
def test_an_empty_post_needs_no_twin(path, severity):
    pointer = f'<link rel="alternate" type="text/markdown" href="{path}.md">'
    replies = widget(
        {f"{path}.html": page("Draft", "A first draft", head=pointer)}, menu=[f"{path}.html"]
    )

    assert severities(built(replies), "discovery-link") == [severity]


def test_a_title_is_not_blamed_for_a_page_in_another_language():
    foreign = page("Einrichtung", OTHER).replace('lang="en"', 'lang="de"')

    result = built(widget({"/install.html": foreign, "/install.md": twin("Einrichtung", OTHER)}))

    assert severities(result, "stale-title") == ["note"]


def test_a_page_of_one_sentence_is_in_the_bundle_that_has_its_title():
    changes = {
        "/demo.html": page("Try it", "See the live demo and its source."),
        "/llms-full.txt": f"{BUNDLE}\n# Try it\n\nSee the ::demo-link:: here.\n",
    }

    found = checked(widget(changes, add="- [Try it](/demo.html): A demo\n", menu=["/demo.html"]))

    assert "lacks most or all" not in found.said("stale-bundle")


def test_a_sitemap_of_bare_paths_leaves_the_address_to_the_index():
    files = {path: text.replace("{origin}", "") for path, text in widget().items()}
    files["/index.html"] = files.pop("/")
    files["/llms.txt"] = HEAD + ENTRIES.replace("{origin}", "https://a.dev")

    assert check(write_site(Path("site"), files)).base_url == "https://a.dev/"


def test_a_bundle_need_not_have_the_description_that_opens_a_twin():
    said = "Learn how the archive gets on to your machine."
    head = f'<meta name="description" content="{said}">'
    changes = {
        "/install.html": page("Install", f"{said}</p><p>{INSTALL}", head=head),
        "/install.md": twin("Install", f"> {said}\n\n{INSTALL}"),
        "/llms-full.txt": BUNDLE,
    }

    assert not severities(built(widget(changes)), "stale-bundle")
