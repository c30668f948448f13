"""No page of a folder goes missing in silence, and no entry or summary rests on a guess."""

import pytest

from fingerpost.jobs.generate.workflow import generate
from fingerpost.jobs.measure.workflow import measure
from tests.generate.helpers import doc, docs, index_of, outline
from tests.generate.kinds import html, links, prose
from tests.improve.test_in_place import indexes, run
from tests.sites import BASE, write_site

TOPICS = {f"/{name.lower()}/": name for name in ("Install", "Queues", "Retries", "Logs", "Locks")}
THEME = '<link rel="stylesheet" href="/theme.css">'


def titles_in(site):
    return [entry.title for entry in index_of(site, base_url=BASE).entries]


def unlinked(folder, count=12, home=THEME, head=THEME, files=()):
    pages = {f"api/job{n}.html": doc(f"Job {n}", head=head) for n in range(count)}
    return write_site(folder, {"index.html": doc("Welcome", head=home), **pages, **dict(files)})


def test_a_menu_file_that_a_property_names_is_followed(tmp_path):
    named = '<meta property="docs:navrel" content="toc.html">'
    menu = links((f"Job {n}", f"api/job{n}.html") for n in range(2))
    site = unlinked(tmp_path, 2, named, "", {"toc.html": menu})
    assert titles_in(site) == ["Welcome", "Job 0", "Job 1"]


def test_the_files_are_the_pages_where_links_miss_most_of_them(tmp_path):
    hidden = doc("Secret", head=THEME + '<meta name="robots" content="noindex">')
    others = {"secret.html": hidden, "drafts/next.html": doc("Next", head=THEME)}
    site = unlinked(tmp_path, files=others | {"old/a.html": doc("Of another build")})
    assert titles_in(site) == ["Welcome", *(f"Job {n}" for n in range(12))]

    run(site, base_url=BASE)
    first = indexes(site)
    run(site, base_url=BASE)
    assert indexes(site) == first


def test_files_of_another_theme_are_counted_and_leave_no_verdict(tmp_path):
    index = f"# Acme\n\n## Docs\n\n- [Welcome]({BASE})\n"
    result = measure(unlinked(tmp_path, head="", files={"llms.txt": index}), base_url=BASE)
    assert any("leads to 12 more in the folder" in note for note in result.notes)
    assert {each.verdict.value for each in result.comparisons} == {"inconclusive"}


def test_pages_that_a_sitemap_leaves_out_are_counted_and_not_listed(tmp_path):
    notes = {f"notes/{n}.html": doc(f"Note {n}", head=THEME) for n in range(9)}
    result = generate(docs(tmp_path, TOPICS, notes))
    assert "Note 1" not in result.text
    assert any("leads to 9 more in the folder" in note for note in result.notes)


@pytest.mark.parametrize(
    "page",
    [
        html("Acme", f"<h2>Query</h2>{prose('query', 4)}<h2>World</h2>{prose('world', 4)}"),
        doc(
            "Tools", main=f"<h1>Tools</h1>{links((f'acme.dev/tools/{n}', '/') for n in range(40))}"
        ),
    ],
)
def test_a_page_that_nothing_links_to_needs_a_title_and_text_of_its_own(tmp_path, page):
    menu = f"<nav>{links((t, p) for p, t in TOPICS.items())}</nav>"
    site = docs(tmp_path, TOPICS | {"/odd/": "Odd"}, {"odd/index.html": page}, menu)
    assert titles_in(site) == ["Welcome", *TOPICS.values()]


def test_a_picture_named_under_construction_is_no_page(tmp_path):
    page = doc("Metrics", main='<h1>Metrics</h1><img src="/sign.png">')
    titles = TOPICS | {"/under-construction/": "Metrics"}
    site = docs(tmp_path, titles, {"under-construction/index.html": page})
    assert "Metrics" not in titles_in(site)


def flat(folder, titles, head=""):
    cards = links(("see", name) for name in titles)
    pages = {name: html(t, prose(name, 2) + cards, head=head) for name, t in titles.items()}
    return index_of(write_site(folder, pages), base_url=BASE)


def test_a_flat_reference_loses_its_prefix_and_legend_and_is_grouped_by_kind(tmp_path):
    titles = {"index": "Acme", "md_start": "Start", "graph_legend": "Graph Legend"}
    titles |= {"classJob": "Job Class", "structLock": "Lock Struct"}
    titles = {f"{name}.html": f"Acme: {title}" for name, title in titles.items()}
    index = flat(tmp_path, titles, '<meta name="generator" content="Doxygen 1.9">')
    assert index.title == "Acme"
    assert outline(index) == {
        "Overview": ["Acme"],
        "Related Pages": ["Start"],
        "Classes": ["Job Class", "Lock Struct"],
    }


