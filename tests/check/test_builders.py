"""What real site builders write, and `check` must not take for a fault."""

import pytest

from fingerpost.jobs.check.workflow import check
from tests.check.builds import PAGES, build
from tests.check.sites import BUNDLE, ENTRIES, HEAD, OTHER, TEXTS, checked, widget
from tests.sites import BASE, page, twin

CONFIGURE = TEXTS["configure"]


def configure(html, markdown):
    changes = {
        "/configure.html": page("Configure", f"{CONFIGURE}</p>{html}<p>"),
        "/configure.md": twin("Configure", f"{CONFIGURE}\n\n{markdown}"),
    }
    return widget(changes)


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        (
            "<pre>server.listen(port)\nserver.close(now)</pre>",
            "```js\n// highlight-next-line\nserver.listen(port)\nserver.close(now)\n```",
        ),
        (
            "<p>It reads: 1. The file beside your project 2. The flags that you give it</p>",
            "It reads:\n\n1. The file beside your project\n1. The flags that you give it",
        ),
        (
            "<p>It reads the file first.</p><ol start=2><li>The flags are read after it.</li></ol>",
            "It reads the file first.\n2. The flags are read after it.",
        ),
        ("<p>🎉 The server is now ready for work.</p>", ":tada: The server is now ready for work."),
        (
            "<p>It is the same as :command:<code>widget run</code> in a shell.</p>",
            "It is the same as :command:`widget run` in a shell.",
        ),
    ],
)
def test_markup_that_a_page_shows_otherwise_is_no_drift(html, markdown):
    assert checked(configure(html, markdown)).problems == []


def test_a_changed_number_at_the_end_of_a_sentence_is_still_drift():
    found = checked(configure("<p>The default is 2. Raise it.</p>", "The default is 3. Raise it."))

    assert found.problems == [("twin-drift", "warning", 8)]


def sources(more=""):
    """The site as sphinx-llms-txt lists it, with `more` in one page's source."""
    texts = {
        name: f"{name.title()}\n=========\n\n{text}\n\nSee :doc:`index` for all the rest of it.\n\n"
        f"Example\n~~~~~~~\n\n.. code-block:: jinja\n\n    {{{{ {name} }}}}\n"
        for name, text in TEXTS.items()
    }
    texts["deploy"] += more
    link = '<a class="reference internal" href="/"><span class="doc">Widget</span></a>'
    changes = {
        "/llms.txt": HEAD + ENTRIES.replace("}/", "}/_sources/").replace(".md", ".rst.txt"),
        "/llms-full.txt": "\n".join(texts.values()),
    }
    for name, text in TEXTS.items():
        shown = f"{text}</p><p>See {link} for all the rest of it."
        changes |= {f"/{name}.html": page(name.title(), shown), f"/{name}.md": None}
        changes[f"/_sources/{name}.rst.txt"] = texts[name]
    return widget(changes)


def test_an_index_of_sphinx_sources_lists_their_pages_and_is_sound():
    found = checked(sources(), coverage="complete")

    assert found.problems == []


def test_a_source_that_leaves_its_text_to_the_build_is_raw():
    found = checked(sources("\n.. automodule:: widget\n"))

    assert found.problems == [("twin-raw-source", "warning", 9)]


def test_untitled_entries_are_one_finding_and_not_three():
    entries = ENTRIES.replace("[Install]", "[Untitled]").replace("[Deploy]", "[Untitled]")
    entries = entries.replace("How to install it", "A guide").replace("How to deploy it", "A guide")

    found = checked(widget({"/llms.txt": HEAD + entries}))

    assert {rule for rule, *_ in found.problems} == {"entry-untitled"}


def test_a_title_taken_from_a_comment_in_a_sample_is_stale():
    html = page(
        "Widget", f"{CONFIGURE * 12}</p><h2>Configure</h2><pre><b>prints hello</b></pre><p>"
    )
    index = HEAD + ENTRIES.replace("[Configure]", "[prints hello]")

    found = checked(widget({"/configure.html": html, "/llms.txt": index}), only="stale-title")

    assert "its page is “Configure”" in found.said("stale-title")


