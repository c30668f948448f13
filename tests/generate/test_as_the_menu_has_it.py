"""A new index has the groups, names and order that a visitor sees."""

import pytest

from fingerpost.formats.html import parse_tree
from fingerpost.generation.children import contents_in_short
from fingerpost.generation.menus import read_menus
from fingerpost.generation.names import presentable
from fingerpost.jobs.generate.workflow import generate
from tests.generate.helpers import doc, docs, index_of, outline
from tests.generate.kinds import built, html, links, prose
from tests.sites import BASE, write_site


def menu(*parts):
    """Each part is a page, as its title and path, or a group, as its name and parts."""

    def items(parts):
        rows = (
            f"<a href='{rest}'>{name}</a>" if isinstance(rest, str) else name + items(rest)
            for name, rest in parts
        )
        return "<ul>" + "".join(f"<li>{row}</li>" for row in rows) + "</ul>"

    return f"<nav>{items(parts)}</nav>"


def pages_in(folder, *titles):
    return [(title, f"{folder}/{title.lower()}/") for title in titles]


def site_of(folder, *parts, top="", head=""):
    """Each part is some pages, the menu that they show and, if any, the end of their `<head>`."""
    pages = {"/": doc("Acme", top, head)}
    for own, shown, *more in parts:
        for title, path in own:
            main = f"<h1>{title}</h1>{prose(path, 2)}"
            pages[path] = doc(title, top + shown, "".join(more) or head, main)
    return write_site(folder, built(BASE, pages))


START, JOBS = pages_in("/start", "Install", "Configure"), pages_in("/jobs", "Queues", "Workers")


def test_a_group_of_one_page_and_a_page_between_groups_keep_their_places(tmp_path):
    lone, between = pages_in("/recipes", "Retries"), ("Concurrency", "/concurrency/")
    shown = menu(("Start", START), between, ("Recipes", lone), ("Jobs", JOBS))
    site = site_of(tmp_path, ([*START, between, *lone, *JOBS], shown), top=shown)
    assert list(outline(index_of(site)).items()) == [
        ("Overview", ["Acme"]),
        ("Start", ["Install", "Configure"]),
        ("Concurrency", ["Concurrency"]),
        ("Recipes", ["Retries"]),
        ("Jobs", ["Queues", "Workers"]),
    ]


def test_a_row_of_pages_after_the_groups_shares_one_heading(tmp_path):
    rest = pages_in("", "Limits", "Costs", "Glossary")
    shown = menu(("Start", START), ("Jobs", JOBS), *rest)
    found = outline(index_of(site_of(tmp_path, ([*START, *JOBS, *rest], shown), top=shown)))
    assert list(found.items())[-1] == ("Pages", ["Limits", "Costs", "Glossary"])


def test_a_page_that_the_menu_has_in_no_group_is_not_filed_by_its_folder(tmp_path):
    jobs, apart = pages_in("/jobs", *"ABCDE"), ("Clocks", "/jobs/clocks/")
    shown = menu(("Start", START), apart, ("Jobs", jobs))
    found = outline(index_of(site_of(tmp_path, ([*START, apart, *jobs], shown), top=shown)))
    assert (found["Clocks"], found["Jobs"]) == (["Clocks"], [*"ABCDE"])


def test_a_sidebar_stays_together_where_the_top_menu_links_to_it(tmp_path):
    usage, api = pages_in("/usage", "Run", "Stop"), pages_in("/api", "Client", "Server")
    guide = menu(("Start", START), ("Usage", usage), ("Jobs", JOBS))
    top = f"<header>{links([('Guide', START[0][1]), ('API', api[0][1])])}</header>"
    site = site_of(tmp_path, ([*START, *usage, *JOBS], guide), (api, menu(*api)), top=top)
    assert list(outline(index_of(site))) == ["Overview", "Start", "Usage", "Jobs", "API"]


def test_two_menus_groups_of_one_name_stay_apart(tmp_path):
    parts, help_page = [], ("Help", "/help/")
    for folder, titles in (("/rust", "ABCD"), ("/ruby", "EFGH")):
        own = pages_in(folder, *titles)
        parts.append((own, menu(("Setup", own[:2]), ("Usage", own[2:]), help_page)))
    top = f"<header>{links([('Rust', '/rust/a/'), ('Ruby', '/ruby/e/')])}</header>"
    found = outline(index_of(site_of(tmp_path, *parts, ([help_page], ""), top=top)))
    assert (found["Rust: Setup"], found["Ruby: Setup"]) == ([*"AB"], [*"EF"])


