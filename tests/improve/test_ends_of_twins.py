"""What opens or closes a twin is the author's, even on a page whose layout few others share."""

import re

import pytest

from fingerpost import generate
from fingerpost.generation.twins import doubt_of, markdown_of
from fingerpost.jobs.improve.bundle import bundle_for
from fingerpost.site.discovery import parse_index
from fingerpost.site.opening import open_site
from tests.generate.helpers import doc, docs
from tests.generate.kinds import prose
from tests.improve.test_authors_text import twin_of_first
from tests.improve.test_whole_copies import PAGES
from tests.sites import BASE, write_site


def test_a_pager_of_cards_goes_though_few_pages_have_one(tmp_path):
    def main(n):
        card = "<a href=/p{0}/><p>Part {0}</p><p>On pot {1}</p></a>".format
        pager = f"<div class=row>{card(n + 1, 'abcd'[n % 4])}</div>" * (n < 3)
        return f"<div class=text>{{text}}</div>{pager}"

    text, why = twin_of_first(tmp_path, main)
    assert "On pot" not in text and why is None


def test_a_list_of_links_under_the_authors_last_heading_stays(tmp_path):
    items = "".join(f"<li class=i><a href=/p{n}/>Part {n}</a>" for n in (1, 2))
    end = f"<h2 class=h>Onward<a href=#onward></a></h2><ul class=u>{items}</ul>"
    text, why = twin_of_first(tmp_path, lambda _: "{text}" + end)
    assert f"## Onward\n\n- [Part 1]({BASE}p1/)" in text and why is None


def test_a_page_with_no_main_element_loses_what_others_have_outside_theirs(tmp_path):
    notice = "<div class=float><h2>Uutiset</h2><p>A new pot is out.</p></div>"
    site = docs(tmp_path, PAGES)
    for n, title in enumerate(PAGES.values()):
        tag = "main" if n else "div"
        html = f"<title>{title}</title><{tag}><h1>{title}</h1>{prose(title, 2)}</{tag}>{notice}"
        write_site(site, {f"p{n}/index.html": html})
    with open_site(site) as opened:
        text = markdown_of(opened, opened.pages.find(f"{BASE}p0/"))
    assert not re.search("Uutiset|new pot", text) and text.count("\n\n") == 2


@pytest.mark.parametrize(
    "html",
    [
        "<a class=btn href=/p1/>Tilaa</a>{text}",
        "<div>26.3.2026 · hetki</div>{text}",
        "{text}<p class=v>lister © 1996 by Ilma</p>",
        "{text}<ul><li><h5><a href=/p1/>Pots</a></h5><p>3 May 2024</p></ul>",
    ],
)
def test_a_button_a_byline_a_credit_or_a_list_of_posts_on_one_page_costs_its_twin(tmp_path, html):
    why = twin_of_first(tmp_path, lambda n: "{text}" if n else html)[1]
    assert why in ("interface text", "a landing page")


def test_a_pager_that_is_switched_off_goes(tmp_path):
    pager = "<ul><li><a class='btn disabled'>←Edellinen</a></ul>"
    text, _ = twin_of_first(tmp_path, lambda n: "{text}" + pager * (not n))
    assert "Edellinen" not in text


def test_pictures_that_close_every_page_go(tmp_path):
    text, why = twin_of_first(tmp_path, lambda _: "{text}<hr><div><img src=/scan.png></div>")
    assert "scan.png" not in text and "---" not in text and why is None


def test_a_bundle_is_not_titled_as_the_first_page_of_an_index_that_is_a_dump(tmp_path):
    dump = "".join(f"# {title}\n\nText.\n\n" for title in PAGES.values())
    with open_site(docs(tmp_path, PAGES, {"llms.txt": dump})) as site:
        index = parse_index(site.snapshot.get(f"{BASE}llms.txt"))
        assert bundle_for(site, [index]).text.startswith("# Acme")


def test_generate_puts_a_sound_twin_of_the_owners_in_its_bundle(tmp_path):
    files = {}
    for n, title in enumerate(PAGES.values()):
        text = prose(title, 2)
        files[f"p{n}/index.html"] = doc(title, main=f"<h1>{title}</h1>{text}<h2>Pour</h2>{text}")
        files[f"p{n}/index.md"] = re.sub("</?p>", "\n\n", f"# {title}{text}Pour\n----{text}")
    generate(docs(tmp_path / "site", PAGES, files), out=tmp_path / "out", full=True)
    assert "Pour\n----" in (tmp_path / "out/llms-full.txt").read_text()


def test_a_lone_link_under_the_title_is_doubted_in_a_rare_layout(tmp_path):
    site = docs(tmp_path, PAGES)
    head = "<header><h1>Tagged</h1><a href=/p1/>Kaikki tunnisteet</a></header>"
    write_site(site, {"p0/index.html": doc("Tagged", main=head + prose("a", 2))})
    with open_site(site) as opened:
        assert doubt_of(opened, opened.pages.find(f"{BASE}p0/")).reason == "interface text"
