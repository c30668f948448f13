"""An address, an edition or a name is written only where the site bears it out."""

import pytest

from fingerpost.core.errors import InputError
from fingerpost.generation.children import contents_in_short
from fingerpost.generation.dividing import Divider
from fingerpost.generation.edits.arranging import shorten_root
from fingerpost.generation.grouping import MenuGroup, MenuItem
from fingerpost.jobs.generate.workflow import generate
from fingerpost.jobs.improve.index_edits import live_draft
from fingerpost.site.opening import open_site
from tests.generate.helpers import doc, docs, files_in, index_of
from tests.generate.kinds import built, html, links, prose
from tests.improve.test_fit_to_ship import OPENING
from tests.improve.test_in_place import grouped_menu, indexes, run
from tests.sites import BASE, write_site

TOPICS = {"/install/": "Install", "/queues/": "Queues", "/retries/": "Retries"}


def claiming(folder, canonical, in_sitemap, titles=TOPICS):
    """Its links are relative, so they say nothing of where it lives."""
    pages = {}
    for path, title in {"/": "Welcome", **titles}.items():
        up = "../" if path != "/" else "./"
        menu = f"<nav>{links((t, up + p[1:]) for p, t in titles.items())}</nav>"
        pages[path] = doc(title, menu, f'<link rel="canonical" href="{canonical}{path[1:]}">')
    return write_site(folder, built(in_sitemap, pages))


def titles_in(site):
    return [entry.title for entry in index_of(site).entries]


def test_a_page_named_like_the_base_path_is_not_taken_for_the_home_page(tmp_path):
    base = BASE + "acme/"
    with open_site(claiming(tmp_path, base, base, TOPICS | {"/acme/": "The module"})) as site:
        assert site.base_url == base


@pytest.mark.parametrize("host", ["yourusername.github.io", "username.gitlab.io", "example.org"])
def test_a_templates_placeholder_is_not_taken_for_the_address(tmp_path, host):
    base = f"https://{host}/acme/"
    with pytest.raises(InputError, match=r"placeholder.*--base-url"):
        run(site := claiming(tmp_path, base, base))
    assert "placeholder. If they are wrong, give --base-url." in " ".join(generate(site).notes)


@pytest.mark.parametrize(("canonical", "in_sitemap"), [("a/", "b/"), ("latest/", "latest/")])
def test_an_address_in_doubt_is_asked_for_and_nothing_is_written(tmp_path, canonical, in_sitemap):
    site = claiming(tmp_path, BASE + canonical, BASE + in_sitemap)
    before = files_in(site)
    with pytest.raises(InputError, match=r"in doubt.*--base-url"):
        run(site)
    assert files_in(site) == before
    assert "If they are wrong, give --base-url." in " ".join(generate(site).notes)

    run(site, base_url=BASE + "dev/")
    assert f"[Queues]({BASE}dev/queues/" in indexes(site)


def test_a_folder_with_its_versions_name_needs_no_address(tmp_path):
    run(site := claiming(tmp_path / "latest", BASE + "latest/", BASE + "latest/"))
    assert f"[Queues]({BASE}latest/queues/" in indexes(site)


def test_a_header_of_comment_lines_stays_whole(tmp_path):
    header = "# Acme guide\n# Purpose: help agents.\n# Audience: operators.\n\nAcme runs jobs.\n"
    run(site := docs(tmp_path, TOPICS, {"llms.txt": header}))
    assert (site / "llms.txt").read_text().startswith(header)
    assert "[Queues]" in indexes(site)


def test_a_few_demos_that_say_en_make_no_english_edition(tmp_path):
    languages = {"/": "fr"} | {f"/cours-{n}/": "fr" for n in range(11)}
    languages |= {"/horloge/": "en", "/compteur/": "en"}
    menu = f"<nav>{links((path.strip('/') or 'Accueil', path) for path in languages)}</nav>"
    pages = {
        path: html(f"{path.strip('/')} | Acme", prose(path, 2), menu=menu, lang=language)
        for path, language in languages.items()
    }
    run(site := write_site(tmp_path, built(BASE, pages)))
    assert "English" not in indexes(site)
    assert f"{BASE}cours-3/" in (site / "llms.txt").read_text()


def test_a_large_reference_does_not_give_the_site_its_name(tmp_path):
    pages = {path: doc(title) for path, title in TOPICS.items()}
    pages |= {f"/sdk/m{n}/": doc(f"Module {n}", name="py-kit documentation") for n in range(20)}
    pages["/"] = html("Acme", prose("home"))
    assert index_of(write_site(tmp_path, built(BASE, pages))).title == "Acme"


def test_the_words_beside_the_logo_replace_a_starters_title(tmp_path):
    menu = '<header><a href="/"><img src="/logo.png" alt="">Acme Jobs</a></header>'
    pages = {p: html(t, f"<h1>{t}</h1>{prose(t)}", menu=menu) for p, t in TOPICS.items()}
    main = "<h1>Hello World</h1><p>You can open /docs and see the documentation.</p>"
    pages["/"] = html("", main, menu=menu)
    index = index_of(write_site(tmp_path, built(BASE, pages)))
    assert index.title == "Acme Jobs"
    assert "Hello World" not in index.text
    assert "You can open" not in index.text