def test_a_tail_that_most_titles_share_goes(tmp_path):
    names = {"index": "acme", "jobs": "acme.jobs", "locks": "acme.locks", "logs": "acme.logs"}
    index = flat(tmp_path, {f"{k}.html": f"{v} API documentation" for k, v in names.items()})
    assert [entry.title for entry in index.entries][1:] == ["acme.jobs", "acme.locks", "acme.logs"]


@pytest.mark.parametrize(
    ("main", "summary"),
    [
        ("<h1>Acme Job Hub</h1><p>First published in November 2020</p>", None),
        ("<h1>Hi</h1><p>Pick one.</p><p>Design a job that is grounded in its queue.</p>", None),
        ("<h1>Hi</h1><p>See the Acme Job Hub playlist for many helpful videos!</p>", None),
        ("<h1>Acme Job Hub</h1><p>Queues for teams of every size and kind.</p>", "Queues for"),
        ("<h1>Hi</h1><p>Acme runs background jobs for small teams.</p>", "Acme runs"),
    ],
)
def test_a_summary_is_about_the_whole_site(tmp_path, main, summary):
    menu = f"<nav>{links((t, p) for p, t in TOPICS.items())}</nav>"
    pages = {f"{p[1:]}index.html": doc(t, menu, name="Acme Job Hub") for p, t in TOPICS.items()}
    pages["index.html"] = html("Acme Job Hub", main, menu=menu)
    found = index_of(write_site(tmp_path, pages), base_url="https://acme.example.com/").summary
    assert found.startswith(summary) if summary else not found


def test_a_page_that_two_groups_link_to_goes_in_the_inner_one(tmp_path):
    titles = {"/api/types/": "Overview", "/api/types/list/": "Lists", "/api/types/map/": "Maps"}
    inner = links([("Lists", "/api/types/list/"), ("Maps", "/api/types/map/")])
    group = f'<li><a href="/api/types/">Types</a>{inner}</li>'
    rest = "".join(f'<li><a href="{path}">{title}</a></li>' for path, title in TOPICS.items())
    many = {f"/api/{n}/": f"Call {n}" for n in range(12)}
    group += "".join(f'<li><a href="{path}">{title}</a></li>' for path, title in many.items())
    menu = f'<nav><ul>{rest}<li><a href="/api/types/">API</a><ul>{group}</ul></li></ul></nav>'
    found = outline(index_of(docs(tmp_path, TOPICS | titles | many, menu=menu)))
    assert found["API: Types"] == ["Overview", "Lists", "Maps"]


@pytest.mark.parametrize(
    "address",
    ["https://code.example.org/acme/main/docs/{}.rst", "https://docs.example.com/a/latest/{}/"],
)
def test_pages_that_the_owner_lists_at_another_address_are_not_listed_again(tmp_path, address):
    names = list(TOPICS.values())
    entries = "".join(f"- [{name}]({address.format(name.lower())})\n" for name in names[:4])
    menu = f"<nav>{links((t, '/a/1.0' + p) for p, t in TOPICS.items())}</nav>"
    pages = {f"{p[1:]}index.html": doc(t, menu) for p, t in {"/": "Welcome", **TOPICS}.items()}
    site = write_site(tmp_path, pages | {"llms.txt": f"# Acme\n\n## Guides\n\n{entries}"})
    result = run(site, base_url=BASE + "a/1.0/")
    assert entries in indexes(site)
    assert [indexes(site).count(f"[{name}]") for name in names] == [1] * 5
    assert any("lists 4 pages under" in note for note in result.notes)


def test_an_address_in_a_sentence_makes_no_link(tmp_path):
    advice = "- Run every job through the acme command (https://example.org/acme).\n"
    index = f"# Acme\n\n## Advice\n\n{advice}\n## Guides\n\n- Install ({BASE}install/): How.\n"
    run(site := docs(tmp_path, TOPICS, {"llms.txt": index}))
    assert advice in indexes(site)
    assert f"- [Install]({BASE}install/" in indexes(site)


def test_the_home_page_joins_no_list_under_the_heading_of_a_part(tmp_path):
    parts = (f"## {t}\n\n### Docs\n\n- [{t}]({BASE}{p[1:]})\n" for p, t in TOPICS.items())
    run(site := docs(tmp_path, TOPICS, {"llms.txt": "\n".join(["# Acme\n", *parts])}))
    assert "## Optional\n\n- [Welcome]" in indexes(site)


def test_a_blogs_later_pages_under_the_same_title_are_left_out(tmp_path):
    blog = {"/blog/": "Blog", "/blog/2/": "Blog", "/blog/launch/": "We launch"}
    assert titles_in(docs(tmp_path, TOPICS | blog))[-2:] == ["Blog", "We launch"]
