"""Which pages and editions an index lists, and what the owner is told of the rest."""

import json

import pytest

from fingerpost.engine.caveats import address_cautions
from fingerpost.generation.editions import other_editions
from fingerpost.generation.selection import select_pages
from fingerpost.jobs.improve.built import keep_to_owners_version
from fingerpost.jobs.improve.listing import listing_cautions
from fingerpost.site.base_url import doubt_about_base
from fingerpost.site.content import linked_pages
from fingerpost.site.opening import open_site
from tests.generate.helpers import doc, docs, index_of
from tests.generate.kinds import built, html, links, prose
from tests.improve.test_in_place import grouped_menu, run
from tests.reading.test_editions import index, measure, moved, tree
from tests.sites import BASE, sitemap, write_site

TOPICS = {f"/topic-{n}/": f"Topic {n}" for n in range(10)}
PARTS = [("v6", "Setup"), ("v6", "Events"), ("v7", "Player"), ("v7", "Plugins")]
MENU = f"<nav>{links((title, path) for path, title in TOPICS.items())}</nav>"


def listed(folder):
    with open_site(folder) as site:
        return {page.path for page in select_pages(site).pages} - {"/", *TOPICS}


def cautions(folder):
    with open_site(folder) as site:
        return " ".join([*listing_cautions(site), *address_cautions(site)])


def in_the_menu(folder, bodies):
    titles = {f"/{name}/": name.title() for name in bodies}
    files = {f"{n}/index.html": doc(n, MENU, main=f"<h1>{n}</h1>{b}") for n, b in bodies.items()}
    return docs(folder, TOPICS | titles, files)


def beside_the_menu(folder, pages, files=(), unlisted=()):
    own = {path: doc(title, MENU) for path, title in {"/": "Welcome", **TOPICS}.items()}
    return write_site(folder, built(BASE, own | pages, unlisted) | dict(files))


@pytest.mark.parametrize(
    "body",
    [
        "<p>Tätä sivua ei ole vielä kirjoitettu.</p>",
        '<a href="https://git.example/ada"><img src="https://git.example/ada.png"></a>',
    ],
)
def test_what_several_pages_have_alike_is_nothing_of_their_own(tmp_path, body):
    site = in_the_menu(tmp_path, dict.fromkeys(("red", "green", "blue"), body))
    assert listed(site) == set()
    assert "no text yet: /blue/, /green/, /red/." in cautions(site)


@pytest.mark.parametrize(
    ("body", "is_listed"),
    [
        ("<p>tässä</p>", False),
        ("<h2>Design</h2><h2>Use</h2>", False),
        ('<img src="/under-construction.png">', False),
        ('<img src="/wiring.png">', True),
        ('<h2><a href="/topic-1/">Topic 1</a></h2>', True),
        ("<table><tr><td>80</td></tr></table>", True),
        ("<pre>acme up</pre>", True),
        ("<p>Jobs run at midnight.</p>", True),
    ],
)
def test_a_page_in_the_menu_needs_something_of_its_own(tmp_path, body, is_listed):
    assert listed(in_the_menu(tmp_path, {"red": body})) == ({"/red/"} if is_listed else set())


def test_a_short_page_is_listed_where_a_menu_file_links_to_it(tmp_path):
    sheets = doc("Sheets", main="<h1>Sheets</h1><p>Print these and keep them at hand.</p>")
    pages = {p: doc(t, MENU, main=f"<h1>{t}</h1>{prose(t)}") for p, t in TOPICS.items()}
    pages |= {"/": doc("Welcome", MENU, '<meta name="docs:tocrel" content="toc.html">')}
    files = {"toc.html": links([("Sheets", "/sheets/")]), "sheets/index.html": sheets}
    assert listed(beside_the_menu(tmp_path, pages, files)) == {"/sheets/"}


def test_an_unlinked_page_is_left_out_only_if_a_linked_one_has_its_text(tmp_path):
    snippet = doc("Snippet", main=f"<h1>Snippet</h1>{prose('Topic 3', 2)}")
    site = beside_the_menu(tmp_path, {"/snippet/": snippet, "/review/": doc("Review")})
    assert listed(site) == {"/review/"}
    assert "no link leads to: /review/." in cautions(site)