def test_a_title_keeps_its_closing_quotation_mark(tmp_path):
    title = "Prise en main « Acme avancé »"
    assert title in titles_in(docs(tmp_path, TOPICS | {"/avance/": title}))


def test_slides_of_a_page_a_bare_file_and_a_moved_notice_are_left_out(tmp_path):
    files = {
        "queues-slides/index.html": doc("Queues", main=f"<h1>Slides</h1>{prose('/queues/', 2)}"),
        "bare/index.html": '<!DOCTYPE html>\n<html lang="en"></html>',
        "run/index.html": doc("Run", main="<h1>Run</h1><p>This page has moved. See Install.</p>"),
    }
    files["{stem}-slides/index.html"] = doc("Outcomes")
    junk = {
        "/%7Bstem%7D-slides/": "Outcomes",
        "/queues-slides/": "Slides",
        "/bare/": "Bare",
        "/run/": "Run",
    }
    site = docs(tmp_path, TOPICS | junk | {"/retries-slides/": "A talk"}, files)
    assert titles_in(site)[1:] == ["Install", "Queues", "Retries", "A talk"]


def test_an_untitled_entry_leaves_no_gap_in_a_description():
    assert contents_in_short(["", "Install", " ", "Queues"], 100) == "Install, Queues"


def test_a_numbered_range_does_not_end_in_a_letter():
    titles = [*(f"{n}: Decision" for n in range(100, 125)), "About decisions"]
    group = MenuGroup("Records", [MenuItem(t, f"{BASE}{t[:3]}") for t in titles])
    last = Divider(is_firm=True).ranges(group, 200, 8)[-1]
    assert last.title.endswith("–124, …")


def children_of(folder, titles, menu):
    lines = (
        f"- [{t}]({BASE}{p[1:]}): All about {t}, and how to use it." for p, t in titles.items()
    )
    docs(
        folder,
        titles,
        {"llms.txt": f"# Acme\n\n{OPENING}## Docs\n\n" + "\n".join(lines) + "\n"},
        menu,
    )
    with open_site(folder) as site:
        draft = shorten_root(site, live_draft(site), lambda _: True).draft
        return {text.partition("\n")[0] for url, text in draft.texts.items()} - {"# Acme"}


def test_a_folders_name_does_not_stand_over_its_leftovers(tmp_path):
    groups = {
        name: [(f"/built_samples/{name.lower()}-{n}/", f"{name} {n}") for n in range(8)]
        for name in ("Decoding", "Encoding")
    }
    titles = dict(pair for pages in groups.values() for pair in pages)
    titles |= {f"/built_samples/{n}/sg_execution_times/": f"Times {n}" for n in "abcdefg"}
    titles |= {f"/{n}/": f"Topic {n}" for n in "hijklmn"}
    found = children_of(tmp_path, titles, grouped_menu(groups | {"More": [("/h/", "Topic h")]}))
    assert "# Acme: Built samples" not in found
    assert {"# Acme: Decoding", "# Acme: Encoding"} <= found


def test_a_child_of_an_index_in_two_languages_says_its_language(tmp_path):
    folders = ("one/en", "one/de", "two/de")
    titles = {f"/{f}/p{n}/": f"Topic {n} of {f}" for f in folders for n in range(8)}
    assert {"# Acme: Deutsch", "# Acme: English"} <= children_of(tmp_path, titles, "")


def test_a_part_has_its_groups_name_and_not_its_first_pages(tmp_path):
    start = [("/use/", "First words"), ("/use/run/", "Run"), ("/use/stop/", "Stop")]
    setup = [(f"/use/setup/{name.lower()}/", name) for name in ("Database", "Runtime", "Keys")]
    others = [(f"/{name.lower()}/", name) for name in ("Plans", "Team", "Help", "Status")]
    inner = grouped_menu({"Begin": start, "Prepare": setup})
    pages = {path: doc(title, inner) for path, title in start + setup}
    pages |= {path: doc(title) for path, title in others}
    pages["/"] = doc("Welcome", grouped_menu({"Handbook": start, "Company": others}))
    index = index_of(write_site(tmp_path, built(BASE, pages)))
    sections = {entry.title: entry.section for entry in index.entries}
    assert (sections["Run"], sections["Keys"]) == ("Handbook", "Handbook: Prepare")


def test_a_link_to_index_as_a_folder_leads_to_the_folders_own_page(tmp_path):
    base = BASE + "main/"
    text = f"# Acme\n\n## Docs\n\n- [Home]({BASE}index/)\n"
    text += f"- [Overview]({BASE}queues/index/)\n- [Install]({BASE}install/)\n"
    site = write_site(claiming(tmp_path, base, base), {"llms.txt": text})
    run(site, base_url=base)
    assert f"[Overview]({base}queues/" in indexes(site)
    assert f"[Home]({base}" in indexes(site)
    assert "[Queues]" not in indexes(site)
