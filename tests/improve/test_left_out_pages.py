"""A page that the owner left out is added only if it is docs, under a heading that is true."""

import pytest

from fingerpost.generation.selection import select_pages
from fingerpost.site.content import measured_pages
from fingerpost.site.opening import open_site
from tests.generate.helpers import doc, docs, index_of, outline
from tests.generate.kinds import links, prose
from tests.improve.test_fit_to_ship import added
from tests.improve.test_in_place import grouped_menu, run
from tests.improve.test_one_place import group, listing, site_of
from tests.sites import BASE

USING = group("use", 8)


def is_content(folder, path, main, *, in_menu):
    extra = [(path, "Extra")]
    groups = {"Using": USING + extra * in_menu}
    files = {f"{path[1:]}index.html": doc("Extra", grouped_menu(groups), main=main)}
    with open_site(site_of(folder, groups, extra, files)) as site:
        is_listed = path in [page.path for page in select_pages(site).pages]
        assert is_listed == (BASE + path[1:] in measured_pages(site))
        return is_listed


@pytest.mark.parametrize(
    ("path", "main", "expected"),
    [
        ("/extra/", "<h1>Extra</h1><div>May 3, 2021</div>", False),
        ("/extra/", "<div></div>", False),
        ("/extra/", "<h1>Extra</h1><p>Work in progress</p><p>Copy the old text here.</p>", False),
        ("/extra/", "<h1>Extra</h1><p>敬请期待</p>", False),
        ("/recipe-template/", f"<h1>[Recipe title]</h1>{prose('a', 2)}", False),
        ("/email-template/", f"<h1>Email template</h1>{prose('a', 2)}", True),
        ("/extra/", f"<h1>Extra</h1><p>Work in progress</p>{prose('a', 2)}", True),
        ("/extra/", "<h1>Extra</h1><img src='/plan.png'>", True),
        ("/extra/", "<h1>Extra</h1><p>A todo list needs one table.</p>", True),
    ],
)
def test_a_menu_does_not_make_docs_of_a_page_with_nothing_to_read(tmp_path, path, main, expected):
    assert is_content(tmp_path, path, main, in_menu=True) is expected


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("/extra/", "<p>A helper for the build.</p>", False),
        ("/copilot-instructions/", prose("a", 3), False),
        ("/extra/", prose("a", 3), True),
    ],
)
def test_a_page_that_nothing_links_to_needs_text_for_readers(tmp_path, path, text, expected):
    assert is_content(tmp_path, path, f"<h1>Extra</h1>{text}", in_menu=False) is expected


def test_a_post_whose_address_is_its_day_is_no_archive(tmp_path):
    text = prose("post", 2)
    files = {
        "blog/index.html": doc("Blog", main=f"<h1>Blog</h1>{text}{prose('b', 1)}"),
        "blog/2021/05/03/index.html": doc("Faster queues", main=f"<h1>Faster queues</h1>{text}"),
        "blog/2021/05/04/index.html": doc("May 4, 2021", main=f"<h1>May 4, 2021</h1>{text}"),
    }
    pages = {"/blog/": "Blog", "/blog/2021/05/03/": "Faster queues", "/blog/2021/05/04/": "Day"}
    titles = [entry.title for entry in index_of(docs(tmp_path, dict(USING) | pages, files)).entries]
    assert "Faster queues" in titles
    assert "May 4, 2021" not in titles


@pytest.mark.parametrize("count", [2, 9])
def test_a_groups_name_does_not_stand_over_the_topics_that_the_owner_passed_over(tmp_path, count):
    public, hidden = group("api", 6 + count)[:6], group("api", 6 + count)[6:]
    groups = {"Using": USING, "Functions": public}
    main = f"<h1>api 0</h1>{prose('api', 2)}<p>{' and '.join(link(*p) for p in hidden)}</p>"
    files = {"api/0/index.html": doc("api 0", grouped_menu(groups), main=main)}
    index = f"# Acme\n\n## Using\n\n{listing(USING)}\n## Reading\n\n{listing(public[:3])}"
    index += f"\n## Writing\n\n{listing(public[3:])}"
    found = outline(added(site_of(tmp_path, groups, hidden, files), index))
    assert "Functions" not in found
    assert found["Optional"] == ["Welcome", *(title for _, title in hidden)]


def link(path, title):
    return f"<a href='{path}'>{title}</a>"


def test_a_front_page_joins_none_of_the_lists_that_share_out_its_group(tmp_path):
    pages = group("api", 9)
    inner = grouped_menu({"Reading": pages[3:]})[5:-6]
    menu = grouped_menu({"Using": USING, "Reference": [("/api/", "All"), *pages[:3]]})
    menu = menu.replace("</li></ul></nav>", f"{inner}</li></ul></nav>")
    site = docs(tmp_path, dict([*USING, ("/api/", "All"), *pages]), menu=menu)
    index = f"# Acme\n\n## Using\n\n{listing(USING)}\n## Writing\n\n{listing(pages[:3])}"
    found = outline(added(site, f"{index}\n## Reading\n\n{listing(pages[3:])}"))
    assert found["Other pages"] == ["Welcome", "All"]


def test_a_page_that_opens_a_topic_stays_with_the_pages_of_its_folder(tmp_path):
    examples = group("examples", 4)
    topic = f"<li>{link(examples[0][0], 'Queues')}{links((t, p) for p, t in examples[:2])}</li>"
    menu = grouped_menu({"Using": USING, "Examples": examples})
    menu = menu.replace("<ul>", f"<ul><li><span>Topics</span><ul>{topic}</ul></li>", 1)
    found = outline(index_of(docs(tmp_path, dict(USING + examples), menu=menu)))
    assert sorted(found["Examples"]) == [title for _, title in examples]


def test_a_link_to_the_first_chapter_is_not_moved_to_its_copy_at_the_top(tmp_path):
    page = doc("Welcome", grouped_menu({"Using": [("/start/", "Welcome"), *USING]}))
    index = f"# Acme\n\n## Using\n\n{listing([('/start/', 'Welcome'), *USING])}"
    files = {"index.html": page, "start/index.html": page, "llms.txt": index}
    run(site := site_of(tmp_path, {"Using": USING}, files=files))
    text = (site / "llms.txt").read_text()
    assert f"[Welcome]({BASE}start/)" in text
    assert f"{BASE}use/0/index.md" in text


def test_an_untitled_note_in_the_folder_of_pictures_is_no_page(tmp_path):
    assert not is_content(tmp_path, "/assets/", prose("a", 3), in_menu=False)