def test_a_page_that_only_a_print_view_repeats_is_listed(tmp_path):
    pages = {
        "/": doc("Welcome", MENU + links([("Print", "/print_page/")])),
        "/print_page/": doc("All", main=f"<h1>All</h1>{prose('Extra', 2)}{prose('more')}"),
        "/extra/": doc("Extra"),
    }
    assert listed(beside_the_menu(tmp_path, pages)) == {"/extra/"}


def test_an_earlier_builds_copy_of_a_renamed_page_is_left_out(tmp_path):
    pages = {
        "/topic-1/": doc("Topic 1", MENU + links([("Old", "/old/")]), main=prose("same", 5)),
        "/old/": doc("old_name", main=f"<h1>old_name</h1>{prose('same', 4)}{prose('gone', 1)}"),
    }
    assert listed(beside_the_menu(tmp_path, pages, unlisted=["/old/"])) == set()


def test_a_demo_that_is_another_build_is_left_out(tmp_path):
    ours, theirs = (f'<link rel="stylesheet" href="{to}style.css">' for to in ("/", "/demo/"))
    pages = {
        "/": doc("Welcome", MENU, ours),
        "/demo/blog/": doc("A sample blog", MENU, theirs),
        "/demo/charts/": doc("Charts", MENU, ours),
    }
    assert listed(beside_the_menu(tmp_path, pages)) == {"/demo/charts/"}


def test_an_apis_internal_package_is_no_working_note(tmp_path):
    pages = {"/api/internal/log/": doc("acme.internal.log"), "/internal/plan/": doc("Plan")}
    assert listed(beside_the_menu(tmp_path, pages)) == {"/api/internal/log/"}


def test_even_one_full_page_that_nothing_leads_to_is_named_and_not_listed(tmp_path):
    files = {
        "hidden.html": doc("Hidden", main=f"<h1>Hidden</h1>{prose('hidden', 5)}"),
        "find.html": doc("Find", main="<h1>Find</h1><p>Type a word to look for.</p>"),
    }
    site = beside_the_menu(tmp_path, {}, files)
    assert listed(site) == set()
    assert "1 more in the folder, which no figure or new index covers: /hidden.html." in cautions(
        site
    )


def versioned(folder, home, names, files=()):
    pages = {"index.html": moved(f"{home}/"), "CNAME": "docs.example.com"}
    for name in names:
        pages |= tree(f"{name}/", name)
    return write_site(folder, pages | {"versions.json": json.dumps(list(names))} | dict(files))


def editions_of(folder):
    with open_site(folder) as site:
        return [each.index_url.removeprefix(BASE) for each in other_editions(site)]


def test_the_release_that_llms_txt_lists_is_read_though_home_leads_to_main(tmp_path):
    site = versioned(tmp_path, "main", ["main", "latest"], {"llms.txt": index("latest/")})
    assert any("lists only the version latest" in note for note in measure(site).notes)
    run(site)
    root = (site / "llms.txt").read_text()
    assert f"{BASE}main/llms.txt" in root
    assert f"{BASE}main/alpha" not in root


def test_an_old_version_is_kept_to_only_where_its_index_is_to_be_extended(tmp_path):
    folder = versioned(tmp_path, "2.0", ["2.0", "1.0"], {"llms.txt": index("1.0/")})
    with open_site(folder) as site:
        assert site.editions.chosen("version") == "2.0"
        keep_to_owners_version(site)
        assert {page.path[:5] for page in select_pages(site).pages} == {"/1.0/"}
        assert [each.index_url for each in other_editions(site)] == [BASE + "2.0/llms.txt"]


def test_our_own_index_moves_on_to_a_new_version(tmp_path):
    run(versioned(tmp_path, "1.0", ["1.0"]))
    with open_site(versioned(tmp_path, "2.0", ["2.0", "1.0"])) as site:
        keep_to_owners_version(site)
        assert site.editions.chosen("version") == "2.0"


