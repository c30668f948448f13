"""Copies that keep the words and lose the structure, and addresses that lead nowhere."""

import pytest

from tests.check.sites import BUNDLE, ENTRIES, HEAD, OTHER, TEXTS, checked, widget
from tests.check.test_drift import CONFIGURE, configure, without_twins
from tests.sites import page, twin

CODE = "def handle(job):\n    # skip empty ones\n    return job.run()"
POP_UP = "<span class=a>client<div class=twoslash-popup-container>const client: Jobs</div></span>"


@pytest.mark.parametrize(
    ("html", "markdown", "said"),
    [
        (f"<pre>{CODE}</pre>", f"```\n{' '.join(CODE.split())}\n```", "3 lines on /configure"),
        (f"<pre>{CODE}</pre>", f"`{' '.join(CODE.split())}`", "run together"),
        (
            "<pre><span class=line>widget init --all</span><span class=line>widget run --once"
            "</span></pre>",
            "```\nwidget init --allwidget run --once\n```",
            "run together",
        ),
        (
            f"<pre>const {POP_UP} = await connect();</pre>",
            "```\nconst clientconst client: Jobs = await connect();\n```",
            "pop-ups",
        ),
    ],
)
def test_code_that_would_no_longer_run_is_one_finding(html, markdown, said):
    found = checked(configure(html, markdown))

    assert found.problems == [("code-damaged", "warning", 8)]
    assert said in found.said("code-damaged")


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        (f"<pre>{CODE}</pre>", CODE),
        (
            "<pre>widget run --queue mail \\\n  --wait 30</pre>",
            "widget run --queue mail \\ --wait 30",
        ),
        (f"<pre>{CODE}</pre><pre>{' '.join(CODE.split())}</pre>", " ".join(CODE.split())),
        (f"<pre>const {POP_UP} = await connect();</pre>", "const client = await connect();"),
    ],
)
def test_code_that_is_as_the_page_shows_it_is_left_alone(html, markdown):
    assert checked(configure(html, f"```\n{markdown}\n```")).problems == []


def tabs(panels):
    row = "".join(f"<button role=tab>{label}</button>" for label in panels)
    shown = "".join(f"<div role=tabpanel>{html}</div>" for html in panels.values())
    return f"<div><div role=tablist>{row}</div>{shown}</div>"


STOP, KEEP = "Stop the service before you copy it.", "Never stop the service for a copy."
WAIT, PRESS = "Wait for the last job to end.", "Press the button in the console."
STEPS = tabs({"Single": f"<p>{STOP}</p>", "Cluster": f"<p>{KEEP}</p>"})


@pytest.mark.parametrize(
    ("html", "markdown", "is_detached"),
    [
        (STEPS, f"- Single\n- Cluster\n\n{STOP}\n\n{KEEP}", False),
        (
            tabs(
                {
                    "Single": f"<p>{STOP}</p><p>{WAIT}</p>",
                    "Cluster": f"<p>{KEEP}</p>",
                    "Hosted": f"<p>{PRESS}</p>",
                }
            ),
            f"- Single\n- Cluster\n- Hosted\n\n{STOP}\n\n{WAIT}\n\n{KEEP}\n\n{PRESS}",
            True,
        ),
        (STEPS, f"{STOP}\n\n{KEEP}", True),
        (STEPS, f"**Single**\n\n{STOP}\n\n**Cluster**\n\n{KEEP}", False),
        (STEPS, f'<div title="Single">\n\n{STOP}\n\n</div><div title="Cluster">\n\n{KEEP}', False),
        (
            tabs({"npm": "<pre>npm i widget</pre>", "yarn": "<pre>yarn add widget</pre>"}),
            "```\nnpm i widget\n```\n\n```\nyarn add widget\n```",
            False,
        ),
    ],
)
def test_each_panel_needs_its_label_unless_it_names_itself(html, markdown, is_detached):
    found = checked(configure(html, markdown))

    assert found.problems == [("tab-labels", "warning", 8)] * is_detached


@pytest.mark.parametrize(
    ("link", "is_lost"), [("here", True), ("[here](/)", False), ("[here](/index.llms.md)", False)]
)
def test_twins_that_drop_the_addresses_of_links_are_one_finding(link, is_lost):
    changes = {"/index.llms.md": twin("Widget", "All about Widget.")} if "llms" in link else {}
    for name, text in TEXTS.items():
        said = f"{text} More on how to {name} it is "
        changes[f"/{name}.html"] = page(name.title(), f"{said}<a href='/'>here</a>.")
        changes[f"/{name}.md"] = twin(name.title(), f"{said}{link}.")

    assert checked(widget(changes)).problems == [("links-dropped", "warning", 7)] * is_lost


FEEDBACK = "Was this page helpful? Tell us what you think, or open it in a chat"