def test_a_folder_that_another_tool_built_stays_together_after_the_guide(tmp_path):
    api = [*pages_in("/api/types", "Job", "Task"), *pages_in("/api/calls", "Put", "Get", "Drop")]
    top = f"<header>{links([('Jobs API', api[0][1]), ('Guide', START[0][1])])}</header>"
    site = site_of(
        tmp_path,
        ([*START, *JOBS], menu(("Start", START), ("Jobs", JOBS))),
        (api, menu(("Types", api[:2]), ("Calls", api[2:]), START[0]), STYLE.format("/api")),
        top=top,
        head=STYLE.format(""),
    )
    found = outline(index_of(site))
    assert list(found.items())[-2:] == [
        ("API: Types", ["Job", "Task"]),
        ("API: Calls", ["Put", "Get", "Drop"]),
    ]


STYLE = '<link rel="stylesheet" href="{}/assets/main.css">'


def test_a_folder_on_a_site_in_another_language_goes_by_the_link_into_it(tmp_path):
    parts = {
        "/deploy/a/": "集群搭建",
        "/deploy/b/": "配置说明",
        "/admin/a/": "权限",
        "/admin/b/": "用户",
    }
    top = f"<header>{links([('部署', '/deploy/a/'), ('管理员', '/admin/a/')])}</header>"
    assert list(outline(index_of(docs(tmp_path, parts, menu=top)))) == ["概览", "部署", "管理员"]


@pytest.mark.parametrize(
    ("label", "section"),
    [("插件约定", "开始"), ("概述", "插件约定: 开始")],
    ids=["a page's", "the part's"],
)
def test_a_front_pages_title_names_its_part_unless_it_is_an_entrys(tmp_path, label, section):
    guide = [(f"指南{n}", f"/guide/{n}/") for n in range(4)]
    own = [("插件约定", "/plugin/"), *((f"插件{n}", f"/plugin/{n}/") for n in range(3))]
    shown = menu(("开始", [(label, "/plugin/"), own[1]]), ("方法", own[2:]))
    top = f"<header>{links([guide[0], ('首页', '/')])}</header><a href='/plugin/'>插件</a>"
    found = outline(index_of(site_of(tmp_path, (guide, menu(*guide)), (own, shown), top=top)))
    assert "插件0" in found[section]
    assert "插件1" not in found.get("开始", [])


def test_each_version_is_named_where_one_is(tmp_path):
    old = pages_in("/v1", "Basics", "Tips", "Cron")
    new = pages_in("/v2/start", "Install", "Configure"), pages_in("/v2/jobs", "Queues", "Workers")
    top = f"<header>{links([('One', old[0][1]), ('Two', new[0][0][1])])}</header>"
    shown = menu(("Start", new[0]), ("Jobs", new[1]), old[0])
    site = site_of(tmp_path, (old, menu(*old)), ([*new[0], *new[1]], shown), top=top)
    assert list(outline(index_of(site))) == ["Overview", "v1", "v2: Start", "v2: Jobs"]


@pytest.mark.parametrize(
    ("markup", "read"),
    [
        ("<li><a href='/a/'><i class=material-icons>home</i>Start</a>", [("Start", ())]),
        ("<li><a href='/a/'><b>Start</b><b class=badge>New</b></a>", [("Start", ())]),
        ("<li><a href='/a/'>Start</a><ul><li><a href='/a/#why'>Why</a></ul>", [("Start", ())]),
        (
            "<li><a href='/'>Top</a><li><button>Tools<ul><li><a href='/a/'>Saw</a></ul></button>",
            [("Top", ()), ("Saw", ("Tools",))],
        ),
    ],
)
def test_icons_badges_and_a_pages_own_headings_are_no_part_of_a_menu(markup, read):
    (found,) = read_menus(parse_tree(f"<nav><ul>{markup}</ul></nav>"), BASE)
    assert [(link.label, link.trail) for link in found] == read


PAGES = {f"/{name.lower()}/": name for name in ("Install", "Upgrade", "Queues", "Workers")}