def test_a_symbolic_link_is_not_listed_beside_its_target(tmp_path):
    names = ["stable", "v2.0.1", "v1.4", "v1.4.1"]
    site = versioned(tmp_path, "stable", ["v2.0.1", "v1.4.1"], {"versions.json": json.dumps(names)})
    (site / "stable").symlink_to("v2.0.1")
    (site / "v1.4").symlink_to("v1.4.1")
    assert editions_of(site) == ["v1.4.1/llms.txt"]


def test_of_many_versions_the_last_of_each_series_gets_an_index(tmp_path):
    names = [f"{series}.{n}" for series in ("1.0", "2.0", "2.1") for n in range(4)]
    site = versioned(tmp_path, "3.0.0", ["3.0.0", *names])
    assert editions_of(site) == [f"{name}/llms.txt" for name in ("2.1.3", "2.0.3", "1.0.3")]
    assert "9 older versions got no index: 2.1.2" in cautions(site)


@pytest.mark.parametrize(
    ("theirs", "linked"), [(index("de/"), "de/llms.txt"), (index(""), "de/de-llms.txt")]
)
def test_an_editions_own_index_is_linked_only_if_it_leads_into_it(tmp_path, theirs, linked):
    files = tree("", links=["de/"]) | tree("de/", "de", language="de") | {"de/llms.txt": theirs}
    site = write_site(tmp_path, files | {"llms.txt": index(""), "CNAME": "docs.example.com"})
    assert ("No link in /de/llms.txt leads" in cautions(site)) == (linked != "de/llms.txt")
    run(site)
    assert f"[Deutsch]({BASE}{linked})" in (site / "llms.txt").read_text()
    assert f"{BASE}de/alpha" in (site / linked).read_text()
    assert (site / "de/llms.txt").read_text() == theirs


def test_a_copy_of_a_version_that_llms_txt_lists_is_a_version_whatever_its_name(tmp_path):
    files = tree("acme/", "old") | {"llms.txt": index("acme/")}
    with open_site(versioned(tmp_path, "2.0", ["2.0", "1.0"], files)) as site:
        keep_to_owners_version(site)
        assert {page.path[:6] for page in select_pages(site).pages} == {"/acme/"}


def test_a_language_whose_front_page_lies_beside_its_folder_gets_an_index(tmp_path):
    files = tree("") | tree("de/", "de", language="de") | {"CNAME": "docs.example.com"}
    files["de.html"] = files.pop("de/index.html").replace('href="', 'href="de/')
    assert editions_of(write_site(tmp_path, files)) == ["de/llms.txt"]


def test_versions_that_share_no_path_are_each_named(tmp_path):
    titles = {f"/docs/{v}/{part}/{v}-{n}/": f"{part} {n}" for v, part in PARTS for n in range(3)}
    found = index_of(docs(tmp_path, titles, menu=grouped_menu(groups_of(titles))))
    assert all(e.section.startswith(e.links[0].url.split("/")[4]) for e in found.entries[1:])


def groups_of(titles):
    pairs = titles.items()
    return {part: [each for each in pairs if f"/{part}/" in each[0]] for _, part in PARTS}


def test_a_module_goes_by_the_title_of_its_own_index(tmp_path):
    files = tree("", links=["build-tools/"]) | tree("build-tools/", "tools")
    files["build-tools/llms.txt"] = index("build-tools/").replace("# Acme", "# Build Tools")
    files["sitemap.xml"] = sitemap(*(BASE + name for name in files if name.endswith(".html")))
    with open_site(write_site(tmp_path, files)) as site:
        assert [each.label for each in other_editions(site)] == ["Build Tools"]


def test_the_address_is_that_of_the_links_in_llms_txt_with_the_pages_base_path(tmp_path):
    menu = f"<nav>{links((title, '/acme' + path) for path, title in TOPICS.items())}</nav>"
    files = {f"{path[1:]}index.html": doc(t, menu) for path, t in {"/": "Hi", **TOPICS}.items()}
    others = "".join(f"- [Issue {n}](https://git.example/acme-org/{n})\n" for n in range(3))
    files["llms.txt"] = f"# Acme\n\n## Docs\n\n{others}- [One]({BASE}acme/topic-1/)\n"
    with open_site(write_site(tmp_path, files)) as site:
        assert site.base_url == BASE + "acme/"


