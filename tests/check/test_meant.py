"""What a sound site may well have on purpose, beside the slip that looks like it."""

from pathlib import Path

import pytest

from fingerpost.core.errors import InputError
from fingerpost.jobs.check.workflow import check
from tests.check.sites import (
    BUNDLE,
    ENTRIES,
    HEAD,
    OTHER,
    TEXTS,
    checked,
    problems_of,
    redirect,
    widget,
)
from tests.check.test_copies import CODE, tabs
from tests.check.test_drift import configure, without_twins
from tests.check.test_structure import GOOD, lone
from tests.sites import page, twin, write_site

ESSAY = "\n\n".join(f"Part {n}. {OTHER}" for n in range(30))
SHELL = "<html><body><div id=root></div><script src=/app.js></script></body></html>"


def severities(result, rule):
    return [finding.severity for finding in result.findings if finding.rule == rule]


def entries(count, notes=lambda n: f": Topic {n}"):
    return "".join(f"- [Page {n}](/{n}.md){notes(n)}\n" for n in range(count))


def built(replies, base="https://a.dev/"):
    files = {path: text.replace("{origin}", base[:-1]) for path, text in replies.items()}
    files["/index.html"] = files.pop("/")
    return check(write_site(Path("site"), files), base_url=base)


def with_pages(paths, *, listed):
    """The site, with more pages that its menu leads to."""
    text = OTHER + " Number {0}.</p><pre>widget run {0}</pre><p>"
    more = {path: page(f"Page {n}", text.format(n)) for n, path in enumerate(paths)}
    add = "".join(f"- [Page {n}]({p}): Number {n}\n" for n, p in enumerate(paths) if p in listed)
    return widget(more, add=add, menu=paths)


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("text-before-title", "> For agents: start with Install.\n\n" + GOOD),
        ("no-sections", GOOD.replace("## Docs", "")),
        ("placeholder", f"# Widget\n\n## About\n\n{ESSAY}"),
        ("garbled-text", HEAD + entries(5, lambda n: f": It&#39;s topic {n}")),
        ("description-cut", HEAD + entries(40, lambda n: f": {n} {OTHER[:40]}{' the' * (n < 3)}")),
        ("description-repeated", HEAD + entries(20, lambda n: f": All about {max(n, 2)} things")),
        ("description-missing", GOOD + "- [Run](/run.md)\n\n## API\n\n" + entries(9, lambda n: "")),
        ("read-limit", HEAD + entries(600, lambda n: f": {n} {'x' * 75}")),
        ("unrendered-template", GOOD + "\n## Keys\n\nSend ${API_KEY} with each request.\n"),
    ],
    ids=lambda value: value[:20],
)
def test_an_index_that_serves_an_agent_as_it_is_draws_only_a_note(rule, text):
    result = lone(text)

    assert (problems_of(result), severities(result, rule)) == ([], ["note"])


def test_a_description_that_opens_with_a_bullet_is_no_second_entry():
    assert problems_of(lone(GOOD + "- [Run](/run.md): * [Basics](/basics.md)\n")) == []


def test_an_index_that_leads_nowhere_is_one_finding_and_names_the_pages():
    found = checked(widget({"/llms.txt": HEAD}))

    assert found.problems == [("placeholder", "warning", 5)]
    assert "/install.html" in found.said("page-not-listed")


def test_relative_links_that_descriptions_took_from_their_pages_are_one_warning():
    more = {f"/guide/{name}.md": twin(name.title()) for name in ("jobs", "queues")}
    add = "- [Jobs](/guide/jobs.md): See [Queues](queues.md)\n"
    add += "- [Queues](/guide/queues.md): See [Jobs](jobs.md)\n"

    found = checked(widget(more, add=add), only="links")

    assert found.problems == [("dead-link", "warning", 10)]
    assert "2 relative links in descriptions" in found.said("dead-link")


@pytest.mark.parametrize(("menu", "expected"), [(["/blog/"], "note"), ([], "error")])
def test_a_part_of_the_site_that_the_build_lacks_may_be_served_apart(menu, expected):
    result = built(widget(add="- [News](/blog/news/): What is new\n", menu=menu))

    assert severities(result, "dead-link") == [expected]