@pytest.mark.parametrize(
    ("path", "tag", "heading", "title"),
    [
        ("02-naming", "naming | Acme", "Name your jobs", "Name your jobs"),
        ("pipes", "Pipelines | Acme", ":material-pipe: Job pipes", "Job pipes"),
        ("why", "Why queues - Acme Docs", "", "Why queues"),
        (
            "put_job",
            "Send a job away — put_job | Acme",
            "Send a job away",
            "put_job: Send a job away",
        ),
    ],
)
def test_a_title_is_what_a_visitor_sees(tmp_path, path, tag, heading, title):
    page = html(tag, f"<h1>{heading}</h1>" * bool(heading) + prose(path, 2))
    linking = doc("Install", main=f"<h1>Install</h1>{prose('x', 2)}<a href='/{path}.html'>It</a>")
    index = index_of(docs(tmp_path, PAGES, {f"{path}.html": page, "install/index.html": linking}))
    assert [link.title for link in index.links if path in link.href] == [title]


def test_the_menu_tells_apart_pages_of_one_title(tmp_path):
    shown = menu(("Columns", "/a/"), ("Add and remove", "/b/"))
    found = outline(index_of(docs(tmp_path, {"/a/": "Rows", "/b/": "Rows"}, menu=shown)))
    assert found["Pages"][1:] == ["Columns", "Add and remove"]


def test_a_label_in_the_sites_script_comes_before_a_heading_that_spells_the_address(tmp_path):
    site = docs(tmp_path, {"/options/": "options"}, menu=menu(("选项配置", "/options/")))
    assert index_of(site).links[-1].title == "选项配置"


def test_a_link_with_an_arrow_names_no_page_and_no_folder(tmp_path):
    pages = {"/jobs/": "Jobs", "/jobs/a/": "Queues", "/jobs/b/": "Workers"}
    shown = menu(("← all jobs", "/jobs/"), ("queues →", "/jobs/a/"), ("Workers", "/jobs/b/"))
    assert set(outline(index_of(docs(tmp_path, pages, menu=shown)))["Jobs"]) == {*pages.values()}


def test_a_separator_with_nothing_beside_it_is_dropped():
    assert [presentable(name) for name in ("Acme ::", "| Jobs", "Job::Queue")] == [
        "Acme",
        "Jobs",
        "Job::Queue",
    ]


def test_names_with_commas_are_listed_with_semicolons():
    assert contents_in_short(["Jobs, tasks", "Logs"], 100) == "Jobs, tasks; Logs"


def test_a_colon_in_a_groups_name_does_not_divide_it(tmp_path):
    long = [(f"Step {n} of the long project", f"/project/{n}/") for n in range(60)]
    shown = menu(("Start", START), ("A project: the scheduler", long))
    site = site_of(tmp_path / "site", ([*START, *long], shown), top=shown)
    text = generate(site, out=tmp_path / "out", budget=900).text
    assert "## A project: the scheduler\n" in text


def with_home(tmp_path, said, name="Acme", text=None):
    pages = {
        path: doc(title, f"<nav>{links((t, p) for p, t in PAGES.items())}</nav>", head, main, name)
        for path, title in {"/": "Welcome", **PAGES}.items()
        for head in [f'<meta name="description" content="{said}">' * (path == "/")]
        for main in [f"<h1>{title}</h1><p>{title} {text}</p>" if text else None]
    }
    return index_of(write_site(tmp_path, built(BASE, pages)))


@pytest.mark.parametrize(
    "said",
    [
        "Documentation for Acme.",
        "Welcome to the Acme documentation.",
        "This collection contains the following plugins:",
        "by Ada Quill and Bo Reed",
    ],
)
def test_a_summary_that_says_nothing_is_not_written(tmp_path, said):
    assert not with_home(tmp_path, said).summary


def test_a_summary_in_another_language_than_the_pages_is_not_written(tmp_path):
    text = "est une étape pour les tâches et les files, qui vous aide dans le travail du jour."
    index = with_home(tmp_path, "A queue for the jobs that are slow.", text=text)
    assert not index.summary


def test_a_sites_name_has_no_release(tmp_path):
    assert with_home(tmp_path, "", "Acme 0.3.1 documentation").title == "Acme"


def bar(*parts):
    return f"<header>{menu(*parts)}</header>"


def test_a_badge_is_no_part_of_a_groups_name(tmp_path):
    label = "<div><span>Acme 2.0</span><span class='x-badge'>New</span></div>"
    new, old = pages_in("/next", "Changes"), pages_in("/jobs", *"ABCD")
    shown = menu(("Start", START), (label, new), ("Jobs", old))
    found = outline(index_of(site_of(tmp_path, ([*START, *new, *old], shown), top=shown)))
    assert found["Acme 2.0"] == ["Changes"]


def test_a_link_to_a_heading_of_the_page_labels_nothing():
    shown = menu(*START, ("Empty queues", "#empty-queues"), *JOBS)
    assert {link.trail for link in read_menus(parse_tree(shown), BASE)[0]} == {()}