@pytest.mark.parametrize(
    ("used", "other"),
    [(BASE, "CNAME file names acme.example"), ("https://acme.example/", "name docs.example.com")],
)
def test_llms_txt_decides_between_the_cname_file_and_the_canonical_link(tmp_path, used, other):
    files = tree("", head=lambda name: f'<link rel="canonical" href="{BASE}{name}.html">')
    files |= {"CNAME": "acme.example", "llms.txt": index("").replace(BASE, used)}
    with open_site(write_site(tmp_path, files)) as site:
        assert site.base_url == used
    assert other in cautions(tmp_path)


def test_the_address_stays_when_entries_lead_to_twins(tmp_path):
    files = tree("", head=lambda name: f'<link rel="canonical" href="{BASE}{name}.html">')
    files["alpha.html"] += links((name, f"{BASE}acme/{name}.html") for name in ("bravo", "charlie"))
    files |= {f"{name}.md": f"# {name}" for name in ("alpha", "bravo", "charlie")}
    with open_site(write_site(tmp_path, files | {"llms.txt": index("acme/", ".md")})) as site:
        assert site.base_url == BASE + "acme/"


def test_a_reference_that_is_named_as_a_tool_is_listed(tmp_path):
    fields = "".join(f"<h2>{n}</h2><p>The frame's {n}</p>" for n in ("name", "type", "alias"))
    site = in_the_menu(tmp_path, {"frames": fields, "search": "<p>Type to start searching</p>"})
    assert listed(site) == {"/frames/"}
    assert "/search/" not in cautions(site)


def test_a_print_view_takes_no_text_from_a_page_that_is_named_as_a_list(tmp_path):
    text = "<p>" + "The archive resource unpacks a tar file into the folder you name. " * 4 + "</p>"
    site = in_the_menu(tmp_path, {"archive": text, "_print": text + "<p>And all the rest.</p>"})
    assert listed(site) == {"/archive/"}


def test_a_page_in_the_menu_with_text_of_its_own_is_listed_or_named(tmp_path):
    text = "<p>" + "Rotate the signing key before it expires, and tell each node. " * 3 + "</p>"
    site = in_the_menu(tmp_path, {"keys": text})
    page = site / "keys/index.html"
    page.write_text(page.read_text().replace("<title", "<meta name=robots content=noindex><title"))
    assert listed(site) == set()
    assert "Not listed, as they say noindex: /keys/." in cautions(site)


def test_a_page_that_no_edit_added_is_named(tmp_path):
    with open_site(docs(tmp_path, TOPICS)) as site:
        said = list(listing_cautions(site, {p.url for p in site.pages} - {f"{BASE}topic-3/"}))
    assert said == ["Not listed, as no edit could add them: /topic-3/."]


def test_a_page_that_the_owner_lists_at_another_address_is_not_named(tmp_path):
    site = docs(tmp_path, TOPICS)
    (site / "llms.txt").write_text("# Acme\n\n## Docs\n\n- [3](https://cdn.example/v2/topic-3/)\n")
    with open_site(site) as opened:
        assert not list(
            listing_cautions(opened, {p.url for p in opened.pages if "3" not in p.path})
        )


def test_notes_in_capitals_that_nothing_links_to_are_left_out_and_named(tmp_path):
    text = "<p>" + "The skeleton is ready, and work on the solver starts next week. " * 9 + "</p>"
    notes = {"/START-HERE/": doc("Start here", MENU, main=f"<h1>Start here</h1>{text}")}
    site = beside_the_menu(tmp_path, notes | {"/FAQ/": doc("Questions", MENU)})
    assert listed(site) == {"/FAQ/"}
    assert "seem to be working notes: /START-HERE/." in cautions(site)


@pytest.mark.parametrize("body", ["<p>近日公開予定です。</p>", "<div>2031年4月2日 · 約0分</div>"])
def test_a_page_with_no_text_yet_is_known_in_japanese(tmp_path, body):
    assert listed(in_the_menu(tmp_path, {"plans-for-spring": body})) == set()