def test_a_link_in_a_twin_that_lacks_the_base_path_is_dead():
    replies = configure("<a href='/docs/install.html'>Install</a>", "[Install](/install.html)")
    replies = {path: text.replace('href="/', 'href="/docs/') for path, text in replies.items()}

    (found,) = [f for f in built(replies, "https://a.dev/docs/").findings if f.severity != "note"]

    assert (found.rule, "Put /docs/ ahead" in found.fix) == ("copy-link", True)


@pytest.mark.parametrize(
    ("rule", "changes", "add"),
    [
        ("redirect", {"/chat": redirect("https://b.example/chat")}, "- [Chat](/chat): Ask us\n"),
        ("needs-javascript", {"/try": SHELL}, "- [Playground](/try): Run a job\n"),
        ("twin-orphan", {"/prompt.md": twin("Prompt", OTHER)}, "- [Prompt](/prompt.md): Rules\n"),
        ("child-index", {"/api/llms.txt": f"# API\n\n{ESSAY}"}, "- [API](/api/llms.txt): All\n"),
        (
            "stale-title",
            {"/old_id.html": page("Backups", OTHER)},
            "- [old_id](/old_id.html): Copies\n",
        ),
    ],
)
def test_an_entry_that_leads_to_what_it_offers_draws_only_a_note(rule, changes, add):
    found = checked(widget(changes, add=add))

    assert (found.problems, severities(found.result, rule)) == ([], ["note"])


@pytest.mark.parametrize(("second", "expected"), [("intro", ["note"]), ("start", ["warning"])])
def test_pages_of_one_name_that_several_folders_leave_out_are_not_forgotten(second, expected):
    listed = [f"/{folder}/{n}.html" for folder in "ab" for n in range(4)]

    found = checked(with_pages([*listed, "/a/intro.html", f"/b/{second}.html"], listed=listed))

    assert severities(found.result, "page-not-listed") == expected


@pytest.mark.parametrize(("path", "expected"), [("/search", "note"), ("/backup", "warning")])
def test_only_a_page_that_agents_seek_needs_the_twin_that_it_advertises(path, expected):
    head = f'<link rel="alternate" type="text/markdown" href="{path}.md">'
    more = {f"{path}.html": page("Find", OTHER if path == "/backup" else "Type here.", head=head)}

    found = checked(widget(more, menu=list(more)))

    assert severities(found.result, "discovery-link") == [expected]


def test_tabs_of_samples_with_no_labels_are_a_note():
    samples = {"Shell": "export WIDGET_PORT=8443", "Flag": "widget run --port 8443"}
    html = tabs({label: f"<pre>{code}</pre>" for label, code in samples.items()})

    found = checked(configure(html, "\n\n".join(f"```\n{c}\n```" for c in samples.values())))

    assert severities(found.result, "tab-labels") == ["note"]


def test_tabs_that_keep_their_tags_are_labelled():
    steps = {"Intel (64 bit)": "Stop the service first.", "Arm (M1)": "Never stop the service."}
    html = tabs({label: f"<p>{text}</p>" for label, text in steps.items()})
    source = "\n\n".join(f'<TabItem value="v{n}">\n\n{t}' for n, t in enumerate(steps.values()))

    assert severities(checked(configure(html, source)).result, "tab-labels") == []


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        (
            '<pre>{\n "pending": "1000000000000000000"\n}</pre>',
            '```\n{"pending":"1000000000000000000"}\n```',
        ),
        (f"<pre>{CODE}</pre>", f"```\n{CODE}\n```\n\n`{' '.join(CODE.split())}`"),
        ("<pre>widget run</pre>", "```\nwidget run"),
        ("<object data=a.svg><p>The diagram shows how a job moves on.</p></object>", ""),
    ],
    ids=["data on one line", "also whole", "a last fence left open", "a picture's stand-in"],
)
def test_a_twin_that_loses_nothing_draws_no_warning(html, markdown):
    assert checked(configure(html, markdown)).problems == []


