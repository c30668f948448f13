"""A folder is read whole, at an address that can serve it, whatever its build was told."""

import pytest

import fingerpost
from fingerpost.core.errors import FingerpostError, InputError
from fingerpost.core.options import SiteOptions
from fingerpost.site.opening import open_site
from tests.sites import BASE, page, sitemap, write_site

REPOSITORY = "https://github.com/Acme/queue/"
NAMES = ("alpha", "bravo", "charlie", "delta")
PAGES = {f"{name}/index.html": page(name.title()) for name in NAMES}


def claiming(url):
    links = [f"{name}/" for name in NAMES]
    return PAGES | {"index.html": page("Home", "", links, f'<link rel="canonical" href="{url}">')}


def redirect(url):
    return f'<html><meta http-equiv="refresh" content="0; url={url}"></html>'


@pytest.mark.parametrize(
    ("claimed", "files", "base"),
    [
        (REPOSITORY, {}, "https://acme.github.io/queue/"),
        ("https://github.com/acme/acme.github.io/", {}, "https://acme.github.io/"),
        (REPOSITORY, {"CNAME": "docs.example.com"}, BASE),
        ("http://docs.example.com/", {"llms.txt": f"# Acme\n\n- [A]({BASE}alpha/)\n"}, BASE),
    ],
)
def test_the_address_is_one_that_serves_the_site(tmp_path, claimed, files, base):
    with open_site(write_site(tmp_path, claiming(claimed) | files)) as site:
        assert site.base_url == base


def test_a_repositorys_address_is_asked_about_and_then_taken_out_of_the_links(tmp_path):
    listed = "".join(f"- [{name.title()}]({REPOSITORY}{name}/index.md)\n" for name in NAMES)
    write_site(tmp_path, claiming(REPOSITORY) | {"llms.txt": f"# Acme\n\n## Docs\n\n{listed}"})
    with pytest.raises(
        InputError, match=r"repository. It may live at https://acme.github.io/queue/"
    ):
        fingerpost.improve(tmp_path, in_place=True, store=None)
    fingerpost.improve(tmp_path, in_place=True, store=None, base_url=BASE)
    text = (tmp_path / "llms.txt").read_text()
    assert (text.count("[Alpha]("), text.count("github.com")) == (1, 0)


@pytest.mark.parametrize(
    "former", ["https://old.example/", "https://old.example/a/", BASE + "1.0/"]
)
def test_a_sitemap_that_was_built_for_another_address_still_names_the_pages(tmp_path, former):
    files = {"index.html": page("Home"), "sitemap.xml": sitemap(*(f"{former}{n}/" for n in NAMES))}
    write_site(tmp_path, PAGES | files)
    with open_site(tmp_path, SiteOptions(base_url=BASE + "2.0/")) as site:
        assert [each.path for each in site.pages] == ["/", *(f"/{name}/" for name in NAMES)]
        assert not site.sitemaps.pages


def test_a_root_that_redirects_by_a_former_host_leads_to_the_folders_own_page(tmp_path):
    files = {"index.html": redirect("https://old.example/queue/alpha/index.html")}
    with open_site(write_site(tmp_path, PAGES | files), SiteOptions(base_url=BASE)) as site:
        assert (site.home.ok, site.home.url) == (True, BASE + "alpha/index.html")


@pytest.mark.parametrize(
    ("home", "advice"),
    [
        (redirect("https://new.example/"), "the address that they have moved to"),
        (redirect("/queue/latest/"), "say where it will live"),
        ('<html><form><input type="password"></form></html>', "not locked"),
        ('<html><div id="app"></div><script src="a.js"></script></html>', "Prerender"),
    ],
)
def test_an_error_names_the_folder_and_what_can_be_done_about_it(tmp_path, home, advice):
    with pytest.raises(FingerpostError, match=advice) as raised:
        fingerpost.measure(write_site(tmp_path, {"index.html": home}), store=None)
    assert str(tmp_path) in str(raised.value)
    assert "site.invalid" not in str(raised.value)