def test_a_starters_first_page_is_known_in_any_language(tmp_path):
    code = "<pre>npm init docusaurus@latest my-website classic</pre>"
    page = doc("Aloitus", MENU, main=f"<h1>Aloitus</h1><p>{'Luo uusi sivusto. ' * 40}</p>{code}")
    assert listed(beside_the_menu(tmp_path, {"/docs/intro/": page})) == set()


def test_a_list_of_files_is_no_home_page(tmp_path):
    site = docs(tmp_path, TOPICS)
    (site / "index.html").write_text(f"<title>Index of /</title><h1>Index of /</h1>{MENU}")
    with open_site(site) as opened:
        assert {page.path for page in select_pages(opened).pages} == set(TOPICS)


def test_a_slash_that_the_build_doubled_is_in_no_address(tmp_path):
    site = docs(tmp_path, TOPICS)
    for file in (site / "sitemap.xml", *site.rglob("*.html")):
        file.write_text(file.read_text().replace(BASE, f"{BASE}/"))
    with open_site(site) as opened:
        assert opened.base_url == BASE
        assert {page.path for page in opened.pages} == {"/", *TOPICS}


@pytest.mark.parametrize(
    ("addresses", "other"),
    [
        (
            ["https://github.com/Ada/manual", "https://Ada.github.io/manual/"],
            "ada.github.io/manual/",
        ),
        ([f"https://ada.example/fi/topic-{n}/" for n in range(3)], "ada.example/fi/"),
        (["https://github.com/Ada/manual", "https://bob.github.io/manual/"], ""),
        ([*(f"https://ada.example/topic-{n}/" for n in range(3)), "https://up.example/"], ""),
    ],
)
def test_a_cname_alone_is_doubted_where_the_site_links_to_itself_elsewhere(
    tmp_path, addresses, other
):
    files = {f"{path[1:]}index.html": doc(title, MENU) for path, title in TOPICS.items()}
    home = doc("Welcome", MENU + links(("Here", url) for url in addresses))
    with open_site(write_site(tmp_path, files | {"index.html": home, "CNAME": "up.example"})) as s:
        assert doubt_about_base(s).partition("itself at https://")[2].rstrip(".") == other


def test_a_version_whose_index_has_the_sites_title_is_called_by_its_own_name(tmp_path):
    files = {
        f"{version}{path}index.html": doc(f"{title} {version}")
        for version in ("1.0", "draft")
        for path, title in {"/": "Welcome", **TOPICS}.items()
    }
    files |= {
        "index.html": '<meta http-equiv="refresh" content="0; url=1.0/">',
        "versions.json": json.dumps([{"version": "draft"}, {"version": "1.0"}]),
        "sitemap.xml": sitemap([f"{BASE}1.0{path}" for path in ("/", *TOPICS)]),
        "llms.txt": f"# Acme (AC)\n\n## Docs\n\n- [One]({BASE}1.0/topic-1/)\n",
        "draft/llms.txt": f"# Acme (AC)\n\n## Docs\n\n- [One]({BASE}draft/topic-1/)\n",
    }
    with open_site(write_site(tmp_path, files)) as site:
        assert [each.label.split()[-1] for each in other_editions(site)] == ["draft"]


@pytest.mark.parametrize(("marked", "names"), [(11, []), (3, ["dev"])])
def test_a_version_is_hidden_where_its_pages_say_noindex_throughout(tmp_path, marked, names):
    files = {"index.html": '<meta http-equiv="refresh" content="0; url=1.0/">'}
    for version in ("1.0", "dev"):
        menu = MENU.replace('href="/', f'href="/{version}/')
        for n, (path, title) in enumerate({"/": "Welcome", **TOPICS}.items()):
            mark = "<meta name=robots content=noindex>" * (version == "dev" and n < marked)
            page = doc(f"{title} {version}", menu).replace("<title", f"{mark}<title")
            files[f"{version}{path}index.html"] = page
    files["versions.json"] = json.dumps([{"version": "dev"}, {"version": "1.0"}])
    files["sitemap.xml"] = sitemap([f"{BASE}1.0{path}" for path in ("/", *TOPICS)])
    with open_site(write_site(tmp_path, files)) as site:
        assert [each.label.split()[-1] for each in other_editions(site)] == names


