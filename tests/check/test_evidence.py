"""A warning rests on something that was seen, and that no owner could have meant."""

import pytest

from fingerpost.jobs.check.workflow import check
from tests.check.sites import ENTRIES, HEAD, OTHER, TEXTS, checked, problems_of, widget
from tests.check.test_drift import BACKUP, configure, editions, entries
from tests.check.test_habit import folder, listing
from tests.check.test_meant import severities
from tests.sites import page, twin

SAMPLE = "<div class=x7><pre><code>widget init --all</code></pre></div>"
PROSE = "<div class=x7><p>Stop the workers first. Then empty every queue.</p>{}</div>"


@pytest.mark.parametrize(
    ("html", "markdown", "expected"),
    [
        (f"<h2>Setup</h2>{SAMPLE}<h2>End</h2>", "## Setup\n\n## End", "warning"),
        (f"<p>Set it up with this:</p>{SAMPLE}", "Set it up with this:", "warning"),
        (f"<p>Try the picker below.</p>{SAMPLE}", "Try the picker below.", "note"),
        (f"<h2>Setup</h2>{PROSE.format('')}", "## Setup", "warning"),
        (f"<h2>Setup</h2>{PROSE.format('<canvas></canvas>')}", "## Setup", "note"),
    ],
)
def test_an_unknown_component_counts_only_where_the_twin_shows_the_hole(html, markdown, expected):
    assert severities(checked(configure(html, markdown)).result, "twin-drift") == [expected]


def test_a_twin_in_words_of_its_own_has_not_drifted():
    text = "Put a settings file next to the project. Pick any port you like for the server."

    found = checked(widget({"/configure.md": twin("Configure", text)}))

    assert severities(found.result, "twin-drift") == ["note"]


@pytest.mark.parametrize(
    ("source", "expected"), [("Use {{ name }} here.", "warning"), ("<b>{{ name }}</b>", "note")]
)
def test_a_variable_in_a_block_of_html_may_be_a_demos(source, expected):
    assert severities(checked(configure("", source)).result, "twin-raw-source") == [expected]


@pytest.mark.parametrize(("has_one", "expected"), [(True, "warning"), (False, "note")])
def test_a_description_was_lost_only_if_the_page_has_one(has_one, expected):
    changes = {"/llms.txt": HEAD + ENTRIES.replace(": How to deploy it", "")}
    for name in [*TEXTS][: 2 + has_one]:
        head = f'<meta name="description" content="How to {name} it">'
        changes[f"/{name}.html"] = page(name.title(), TEXTS[name], head=head)

    assert severities(checked(widget(changes)).result, "description-missing") == [expected]


def test_of_two_pages_left_out_only_the_one_with_a_twin_was_forgotten():
    more = {f"/p{n}.html": page(f"Part {n}", f"{OTHER} Part {n}.") for n in range(6)}
    add = "".join(f"- [Part {n}](/p{n}.html): Topic {n}\n" for n in range(6))
    more |= BACKUP | {"/chat.html": page("Chat", f"Come and talk to us all. {OTHER}")}

    found = checked(widget(more, add=add, menu=[path for path in more if "html" in path]))

    (warning,) = [f for f in found.result.findings if f.severity == "warning"]
    assert warning.urls == (found.server.url + "backup.html",)


def test_a_bundle_of_titles_alone_is_a_warning():
    found = checked(widget({"/llms-full.txt": "# Widget\n\n# Install\n\n# Deploy\n"}))

    assert found.problems == [("stale-bundle", "warning", None)]


def test_two_faults_of_one_entry_are_one_finding():
    index = HEAD + ENTRIES.replace("[Deploy]", "[{{ billing }}]")

    found = checked(widget({"/llms.txt": index}))

    assert found.problems == [("unrendered-template", "warning", 9)]
    assert "Also there: line 9" in found.said("unrendered-template")