def test_a_link_that_is_dead_in_the_page_too_is_not_the_twins_fault():
    site = configure('<p><a href="gone.html">More</a></p>', "[More](gone.md)")

    assert checked(site).problems == []


def test_a_blog_that_is_left_out_whole_was_not_forgotten():
    guides = {f"/g{n}.html": page(f"Guide {n}", f"{OTHER} Guide {n}.") for n in range(9)}
    paths = ["/blog/", "/blog/2024/01/05/one/", "/blog/2025/03/09/two/"]
    posts = {path: page(f"Post {n}", f"{OTHER} Post {n}.") for n, path in enumerate(paths)}
    menu = [*guides, *posts]
    add = "".join(f"- [Guide {n}]({{origin}}/g{n}.html): Part {n}\n" for n in range(9))

    found = checked(widget(guides | posts, add=add, menu=menu), only="page-not-listed")

    assert found.problems == []
    assert "3 of 15 pages are left out" in found.said("page-not-listed")


def test_a_bundle_need_not_hold_the_home_page():
    site = widget({"/llms-full.txt": BUNDLE}, add="- [Widget]({origin}/): The home page\n")

    assert checked(site, only="stale-bundle").problems == []


def test_a_bundle_that_holds_every_page_twice_is_one_finding():
    found = checked(widget({"/llms-full.txt": f"{BUNDLE}\n{BUNDLE}"}))

    assert found.problems == [("bundle-repeats", "warning", None)]
    assert "3 pages are in /llms-full.txt more than once" in found.said("bundle-repeats")


def test_one_page_twice_in_a_bundle_is_named():
    found = checked(widget({"/llms-full.txt": f"{BUNDLE}\n{twin('Deploy', TEXTS['deploy'])}"}))

    assert "holds /deploy.html more than once" in found.said("bundle-repeats")


def test_text_that_the_pages_share_is_no_repeat_in_the_bundle():
    pages = {f"/{n}.html": page(n.title(), f"{text}</p><p>{OTHER}") for n, text in TEXTS.items()}
    twins = {f"/{n}.md": twin(n.title(), f"{text}\n\n{OTHER}") for n, text in TEXTS.items()}

    assert (
        checked(widget(pages | twins | {"/llms-full.txt": "\n".join(twins.values())})).problems
        == []
    )


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        (
            '<p>This is the callback for <a href="/"><code>Widget.run/0</code></a> in a job.</p>',
            "This is the callback for `c:Widget.run/0` in a job.",
        ),
        (
            "<blockquote class=twitter-tweet><p>It has run my jobs for a year.</p></blockquote>",
            '{{< x user="someone" id="1" >}}',
        ),
        ("", "{{< maths >}}\n{{ if .Params.maths }}\n{{ end }}\n{{</ maths >}}"),
    ],
)
def test_cross_references_and_embeds_are_no_loss(html, markdown):
    assert checked(configure(html, markdown)).problems == []


def test_a_card_that_quotes_another_page_is_no_drift():
    card = f"<div class=card><h3>Deploy</h3><p>{TEXTS['deploy']}</p></div>"

    assert checked(configure(card, "")).problems == []


@pytest.mark.parametrize("notes", ["\n  :\n\n  How to ship `it`", "\n  - About: how to ship it"])
def test_a_description_may_stand_below_its_link(notes):
    index = HEAD + ENTRIES.replace(": How to deploy it", notes)

    assert checked(widget({"/llms.txt": index}), only="description-missing").problems == []


def test_a_rewritten_page_is_stale_in_the_bundle_though_it_is_not_listed():
    kept = "Snapshots are taken every night and kept for thirty days."
    now = f"{kept}</p><p>They are stored in the cloud. Each costs two cents. Nobody reads them."
    was = twin("Backup", f"{kept}\n\nThey are written to a tape in the cellar.")
    changes = {"/backup.html": page("Backup", now), "/llms-full.txt": f"{BUNDLE}\n{was}"}

    found = checked(widget(changes, menu=["/backup.html"]), only="stale-bundle")

    assert found.problems == [("stale-bundle", "warning", None)]