def test_a_file_that_quotes_a_page_does_not_list_it(tmp_path):
    said = "Helpers turn a notebook's cells into plain values that any other tool can read back."
    steps = "".join(f"<h2>Step {n}</h2><pre>run({n})</pre>" for n in range(6))
    site = in_the_menu(tmp_path / "site", {"helpers": f"<p>{said}</p>{steps}"})
    (site / "apilist.txt").write_text(f"# Modules\n\n## helpers\n\n{said}\n")
    (site / "llms.txt").write_text(f"# Acme\n\n## API\n\n- [Functions]({BASE}apilist.txt)\n")
    run(site)
    assert f"{BASE}helpers/" in (site / "llms.txt").read_text()


def tutorials(folder, linked):
    step = f"<h1>Database</h1>{prose('database', 3)}"
    menu = links(("Database", f"/{name}/database/") for name in linked)
    pages = {f"/{n}/database/": doc("Database", f"<nav>{n}</nav>", main=step) for n in ("a", "b")}
    return beside_the_menu(folder, pages | {"/": doc("Welcome", f"{MENU}<nav>{menu}</nav>")})


def test_a_step_that_two_tutorials_share_is_listed_in_both(tmp_path):
    assert listed(tutorials(tmp_path, "ab")) == {"/a/database/", "/b/database/"}


def test_a_copy_that_nothing_links_to_is_named(tmp_path):
    assert listed(tutorials(tmp_path, "a")) == {"/a/database/"}
    assert "copies of other pages: /b/database/" in cautions(tmp_path)


def test_a_renamed_page_is_listed_once_though_a_link_still_leads_to_its_old_name(tmp_path):
    text, paths = f"<h1>Schema</h1>{prose('schema', 3)}", ["/db-schema/", "/db_schema/"]
    pages = {path: doc("Schema", f"<nav>{path}</nav>", main=text) for path in paths}
    home = doc("Welcome", f"{MENU}<nav>{links(('Schema', path) for path in paths)}</nav>")
    assert listed(beside_the_menu(tmp_path, pages | {"/": home})) == {"/db-schema/"}


def test_a_first_chapter_and_the_front_page_that_repeats_it_are_one_page(tmp_path):
    text = f"<h1>Intro</h1>{prose('intro', 3)}"
    menu = MENU + f"<nav>{links([('Home', '/'), ('Intro', '/intro/')])}</nav>"
    pages = {"/": doc("Intro", menu, main=text), "/intro/": doc("Intro", menu * 2, main=text)}
    assert listed(beside_the_menu(tmp_path, pages)) == set()


def pages_at(paths, opening=""):
    menu = MENU + f"<nav>{links((path, path) for path in paths)}</nav>"
    return {p: doc(p, menu, main=f"<h1>On {p}</h1>{opening}{prose(p, 3)}") for p in paths}


def test_a_themes_demo_folder_goes_whole_though_its_pages_link_to_each_other(tmp_path):
    filled = pages_at(["/widgets/tabs/", "/widgets/hints/"], "<p>Lorem ipsum dolor sit amet.</p>")
    pages = filled | pages_at(["/widgets/maths/"]) | pages_at(["/lost/one/", "/lost/two/"])
    assert listed(beside_the_menu(tmp_path, pages)) == {"/lost/one/", "/lost/two/"}
    assert "a starter project's pages: /widgets/hints/" in cautions(tmp_path)


@pytest.mark.parametrize(
    ("path", "is_listed"),
    [
        ("/assets/tools/draw/", False),
        ("/topic-1/_table/", False),
        ("/assets/", True),
        ("/api/assets/upload/", True),
    ],
)
def test_the_builds_inputs_are_not_listed(tmp_path, path, is_listed):
    assert (path in listed(beside_the_menu(tmp_path, pages_at([path])))) is is_listed
    assert path in cautions(tmp_path)


def test_a_topic_that_an_r_packages_reference_omits_is_internal(tmp_path):
    def topic(name):
        main = f'<div class="template-reference-topic"><h1>{name}</h1>{prose(name, 3)}</div>'
        return doc(name, MENU, main=main)

    front = doc("Topics", MENU, main=prose("all", 2) + links([("fit", "/topic-1/fit")]))
    pages = {"/topic-1/": front, "/topic-1/fit": topic("fit"), "/topic-1/helper": topic("helper")}
    assert listed(beside_the_menu(tmp_path, pages)) == {"/topic-1/fit"}
    assert "the reference omits: /topic-1/helper" in cautions(tmp_path)