def test_a_bundle_of_bare_words_is_one_warning():
    changes, parts = {}, []
    for name, text in TEXTS.items():
        said = f"{text} More on how to {name} it is "
        html = f"{said}<a href='/'>here</a>.</p><pre>{CODE}</pre><p>"
        changes[f"/{name}.html"] = page(name.title(), html)
        parts.append(twin(name.title(), f"{said}here. {' '.join(CODE.split())}"))

    found = checked(without_twins(changes | {"/llms-full.txt": "\n".join(parts)}))

    assert found.problems == [("code-damaged", "warning", None)]


def test_a_bundle_whose_samples_lost_their_imports_is_told_so():
    imports = "import { connect } from 'widget';\nimport { retry } from 'widget/jobs';\n"
    code, text = "const client = await connect(8443);", TEXTS["configure"]
    changes = {
        "/configure.html": page(
            "Configure", f"{text}</p><pre><code>{imports}{code}</code></pre><p>"
        ),
        "/llms-full.txt": BUNDLE.replace(text, f"{text}\n\n```js\n{code}\n```"),
    }

    assert "keep the `import` lines" in checked(without_twins(changes)).said("stale-bundle")


@pytest.mark.parametrize(("folder", "count"), [("/api", 1), ("/api", 5), ("", 1), ("", 5)])
def test_a_bundle_may_leave_pages_out(folder, count):
    paths = [f"{folder}/p{n}.html" for n in range(count)]
    said = "Call {0} is made once for each job. Its answer {0} is kept for a whole day afterwards."
    more = {path: page(f"Call {n}", said.format(n)) for n, path in enumerate(paths)}
    index = HEAD + ENTRIES.replace(".md", ".html") + "".join(f"- [Call]({p}): It\n" for p in paths)

    found = checked(without_twins(more | {"/llms.txt": index, "/llms-full.txt": BUNDLE}))

    assert severities(found.result, "stale-bundle") == ["note"]


def test_twins_that_lack_text_quote_it_and_ask_for_it():
    changes = {
        f"/{name}.html": page(name.title(), f"{TEXTS[name]}</p><p>{more}")
        for name, more in (("install", OTHER), ("deploy", "Rollbacks need the old bundle on disk."))
    }

    said = checked(widget(changes)).said("twin-drift")

    assert "Snapshots are taken" in said and "Have the twin hold this text" in said


def test_a_landing_page_may_say_more_than_its_twin():
    intro = "Widget schedules jobs for small teams."
    home = page("Widget", f"{intro}</p><p>{OTHER}", [f"/{name}.html" for name in TEXTS])
    changes = {"/": home, "/index.md": twin("Widget", intro)}

    found = checked(widget(changes, add="- [Widget](/index.md): Start here\n"))

    assert severities(found.result, "twin-drift") == ["note"]


@pytest.mark.parametrize(("add", "expected"), [("", "note"), ("- [W](/index.md): Hi\n", "warning")])
def test_a_dead_link_in_the_home_pages_twin_matters_where_that_is_listed(add, expected):
    found = checked(widget({"/index.md": twin("Widget", f"{OTHER} [Start](start.md)")}, add=add))

    assert severities(found.result, "copy-link") == [expected]


@pytest.mark.parametrize(("html", "expected"), [("<p>{{ name }}</p>", []), ("", ["warning"])])
def test_braces_that_a_page_shows_too_are_no_leftover_in_the_index(html, expected):
    replies = configure(html) | {
        "/llms.txt": f"{HEAD}{ENTRIES}\n## Tips\n\nWrite {{{{ name }}}}.\n"
    }

    assert severities(checked(replies).result, "unrendered-template") == expected


def test_a_base_url_that_the_home_page_confirms_is_obeyed_though_its_links_lack_the_path():
    def site(canonical):
        head = f'<link rel="canonical" href="{canonical}">'
        return widget({"/": page("Widget", links=[f"/{n}.html" for n in TEXTS], head=head)})

    assert built(site("https://a.dev/docs/"), "https://a.dev/docs/").index.present
    with pytest.raises(InputError, match="links start at /,"):
        built(site("./") | {"/llms.txt": HEAD + entries(1)}, "https://a.dev/docs/")