def test_a_dead_address_in_a_button_and_in_a_twin_is_one_finding():
    head = '<link rel="alternate" type="text/markdown" href="/backup.md">'
    changes = {"/backup.html": page("Backup", OTHER, head=head)}
    changes["/deploy.md"] = twin("Deploy", TEXTS["deploy"] + " [More](/backup.md)")

    found = checked(widget(changes, menu=["/backup.html"]), only="copy-link discovery-link")

    assert len(found.problems) == 1


@pytest.mark.parametrize(
    ("head", "base", "expected"),
    [
        ('<link rel="canonical" href="https://a.dev/">', "https://a.dev/kit/", ["warning"]),
        ("", "/kit/", ["note"]),
    ],
)
def test_a_base_path_that_nothing_bears_out_is_no_error(head, base, expected):
    home = page("Widget", links=[f"{name}.html" for name in TEXTS], head=head)

    result = check(folder(home, listing(base)))

    assert severities(result, "base-path") == expected
    assert any("--base-url" in f.fix for f in result.findings if f.rule == "base-path")
    assert "error" not in [severity for _, severity, _ in problems_of(result)]


def test_a_link_that_is_dead_on_the_page_too_warns_if_its_page_is_elsewhere():
    found = checked(configure("<a href='/old/deploy.html'>More</a>", "[More](/old/deploy.html)"))

    assert found.problems == [("copy-link", "warning", None)]
    assert "A page of that name is at /deploy.html" in found.said("copy-link")


def test_a_link_that_is_relative_to_the_source_file_is_given_its_twin():
    changes = {"/jobs/": page("Jobs", OTHER)}
    changes["/jobs/index.md"] = twin("Jobs", f"{OTHER} [More](deploy.md)")

    found = checked(widget(changes, add="- [Jobs](/jobs/index.md): All\n", menu=["/jobs/"]))

    assert "link to /deploy.md, which works" in found.said("copy-link")


@pytest.mark.parametrize(("text", "expected"), [('["v2", "v1"', 1), ('["v2", "v1"]', 0)])
def test_a_list_of_versions_that_is_not_json_is_named(text, expected):
    site = editions("v2", "v1", HEAD + entries("v2")) | {"/versions.json": text}

    notices = checked(site).result.notices

    assert sum("/versions.json is not valid JSON" in notice for notice in notices) == expected


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("- [Dashboard](http://localhost:8080/admin): Once it runs", "wrong-origin"),
        ("- [Demo](https://staging.b.dev/demo): Try it", "wrong-origin"),
        ("- Everything: [One file](/llms-full.txt)", "entry-layout"),
    ],
)
def test_a_line_that_an_owner_may_have_meant_is_a_note(line, rule):
    assert severities(checked(widget(add=f"{line}\n")).result, rule) == ["note"]


def test_a_folder_that_is_built_apart_may_have_a_page_of_the_same_name():
    link = "/api/deploy.html"
    changes = {"/guide/deploy.html": page("Going live", OTHER), "/deploy.html": None}
    site = configure(f"<a href='{link}'>More</a>", f"[More]({link})") | changes
    site["/"] = page("Widget", links=["/configure.html", "/guide/deploy.html"])

    found = checked({path: body for path, body in site.items() if body}, only="copy-link")

    assert severities(found.result, "copy-link") == ["note"]


def test_a_few_pages_in_another_language_may_be_listed_on_purpose():
    site = editions("en", "ja", HEAD + entries("en") + "- [Backup](/ja/backup.html): Copies\n")
    site["/ja/backup.html"] = page("Backup", OTHER)

    assert severities(checked(site, only="wrong-version").result, "wrong-version") == ["note"]


def test_a_title_whose_first_part_is_empty_was_never_filled_in():
    found = checked(widget({"/llms.txt": HEAD.replace("# Widget", "#  | Widget") + ENTRIES}))

    assert found.problems == [("unrendered-template", "warning", 1)]


def test_ten_cut_descriptions_are_a_warning_however_long_the_index():
    lines = (f"- [P{n}](/p{n}.md): {n} {OTHER[:37]}{' of the' * (n < 10)}\n" for n in range(200))

    found = checked(widget({"/llms.txt": HEAD + "".join(lines)}), only="description-cut")

    assert found.problems == [("description-cut", "warning", 7)]