def test_a_short_page_that_only_lacks_a_link_is_named_however_short(tmp_path):
    pages = {"/pick/": doc("Pick", MENU, main="<h1>Pick</h1><p>Picks the rows of one year.</p>")}
    assert listed(beside_the_menu(tmp_path, pages)) == set()
    assert "nothing links to: /pick/" in cautions(tmp_path)


@pytest.mark.parametrize(
    ("path", "body", "is_listed"),
    [
        ("blog/tags/news", prose("tag", 3), False),
        ("blog/first-blog-post", "<div>Ada</div>" * 7 + "<p>Lorem ipsum dolor</p>" * 2, False),
        ("report", f"<h2>acme coverage - 87.5%</h2>{prose('code', 3)}", False),
        ("later", "<p>← <a href='/topic-1/'>One</a> <a href='/topic-2/'>Two</a> →</p>", False),
        ("news", f"<p>即将推出{'新的队列功能，' * 7}</p>", True),
    ],
)
def test_a_menu_does_not_decide_what_a_page_is(tmp_path, path, body, is_listed):
    assert bool(listed(in_the_menu(tmp_path, {path: body}))) is is_listed


@pytest.mark.parametrize(("ending", "is_japanese"), [(".ja", True), ("_id", False)])
def test_a_name_marks_a_translation_where_the_words_differ_too(tmp_path, ending, is_japanese):
    bodies = {f"topic-{n}{ending}": prose(f"x{n}", japanese=is_japanese) for n in range(2)}
    folder = in_the_menu(tmp_path, bodies)
    assert len(listed(folder)) == (0 if is_japanese else 2)
    with open_site(folder) as site:
        found = {e.label: len(select_pages(e.site).pages) for e in other_editions(site)}
    assert found == ({"日本語": 2} if is_japanese else {})


def test_a_translation_that_kept_the_originals_lang_is_told_by_its_script(tmp_path):
    paths = ["/ja/", "/ja/ichi/", "/ja/ni/", "/ja/san/"]
    menu = f"<nav>{links((path, path) for path in paths)}</nav>"
    pages = {p: doc(p, menu, main=f"<h1>{p}</h1>{prose(p, japanese=True)}") for p in paths}
    folder = beside_the_menu(tmp_path, pages | {"/": doc("Welcome", MENU + menu)})
    assert listed(folder) == set()
    with open_site(folder) as site:
        assert [edition.label for edition in other_editions(site)] == ["日本語"]


def test_an_old_version_with_other_paths_gets_an_index_beside_a_newer_one(tmp_path):
    paths = [f"/1.0{path}" for path in TOPICS] + ["/0.6/parts/", "/0.6/samples/"]
    with open_site(beside_the_menu(tmp_path, pages_at(paths))) as site:
        assert [e.folder for e in other_editions(site)] == [BASE + "1.0/", BASE + "0.6/"]


def test_a_previews_pages_are_found_though_no_link_leads_to_them(tmp_path):
    head = '<meta name="robots" content="noindex"><link rel="stylesheet" href="/theme.css">'
    files = {f"{p}index.html": doc(t, head=head) for p, t in {"/": "Welcome", **TOPICS}.items()}
    with open_site(write_site(tmp_path, files)) as site:
        assert len(select_pages(site).pages) == 11


def with_a_guide(folder, menu="", head="", files=()):
    """Its first page has the home page's title and text."""
    front = f"<h1>Welcome</h1>{prose('front', 2)}"
    pages = {
        "/": doc("Welcome", MENU + links([("Guide", "/guide/intro")]), main=front),
        "/guide/intro": doc("Welcome", menu, head, main=front),
        "/guide/keys": doc("Keys"),
    }
    return beside_the_menu(folder, pages, files, unlisted=["/guide/intro", "/guide/keys"])