def test_the_button_for_the_links_that_do_not_fit_is_no_group():
    shown = bar(*START, ("<button aria-controls='x-more-links'>Mehr</button>", JOBS))
    assert [link.trail for link in read_menus(parse_tree(shown), BASE)[0]] == [()] * 4


def test_a_sidebar_that_opens_with_the_bar_at_the_top_keeps_within_its_part(tmp_path):
    tops = [("Start", "/start/"), ("Reference", "/reference/"), ("Help", "/help/")]
    loose, inner = pages_in("/reference", *"ABCDE"), pages_in("/reference", "Cron", "Clock")
    shown = menu(*tops, *loose, ("Timers", inner))
    parts = ([tops[0], tops[2], *START], ""), ([tops[1], *loose, *inner], shown)
    found = outline(index_of(site_of(tmp_path, *parts, top=bar(*tops))))
    assert found["Reference"] == ["Reference", *"ABCDE"]
    assert found["Reference: Timers"] == ["Cron", "Clock"]


def test_a_sidebar_outranks_a_dropdown_that_has_some_of_its_pages(tmp_path):
    deep, recipes = pages_in("", "Design", "Plugins"), pages_in("", "Retry", "Batch", "Cron")
    top = bar(("Start", START), ("Learn more about it", deep), ("Jobs", JOBS))
    shown = menu(("In depth", deep), ("Recipes", recipes))
    parts = ([*START, *JOBS], ""), ([*deep, *recipes], shown)
    found = outline(index_of(site_of(tmp_path, *parts, top=top)))
    assert found["In depth"] == ["Design", "Plugins"]


def test_a_folded_group_of_one_page_keeps_its_name(tmp_path):
    path, kotlin = "/plugins/mail/features/", pages_in("/plugins/kotlin", *"ABC")
    jobs = pages_in("/jobs", "Features", "Workers")
    folded = menu(("Jobs", jobs), ("Plugins", [("Kotlin", kotlin), ("Postbox", path)]))
    own = [("Features", path)]
    opened = menu(("Jobs", jobs), ("Plugins", [("Kotlin", kotlin), ("Postbox", own)]))
    opened = opened.replace("<li>Postbox", f"<li><a href='{path}'>Postbox</a>")
    site = site_of(tmp_path, ([*jobs, *kotlin], folded), (own, opened))
    assert outline(index_of(site))["Plugins"][-1] == "Postbox: Features"


HELP = pages_in("/help", "Forum", "Chat")


def with_contents(folder, main, own):
    shown = menu(("Project", [("Records", "/notes/"), *START, *JOBS]), ("Help", HELP))
    listed = [("Acme", "/"), *START, *JOBS, *HELP, *own]
    pages = {path: doc(title, shown) for title, path in listed}
    pages["/notes/"] = doc("Records", shown, main=f"<h1>Records</h1>{prose('notes', 2)}{main}")
    return outline(index_of(write_site(folder, built(BASE, pages))))


def test_a_heading_over_a_whole_list_of_contents_gives_way_to_the_pages_title(tmp_path):
    own = pages_in("/notes", *(f"Note{n}" for n in range(14)))
    main = f"<h2>Index</h2><h3>Storage</h3>{links(own[:7])}<h3>Network</h3>{links(own[7:])}"
    found = with_contents(tmp_path, main, own)
    assert found["Records: Storage"] == [title for title, _ in own[:7]]


def test_a_heading_within_a_post_groups_no_other_posts(tmp_path):
    own = pages_in("/notes", *(f"Note{n}" for n in range(14)))
    posts = [f"<h2><a href='{path}'>{title}</a></h2>" for title, path in own]
    main = f"{posts[0]}<h3>Reading</h3>{links(own[-4:])}{''.join(posts[1:])}"
    found = with_contents(tmp_path, main, own)
    assert {*found["Project: Records"]} == {"Records", *(title for title, _ in own)}


@pytest.mark.parametrize(
    ("said", "top"),
    [
        ("Acme Banner", "<p><img alt='Acme Banner' src='a.png'></p>"),
        ("Quick as a wink ::: tabs tab NPM", ""),
        ("Questions Perhaps you wonder Contributors", ""),
    ],
)
def test_a_description_that_no_person_wrote_is_no_summary(tmp_path, said, top):
    main = f"{top}<h1>Acme</h1><p>Acme is a queue for jobs that are slow.</p>"
    home = doc("Acme", menu(*JOBS), f"<meta name='description' content='{said}'>", main)
    site = write_site(tmp_path, built(BASE, {"/": home} | {p: doc(t) for t, p in JOBS}))
    assert index_of(site).summary == "Acme is a queue for jobs that are slow."