def test_a_link_made_from_a_numbered_file_name_is_given_its_page():
    index = HEAD + ENTRIES.replace("}/deploy.md", "}/guides/03-deploy")

    found = checked(widget({"/llms.txt": index}), only="dead-link")

    assert "Link to /deploy.html, which works" in found.said("dead-link")


@pytest.mark.parametrize(
    ("href", "fix"),
    [
        ("/docs/backup.html", "link to /backup.html, which works"),
        ("/backup.md", "Publish a twin of /backup.html"),
    ],
)
def test_a_dead_link_in_a_twin_is_given_the_page_that_it_means(href, fix):
    changes = {
        "/backup.html": page("Backup", OTHER),
        "/configure.md": twin("Configure", f"{CONFIGURE} [Backup]({href})"),
    }

    found = checked(widget(changes, menu=["/backup.html"]), only="copy-link")

    assert fix in found.said("copy-link")


def test_a_link_under_every_heading_is_a_note():
    parts = "".join(f"## Part {n}\n\n[Section titled “Part {n}”](#part-{n})\n\n" for n in range(10))

    found = checked(configure("", parts), only="copy-controls")

    assert found.problems == [] and "10 headings" in found.said("copy-controls")


def test_a_part_that_the_owner_leaves_out_is_no_drift_whether_the_twin_has_it_or_not():
    offer = "Book a call with our team to see it run on your own data."
    html = f"<section class=pitch><p>{offer}</p><pre><code>widget book --now</code></pre></section>"

    assert checked(configure(html, "")).problems == [("twin-drift", "warning", 8)]
    assert checked(configure(html, ""), leave_out=[".pitch"]).problems == []
    assert checked(configure(html, offer), leave_out=[".pitch"]).problems == []


def test_a_compilers_remark_and_an_inline_footnote_are_no_drift():
    remark = "<div class=twoslash-meta-line>Property size does not exist on this type.</div>"
    html = f"<pre>server.size = 12{remark}</pre><p>It is read once<sup>1</sup> at the start.</p>"
    markdown = "```ts\nserver.size = 12\n```\n\nIt is read once^\\[Or twice] at the start."

    assert checked(configure(html, markdown)).problems == []


def test_the_words_between_two_code_spans_are_no_name():
    index = HEAD + ENTRIES.replace("How to configure it", "Use `~`, or else pick a `port`")

    assert checked(widget({"/llms.txt": index})).problems == []


def test_the_empty_twin_of_a_page_that_is_not_yet_written_is_a_note():
    stub = page("Deploy", "Coming soon. This page is a placeholder for a guide that we will write.")

    found = checked(widget({"/deploy.html": stub, "/deploy.md": "# Deploy\n"}), only="twin-empty")

    assert found.problems == [] and "/deploy.md has a title" in found.said("twin-empty")


@pytest.mark.parametrize(("own", "warns"), [("", True), ("- [Own](/install.md): Here\n", False)])
def test_an_index_of_a_former_host_is_reported_though_some_pages_are_gone(own, warns):
    names = ["gone", *TEXTS, "lost", "old"]
    entries = "".join(f"- [{name}](https://old.example/{name}.html): A page\n" for name in names)

    found = checked(widget({"/llms.txt": HEAD + entries + own}), only="wrong-origin")

    assert found.problems == [("wrong-origin", "warning", 7)] * warns


def test_entries_that_a_template_ran_into_their_heading_are_a_warning():
    index = HEAD.rstrip() + ENTRIES.replace("\n", "")

    found = checked(widget({"/llms.txt": index}), only="entry-layout")

    assert found.problems == [("entry-layout", "warning", 5)]


@pytest.mark.parametrize(("end", "warns"), [(" ", True), ("\n    ", False)])
def test_a_sample_that_became_part_of_the_prose_is_damaged(end, warns):
    lines = ["server = Server()", "server.listen(8443)", "server.close()"]
    html = "<pre>" + "\n".join(lines) + "</pre>"

    found = checked(configure(html, "Run it:\n\n" + end.join(["", *lines])), only="code-damaged")

    assert found.problems == [("code-damaged", "warning", 8)] * warns