def test_the_sidebar_beside_a_copy_of_the_home_page_is_followed(tmp_path):
    site = with_a_guide(tmp_path, f"<nav>{links([('Keys', '/guide/keys')])}</nav>")
    assert listed(site) == {"/guide/keys"}
    with open_site(site) as opened:
        assert "/guide/keys" in {page.path for page in linked_pages(opened)}


def test_the_menu_file_of_a_copy_of_the_home_page_is_followed(tmp_path):
    head = '<meta property="docfx:tocrel" content="toc.html">'
    site = with_a_guide(tmp_path, "", head, {"guide/toc.html": links([("Keys", "/guide/keys")])})
    assert listed(site) == {"/guide/keys"}


def test_a_copy_of_the_whole_site_is_not_entered(tmp_path):
    files = tree("", links=["/mirror/"]) | tree("mirror/", "old")
    files["mirror/index.html"] = tree("")["index.html"]
    assert not any("mirror" in path for path in listed(write_site(tmp_path, files)))


def test_an_option_is_listed_whatever_it_is_named(tmp_path):
    example = "<p>A string.</p><pre>configure({{ appearance: {{ panel: {{ {} }} }} }})</pre>"
    values = {"tag": "tag: 'a'", "category": "category: 'b'", "errors/e404": "t: 'Page not found'"}
    bodies = {name: example.format(value) for name, value in values.items()}
    site = in_the_menu(tmp_path, bodies)
    page = site / "errors/e404/index.html"
    page.write_text(page.read_text().replace("<h1>errors/e404", "<h1>Error 404"))
    assert listed(site) == {"/tag/", "/category/", "/errors/e404/"}


def test_a_short_page_in_three_places_is_no_stub(tmp_path):
    main = "<h1>Release 4</h1><p>It came out in August, with a new storage format.</p>"
    titles = {f"/{part}/four/": part for part in ("red", "green", "blue")}
    menus = {path: f"<nav>{part}</nav>{MENU}" for path, part in titles.items()}
    files = {f"{p[1:]}index.html": doc("Release 4", m, main=main) for p, m in menus.items()}
    assert listed(docs(tmp_path, TOPICS | titles, files)) == set(titles)


def test_the_later_pages_of_a_home_page_need_not_repeat_its_heading(tmp_path):
    later = {"/page/2/": doc("Welcome", MENU, main=prose("later", 3))}
    site = beside_the_menu(tmp_path, later)
    assert listed(site) == set()
    assert "/page/2/" not in cautions(site)


def test_a_work_log_with_a_number_is_named_and_not_listed(tmp_path):
    site = beside_the_menu(tmp_path, {"/STEP2_DONE": doc("Step 2 is done", MENU)})
    assert listed(site) == set()
    assert "working notes: /STEP2_DONE." in cautions(site)


@pytest.mark.parametrize(("heading", "is_listed"), [("", False), ("<h1>acme test</h1>", True)])
def test_a_scratch_page_in_the_menu_is_told_by_having_no_title(tmp_path, heading, is_listed):
    page = doc("Index", MENU, main=f"{heading}<p>asdf asdf, does this work at all</p>")
    site = docs(tmp_path, TOPICS | {"/test/": "Test"}, {"test/index.html": page})
    assert (listed(site) == {"/test/"}) == is_listed
    assert ("scratch pages: /test/." in cautions(site)) != is_listed


def test_a_front_page_beside_an_editions_folder_is_in_its_index(tmp_path):
    files = tree("", links=["/de"]) | tree("de/", "de", language="de", links=["/de"])
    files["de.html"] = files.pop("de/index.html").replace('href="a', 'href="de/a')
    with open_site(write_site(tmp_path, files | {"CNAME": "docs.example.com"})) as site:
        (german,) = other_editions(site)
        assert "/de" in {page.path for page in select_pages(german.site).pages}


def test_what_another_edition_leaves_out_is_named(tmp_path):
    files = tree("", links=["de/"]) | tree("de/", "de", language="de", links=["neu.html"])
    files["de/neu.html"] = html("Neu", "<h1>Neu</h1><p>Inhalt folgt</p>", lang="de")
    assert "no text yet: /de/neu.html." in cautions(write_site(tmp_path, files))