@pytest.mark.parametrize(
    ("label", "main", "title"),
    [
        ("Intro", "<h1>Hello Ada</h1><h1>Sign in</h1>", "First: Intro"),
        ("&lt;acme&gt;", "<h1>&lt;acme&gt;</h1>", "<acme>"),
    ],
)
def test_a_page_goes_by_no_demos_heading_and_keeps_a_tags_brackets(tmp_path, label, main, title):
    shown = menu(*JOBS, (label, "/first/"))
    pages = {path: doc(name, shown) for name, path in [("Home", "/"), *JOBS]}
    pages["/first/"] = doc(label * label.isalpha() or "Acme", shown, main=main + prose("first", 2))
    assert index_of(write_site(tmp_path, built(BASE, pages))).entries[-1].title == title


def test_a_child_in_another_script_is_named_for_its_folder_or_its_first_page(tmp_path):
    setup = [*pages_in("/setup", *(f"Step{n}" for n in range(70))), *pages_in("/misc", "Cache")]
    mixed = [(f"Topic{n}", f"/t{n % 3}/topic{n}/") for n in range(70)]
    safety = [("Safety", "/safety/"), *mixed]
    shown = menu(("配置", setup), ("安全", safety))
    site = site_of(tmp_path / "site", ([*setup, *safety], shown), top=shown)
    generate(site, out=tmp_path / "new")
    names = {path.name for path in (tmp_path / "new").glob("*-llms.txt")}
    assert names == {"setup-llms.txt", "safety-llms.txt"}


def test_a_folder_that_is_named_for_a_reference_tool_is_the_api(tmp_path):
    own = pages_in("/autoapi", "Queue", "Worker", "Clock")
    assert "API" in outline(index_of(site_of(tmp_path, ([*START, *own], ""), top=menu(*START))))


def test_a_dropdown_of_shortcuts_that_the_sidebar_repeats_files_no_page(tmp_path):
    tools = pages_in("/tools", "Shell", "Linter")
    shortcuts = ("Basics", [START[0], JOBS[0], tools[0]])
    bar = menu(shortcuts, ("Help", [("Chat", "https://chat.example/")]))
    own = menu(("Basics", START), ("Running", JOBS), ("Extras", tools))
    parts = ([*START, *JOBS, *tools], f"<aside>{bar}{own}</aside>")
    found = outline(index_of(site_of(tmp_path, parts, top=f"<header>{bar}</header>")))
    assert (found["Running"], found["Extras"]) == (["Queues", "Workers"], ["Shell", "Linter"])


def test_a_sidebar_with_no_groups_goes_under_its_tab_and_not_under_its_folders(tmp_path):
    guides = pages_in("/guides", *(f"Step{n}" for n in range(10)))
    addons = [*pages_in("/start", *"ABCD"), *pages_in("/misc", *"EFGH")]
    bar = "<header><a href='/guides/step0/'>Guides</a><a href='/start/a/'>Add-ons</a></header>"
    marked = bar.replace("'/start/a/'", "'/start/a/' class=active")
    site = site_of(tmp_path, (guides, bar + menu(*guides)), (addons, marked + menu(*addons)))
    assert outline(index_of(site))["Add-ons"] == [*"ABCDEFGH"]


def test_the_sites_name_with_its_release_is_no_group_in_any_language(tmp_path):
    shown = menu(("Acme 3.1.0 文档", [("Start", START), ("Jobs", JOBS)]), ("Costs", "/costs/"))
    loose = pages_in("", "Costs", "Limits")
    site = site_of(tmp_path, ([*START, *JOBS, *loose], shown), top=shown + menu(*loose))
    assert outline(index_of(site))["Jobs"] == ["Queues", "Workers"]


def test_a_folder_is_not_named_for_the_site_less_its_slogan(tmp_path):
    titles = {"/": "Home", "/api/": "acme", "/api/queue/": "Queue", "/api/worker/": "Worker"}
    titles |= {path: title for title, path in [*START, *JOBS]}
    head = "<meta property=og:site_name content='acme runs your jobs'>"
    pages = {
        path: doc(f"{t} | acme runs your jobs", menu(*START), head, f"<h1>{t}</h1>{prose(path, 2)}")
        for path, t in titles.items()
    }
    assert "Queue" in outline(index_of(write_site(tmp_path, built(BASE, pages))))["API"]
