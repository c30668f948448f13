"""Real pages that no plain link leads to, or that lie where an edition might."""

import json

import pytest

from fingerpost.core.options import SiteOptions
from fingerpost.generation.editions import other_editions
from fingerpost.generation.selection import select_pages
from fingerpost.site.opening import open_site
from tests.generate.kinds import links, prose
from tests.sites import BASE, write_site

NAMES = ("install", "queues", "retries", "logs", "alerts", "backups", "limits", "tokens", "roles")


def page(title, around="", *, language="en", heading=True, topic=None):
    text = f"<h1>{title}</h1>" * heading + prose(topic or title)
    head = f'<html lang="{language}"><head><title>{title}</title></head>'
    return f"{head}<body>{around}<main>{text}</main></body></html>"


def guide(folder="", more="", language="en"):
    menu = f"<nav>{links((name, f'/{folder}{name}/') for name in NAMES)}</nav>{more}"
    titles = {f"{folder}{name}/index.html": f"{name} {language}" for name in NAMES}
    titles[f"{folder}index.html"] = f"Acme {language}"
    return {path: page(title, menu, language=language) for path, title in titles.items()}


def opened(folder, files):
    return open_site(write_site(folder, files), SiteOptions(base_url=BASE))


@pytest.mark.parametrize(
    ("script", "is_followed"),
    [
        ('var redirects = {"":"install/"}; window.location.replace(redirects[""]);', True),
        ('window.location.href = "/install/";', True),
        ('location.replace("install/" + language)', False),
        ('if (isNew) location.replace("install/"); else location.replace("logs/")', False),
    ],
)
def test_a_blank_home_page_leads_to_the_one_page_that_it_names(tmp_path, script, is_followed):
    home = f"<html><head><title>Redirect</title><script>{script}</script></head><body></body>"
    with opened(tmp_path, guide() | {"index.html": home}) as site:
        assert {each.path for each in site.pages} == {f"/{n}/" for n in NAMES if is_followed}


def test_a_folded_group_of_the_menu_is_read_from_the_pages_data(tmp_path):
    menu = [{"type": "page", "name": name, "url": f"/{name}"} for name in ("install", "api/dig")]
    data = json.dumps([menu, {"route": "/hidden", "url": "/hidden"}], separators=(",", ":"))
    files = guide(more=f"<script>self.__next_f.push([1,{json.dumps(data)}])</script>")
    files |= {"api/dig/index.html": page("Dig"), "hidden/index.html": page("Hidden")}
    with opened(tmp_path, files) as site:
        listed = {each.path for each in select_pages(site).pages}
    assert listed == {"/", "/api/dig/", *(f"/{name}/" for name in NAMES)}


def test_a_language_keeps_its_pages_where_its_folder_has_another_of_that_name(tmp_path):
    files = guide(more='<a href="/fr/">Français</a>')
    files |= guide("fr/", '<a href="/fr/fr/">Accueil</a>', "fr")
    files["fr/fr/index.html"] = page("Accueil", language="fr")
    with opened(tmp_path, files) as site:
        (french,) = other_editions(site)
        assert {each.path for each in french.site.pages} >= {f"/fr/{name}/" for name in NAMES}


@pytest.mark.parametrize(
    ("above", "is_listed"),
    [("<h1>logs en</h1>", True), ('<a href="/"><h1>logs en</h1></a>', False), ("", False)],
)
def test_a_page_with_its_title_in_a_banner_is_no_fragment(tmp_path, above, is_listed):
    files = guide()
    files["old/index.html"] = page(
        "logs en", f"<header>{above}</header>", heading=False, topic="Rotation"
    )
    listed = "".join(f"<url><loc>{BASE}{p.removesuffix('index.html')}</loc></url>" for p in files)
    with opened(tmp_path, files | {"sitemap.xml": f"<urlset>{listed}</urlset>"}) as site:
        assert ("/old/" in {each.path for each in select_pages(site).pages}) is is_listed