def test_a_host_in_capitals_is_the_same_host():
    entries = "".join(f"- [A]({BASE.replace('docs', 'Docs')}{name}.md)\n" for name in PAGES)

    site = build("site", files={"llms.txt": HEAD + entries})

    assert check(site, base_url=BASE, only="wrong-origin").findings == ()


def test_a_few_links_from_one_version_to_the_folder_above_are_no_error():
    entries = "".join(f"- [A]({name}.md)\n" for name in PAGES) + f"- [B]({BASE}deploy.md)\n"
    home = page("Widget", links=[f"{name}/" for name in PAGES])
    site = build("site", files={"llms.txt": HEAD + entries, "index.html": home})

    (found,) = check(site, base_url=f"{BASE}dev/", only="base-path").findings
    assert found.severity == "note" and "outside this folder" in found.message


def test_a_version_that_is_hidden_from_search_engines_may_list_its_pages():
    hidden = '<meta name="robots" content="noindex">'
    guides = {f"/g{n}.html": page(f"Guide {n}", f"{OTHER} {n}.", head=hidden) for n in range(15)}
    add = "".join(f"- [Guide {n}]({{origin}}/g{n}.html): Part {n}\n" for n in range(15))

    found = checked(widget(guides, add=add, menu=guides), only="noindex-listed")

    assert found.problems == [] and "15 links" in found.said("noindex-listed")


def test_items_numbered_within_a_paragraph_may_be_numbered_afresh():
    html = "<p>On start it: 1) Finds the settings file. 2) Reads every line of it.</p>"
    markdown = "On start it:\n\n1. Finds the settings file.\n1. Reads every line of it."

    assert checked(configure(html, markdown)).problems == []


def test_a_twin_may_describe_a_page_that_is_only_an_app():
    app = "<!doctype html><title>Deploy</title><main><h1>Deploy</h1><iframe src=/a></iframe></main>"

    assert checked(widget({"/deploy.html": app}), only="twin-drift").problems == []


def test_a_templates_sentence_behind_words_that_vary_is_no_drift():
    small = "<span>Figures are from a dated snapshot, and are not a measure of quality.</span>"
    pages = {
        f"/{name}.html": page(name.title(), f"{text}</p><p><span>Revision {n}a</span>{small}")
        for n, (name, text) in enumerate(TEXTS.items())
    }

    assert checked(widget(pages), only="twin-drift").problems == []


def test_a_bundle_that_is_behind_in_two_ways_is_one_warning():
    old = BUNDLE.replace("port 8443", "port 8080")
    changes = {"/backup.html": page("Backup", OTHER), "/backup.md": twin("Backup", OTHER)}
    add = "- [Backup]({origin}/backup.md): Copies\n"

    found = checked(widget(changes | {"/llms-full.txt": old}, add=add), only="stale-bundle")

    assert found.problems == [("stale-bundle", "warning", None)]
    assert "lacks most or all of /backup.html" in found.said("stale-bundle")


@pytest.mark.parametrize("mark", ["[12] ", "\\[12\\] ", "::emoji:angry-face:: "])
def test_a_footnotes_number_and_an_icons_name_are_no_drift(mark):
    said = "Restarting by hand is slow, and loses the queue."

    assert checked(configure(f"<p>{said}</p>", mark + said)).problems == []


def test_an_unlisted_page_that_shares_text_with_a_listed_one_is_not_behind_in_the_bundle():
    shared = [f"Setting number {n} is read when the server starts up." for n in range(4)]
    more = "This module holds the base class of every setting."
    changes = {
        "/part.html": page("Part", "</p><p>".join([more, *shared])),
        "/llms-full.txt": BUNDLE.replace(CONFIGURE, "\n\n".join([CONFIGURE, *shared])),
    }
    site = configure("".join(f"<p>{text}</p>" for text in shared), "\n\n".join(shared)) | changes
    site["/"] = page("Widget", links=["/part.html", *(f"/{name}.html" for name in TEXTS)])

    assert checked(site, only="stale-bundle").problems == []


def test_entries_under_labels_need_no_sections():
    index = HEAD.replace("## Docs", "- **Guides**") + ENTRIES

    assert checked(widget({"/llms.txt": index}), only="no-sections").problems == []