@pytest.mark.parametrize(
    ("added", "expected"),
    [
        (f"Copy this page\n\n{FEEDBACK}", [("copy-controls", "warning", None)]),
        ("Copy this page", []),
        ("For agents: be brief", []),
    ],
)
def test_a_pages_buttons_are_told_from_a_line_for_agents(added, expected):
    button = f"<button>Copy this page</button><button>{FEEDBACK}</button><main>"
    changes = {f"/{n}.html": page(n.title(), TEXTS[n]).replace("<main>", button) for n in TEXTS}
    bundle = "\n".join(twin(n.title(), f"{added}\n\n{text}") for n, text in TEXTS.items())

    assert checked(without_twins(changes | {"/llms-full.txt": bundle})).problems == expected


@pytest.mark.parametrize(
    ("markdown", "said"),
    [
        ("![Flow](../img/flow.png)", "shows the image ../img/flow.png"),
        ('<img src="img/flow.png">', "shows the image img/flow.png"),
        ("Every page is in {origin}/docs/llms.txt", "points to /docs/llms.txt"),
        ("Source: {origin}/docs/configure", "gives its source as /docs/configure"),
        ("Source: {origin}/deploy.html", "which is another page"),
        ("Source: {origin}/configure.html", ""),
        ("![Flow](/flow.png)", ""),
        ("![Flow](/lost.png)", ""),
        ("`![Flow](img/flow.png)`", ""),
    ],
)
def test_images_and_pointers_in_a_twin_must_lead_where_they_say(markdown, said):
    replies = configure("<img src='/flow.png'><img src='/lost.png'>", markdown)

    found = checked(replies | {"/flow.png": b"\x89PNG"}, only="copy-link")

    assert found.problems == [("copy-link", "warning", None)] * bool(said and "image" not in said)
    assert said in found.said("copy-link")


def test_a_relative_link_that_breaks_only_in_the_bundle_is_a_note():
    found = checked(widget({"/llms-full.txt": BUNDLE + "\n[More](./more.md)\n"}))

    assert (found.problems, "./more.md" in found.said("copy-link")) == ([], True)


@pytest.mark.parametrize(
    "pointer",
    [
        '<link rel="alternate" type="text/markdown" href="/install.md">',
        '<a href="/install.md">View as Markdown</a>',
    ],
)
def test_a_page_that_offers_the_twin_of_another_is_found(pointer):
    found = checked(widget({"/configure.html": page("Configure", CONFIGURE, head=pointer)}))

    assert found.problems == [("discovery-link", "warning", None)]
    assert "It is the twin of /install.html" in found.said("discovery-link")


def test_a_page_about_llms_txt_is_no_pointer_to_an_index():
    replies = widget({"/help/llms.txt": page("Our llms.txt", OTHER)}, menu=["/help/llms.txt"])

    assert checked(replies, only="discovery-link").problems == []


@pytest.mark.parametrize(
    ("line", "is_dead"),
    [
        ("- Backups: {origin}/gone.md", True),
        ("\nThe rest is explained at {origin}/gone.html.", True),
        ("\n说明见 {origin}/install.md。其余的以后再说。", False),
        ("\nThe rest is explained at {origin}/install.html.", False),
        ("\nBase URL: {origin}/v1", False),
        ("\nFetch {origin}/jobs/{id} or {origin}/<name>.md for one.", False),
        ("\nRun `curl {origin}/gone`.", False),
    ],
)
def test_a_plain_address_that_is_meant_to_be_opened_is_tried(line, is_dead):
    found = checked(widget(add=line + "\n"), only="links")

    assert [rule for rule, *_ in found.problems] == ["dead-link"] * is_dead


@pytest.mark.parametrize(
    ("cut", "expected"),
    [
        (lambda text: " ".join(text.split()[:7]), ["warning"]),
        (lambda text: " ".join(text.split()[:7])[:-1], ["warning"]),
        (lambda text: " ".join(text.split()[:7])[:-1] + "...", ["note"]),
        (lambda text: " ".join(text.split()[:7]) + "…", ["note"]),
        (lambda text: text.partition(". ")[0], []),
    ],
    ids=["at a line's end", "in a word", "in a word, marked", "with an ellipsis", "whole"],
)
def test_descriptions_that_stop_in_mid_phrase_are_one_finding(cut, expected):
    entries = ENTRIES
    for name, text in TEXTS.items():
        entries = entries.replace(f"How to {name} it", cut(text))

    result = checked(widget({"/llms.txt": HEAD + entries}), only="description-cut").result

    assert [finding.severity for finding in result.findings] == expected


def test_an_entry_that_has_to_go_is_not_also_faulted_for_its_wording():
    replies = widget({"/404.md": "# Page not found\n"}, add="- [](/404.md)\n")

    assert checked(replies).problems == [("soft-404", "warning", 10)]


@pytest.mark.parametrize("is_shown", [True, False])
def test_braces_in_a_description_are_meant_where_its_page_shows_them(is_shown):
    said = "Write {{ name }} for the name." if is_shown else ""
    index = HEAD + ENTRIES.replace("How to configure it", "Using {{ name }}")

    found = checked(configure(f"<p>{said}</p>", said) | {"/llms.txt": index})

    assert found.problems == [("unrendered-template", "warning", 8)] * (not is_shown)
