"""A page is filed and named as its site has it, whatever its folder or file is called."""

from tests.generate.helpers import doc, docs, index_of, outline
from tests.generate.kinds import built, html, links, prose
from tests.sites import BASE, write_site

TOPICS = ("Install", "Upgrade", "Backup", "Tuning", "Logging", "Alerts", "Quotas", "Roles")


def menu_of(**groups):
    lists = (
        f"<p>{name}</p>{links((t, p) for p, t in own.items())}" for name, own in groups.items()
    )
    return f"<nav>{''.join(lists)}</nav>"


def test_an_old_versions_pages_stay_out_of_the_current_sections(tmp_path):
    now = {f"/admin/{title.lower()}/": title for title in TOPICS}
    api = {"/api/queue/": "Queue", "/api/worker/": "Worker"}
    old = {f"/1.x{path}": title for path, title in list(now.items())[:3]}
    gone = {f"/1.x/addons/{name}/": name.title() for name in ("ant", "bee", "cat", "dog", "eel")}
    menu = menu_of(Admin=old, Addons=gone)
    files = {
        f"{path[1:]}index.html": doc(title, menu, main=f"<h1>{title}</h1>{prose(path, 2)}")
        for path, title in (old | gone).items()
    }
    same = f"<h1>Backup</h1>{prose('unchanged', 2)}"
    files["1.x/admin/backup/index.html"] = doc("Backup", menu, main=same)
    menu = menu_of(Admin=now, API=api)
    files["admin/backup/index.html"] = doc("Backup", menu, main=same)
    index = index_of(docs(tmp_path, now | api | old | gone, files, menu))

    listed = {s.title: [e.link.url.removeprefix(BASE) for e in s.entries] for s in index.sections}
    assert sorted(listed["Admin"]) == sorted(path[1:] for path in now)
    assert all(("1.x/" in url) == ("v1.x" in name) for name in listed for url in listed[name])


def test_an_editions_ungrouped_pages_do_not_join_its_only_group(tmp_path):
    guides = {f"/v1.0/{title.lower()}/": title for title in TOPICS[:5]}
    api = {"/v1.0/api/queue/": "Queue", "/v1.0/api/worker/": "Worker"}
    newer = {path.replace("1.0", "2.0"): title for path, title in (guides | api).items()}
    loose = "".join(f"<li><a href='{path}'>{title}</a></li>" for path, title in guides.items())
    menu = f"<nav><ul>{loose}<li>API{links((t, p) for p, t in api.items())}</li></ul></nav>"
    site = docs(tmp_path, {"/v1.0/": "Old", "/v2.0/": "New"} | guides | api | newer, menu=menu)
    assert outline(index_of(site, docs_version="v1.0"))["API"] == ["Queue", "Worker"]


def test_a_folder_that_two_namesakes_share_is_in_neither_title(tmp_path):
    pages = {"/de/admin/": "Verwaltung", "/de/admin/overview/": "Verwaltung"}
    menu = menu_of(Verwaltung=pages, API={"/de/queue/": "Queue"})
    found = outline(index_of(docs(tmp_path, pages | {"/de/queue/": "Queue"}, menu=menu)))
    assert found["Verwaltung"] == ["Verwaltung", "Verwaltung (overview)"]


def test_a_page_with_no_title_is_named_by_its_file_and_not_by_a_subheading(tmp_path):
    page = html("Acme", f"<h2>Queue.push() method</h2>{prose('push', 2)}")
    pages = {"/a/": "Install", "/b/": "Upgrade", "/acme.queue.push/": "Push"}
    site = docs(tmp_path, pages, {"acme.queue.push/index.html": page}, menu="")
    assert "[Acme.queue.push]" in index_of(site).text


def test_a_module_that_no_menu_has_goes_with_its_package(tmp_path):
    queue = {f"/api/{name}.html": name for name in ("acme.queue", "acme.queue.fifo")}
    timer = {f"/api/{name}.html": name for name in ("acme.timer", "acme.timer.cron")}
    pages = queue | timer | {"/api/acme.queue.base.html": "acme.queue.base"}
    found = outline(index_of(docs(tmp_path, pages, menu=menu_of(Queues=queue, Timers=timer))))
    assert found["Queues"] == ["acme.queue", "acme.queue.fifo", "acme.queue.base"]


def test_the_summary_is_the_tagline_and_neither_one_word_nor_a_card(tmp_path):
    tagline = "A job queue that never loses a message"
    hero = f"<header><h1>Acme</h1><p>{tagline}</p></header>"
    cards = f"<h3>Fast</h3>{prose('fast', 2)}<h3>Safe</h3>{prose('safe', 2)}"
    home = doc("Welcome", hero, "<meta name=description content=icon>", cards)
    assert index_of(docs(tmp_path, {"/a/": "Install"}, {"index.html": home})).summary == tagline


def test_a_hashtag_is_no_summary(tmp_path):
    head, main = "<meta name=description content='#ShipIt'>", "<h1>Acme</h1><p>#ShipIt</p>"
    site = docs(tmp_path, {"/a/": "Install"}, {"index.html": doc("Acme", "", head, main)})
    assert not index_of(site).summary


def test_a_page_named_by_its_file_is_spelled_as_its_title_has_it(tmp_path):
    home = html("AcmeQ", f"<h1>AcmeQ</h1>{links([('', '/acmeq/')])}{prose('home', 2)}")
    page = html("AcmeQ | AcmeQ", f"<h2>Namespace</h2>{prose('names', 2)}")
    site = write_site(tmp_path, built(BASE, {"/": home, "/acmeq/": page}))
    assert index_of(site).entries[-1].title.startswith("AcmeQ")


def test_a_logos_name_and_slogan_are_not_run_together(tmp_path):
    logo = "<a href='/'><span>Acme</span><span>Jobs that finish</span></a>"
    bar = f"<nav>{logo}<a href='/a/'>Install</a></nav>"
    head = "<meta property=og:site_name content=Acme>"
    home = doc("Acme - Jobs that finish", bar, head, f"<h1>Hello</h1>{prose('home', 2)}")
    site = docs(tmp_path, {"/a/": "Install"}, {"index.html": home}, bar)
    assert index_of(site).entries[0].title == "Acme"


def test_the_site_goes_by_its_logo_and_not_by_a_heading_that_ends_in_it(tmp_path):
    bar = "<nav><a href='/'>Acme</a><a href='/a/'>Install</a></nav>"
    pages = {
        path: f"<html><body>{bar}<main><h1>{title}</h1>{prose(path, 2)}</main></body></html>"
        for path, title in {"/": "Introduction to Acme", "/a/": "Install"}.items()
    }
    site = write_site(tmp_path, built("https://acme.example/", pages))
    assert index_of(site, base_url="https://acme.example/").title == "Acme"
