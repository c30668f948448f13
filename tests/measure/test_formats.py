import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fingerpost.browser.documents import cut
from fingerpost.core import limits
from fingerpost.core.errors import LimitExceeded
from fingerpost.formats.html import inspect_html, is_html, refresh_target
from fingerpost.formats.links import links_in
from fingerpost.formats.passages import Passages, fold, word_pairs
from fingerpost.formats.redirects import parse_redirects
from fingerpost.formats.relations import header_relations
from fingerpost.formats.robots import Robots
from fingerpost.formats.sitemap import parse_sitemap
from fingerpost.formats.text import decode
from fingerpost.formats.view import html_to_view
from fingerpost.site.origin import make_response, slabs_of, text_of
from tests.sites import BASE, page, sitemap

MARKUP = st.lists(
    st.sampled_from(
        [
            *"<>[]()\"'&;#=/ \n\0é字!*",
            *(
                "<a href=",
                "<p>",
                "</p>",
                "<pre>",
                "<div>",
                "<main>",
                "<nav>",
                "<form>",
                "<svg>",
                "<br>",
            ),
            *(
                "<button>",
                "<input name>",
                "<base href=//[>",
                "<link rel href>",
                "<table><td>",
                "<img src=data:>",
            ),
            *(
                "<meta http-equiv=refresh content='0;",
                "<meta name>",
                "<urlset>",
                "<loc>",
                "http://h.example/",
            ),
            *(
                "](",
                "&amp;",
                "&#0;",
                "word ",
                "Disallow:",
                "Sitemap:",
                "User-agent: *\n",
                "<frameset>",
            ),
        ]
    ),
    max_size=25,
).map("".join)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(encoding, newline):
    assert (
        decode(f"# Café{newline}{newline}It’s open.".encode(encoding)).text
        == "# Café\n\nIt’s open."
    )


def test_a_charset_comes_from_the_mark_then_the_header_then_the_page():
    body = '<meta charset="koi8-r">Привет'
    assert decode(body.encode("koi8-r")).text == body
    assert decode(body.encode("cp1251"), "windows-1251").text == body
    assert decode(body.encode("utf-8-sig"), "windows-1251").text == body
    assert decode(b"\x93quoted\x94", "iso-8859-1").text == "“quoted”"
    assert decode(b"plain", "rot13").text == "plain"


A, B = BASE + "a?x=1&y=2", BASE + "b"
XML = sitemap(A.replace("&", "&amp;"), f"<![CDATA[{B}]]>")


@pytest.mark.parametrize(
    "body",
    [
        XML.encode(),
        gzip.compress(XML.encode()),
        ("\n\n<?xml version='1.0'?>" + XML).encode("utf-16"),
        sitemap(A, B)
        .replace("</urlset>", f"<!-- <url><loc>{BASE}old</loc></url> --></urlset>")
        .encode(),
        f"<s:urlset><s:url><s:loc> {A} </s:loc>"
        f"<image:loc>{BASE}i.png</image:loc><s:loc>{B}</s:loc>".encode(),
        f"\ufeff{A}\r\n{B}\r\n".encode(),
        f"<rss version='2.0'><item><link>{A}</link></item>"
        f"<item><link>{B}</link></item></rss>".encode(),
        f"<feed><link rel='self' href='/feed'/><link href='{A}'/>"
        f"<link rel='alternate' href='{B}'/>".encode(),
    ],
)
def test_every_form_of_sitemap_lists_the_same_pages(body):
    assert parse_sitemap(body, BASE).pages == (A, B)


def test_an_html_page_is_no_sitemap():
    assert parse_sitemap(page("Home").encode(), BASE) is None


def test_a_sitemap_that_unpacks_past_the_limit_is_refused():
    with pytest.raises(LimitExceeded, match="50 MB"):
        parse_sitemap(gzip.compress(b" " * (limits.SITEMAP_BYTES + 1), 1), BASE)


@pytest.mark.parametrize(
    ("path", "target"),
    [
        ("/old", "/new"),
        ("/old/", "/new"),
        ("/blog/2020/x/", "/news/2020/x/"),
        ("/u/ada", "/people/ada/"),
        ("/u", None),
    ],
)
def test_redirect_rules_fill_in_splats_and_names(path, target):
    rules = parse_redirects(
        "# moved\n/old /new\n/blog/* /news/:splat 302!\n/u/:who /people/:who/ # x\n"
    )
    assert next(filter(None, (rule.apply(path) for rule in rules)), None) == target


def test_a_link_header_may_hold_commas_and_several_links():
    headers = {
        "link": '</a,b.md>; title="x, y"; rel="alternate"; type="text/markdown", '
        "</llms.txt>; rel=describedby"
    }
    found = [(link.url, link.rel) for link in header_relations(headers, BASE)]
    assert found == [(BASE + "a,b.md", ("alternate",)), (BASE + "llms.txt", ("describedby",))]


def test_html_is_told_by_its_bytes_not_its_label():
    assert is_html(b"<!-- x --> <!DOCTYPE html><p>", "text/plain")
    assert not is_html(b"# Acme\n\n- [A](a.md) <br>", "text/html")


def test_the_view_keeps_menus_hidden_tabs_forms_and_links_as_spelled():
    view = html_to_view(
        '<nav hidden><a href="../a/">A</a></nav><script>secret()</script><svg><path d="M0"/></svg>'
        '<main><div style="display:none">Second tab</div><img src="data:image/png;base64,AAAA">'
        '<form action="/send"><input name="email"><input type="hidden" '
        'name="csrf"><button>Send</button></form>',
        BASE,
    )
    assert " ".join(view.split()) == "[A](../a/) Second tab [form to /send: email] [button: Send]"


def test_control_characters_do_not_stop_the_view():
    assert html_to_view("<p>" + "&#1" * 30_000 + " text", BASE) == "text"


def test_links_under_a_base_element_still_lead_to_the_right_place():
    html = '<base href="/v2/"><a href="setup.html">Setup</a>'
    assert [link.url for link in links_in(html_to_view(html, BASE), BASE)] == [
        BASE + "v2/setup.html"
    ]
    assert inspect_html(html, BASE).links == (BASE + "v2/setup.html",)


def test_main_text_leaves_out_menus_and_keeps_blocks_apart():
    html = "<nav>Menu</nav><main><h1>T</h1><ul><li>One <b>two</b><p>Three</p></li></ul>"
    html += "<footer>F</footer></main>"
    assert inspect_html(html, BASE).blocks == (
        ("heading", "T"),
        ("item", "One two"),
        ("paragraph", "Three"),
    )


def test_a_page_that_reloads_slowly_is_no_redirect():
    assert refresh_target("<meta http-equiv=Refresh content=\"0; URL='/b'\">", BASE) == B
    assert refresh_target('<meta http-equiv=refresh content="600; url=/b">', BASE) is None


def test_markup_past_the_depth_limit_is_refused_with_the_limit():
    assert "1,000 deep" in inspect_html("<div>" * 200_000, BASE).refusal
    assert inspect_html("<p>item<div>x</div>" * 5000, BASE).refusal == ""


def test_a_reader_sees_bare_reference_and_bracketed_links():
    text = f"[a](a_(b).md 'x') see {BASE}c. [d][1] <loc>{BASE}e?x=1&amp;y=2</loc>"
    text += "\n[1]: ../d.md\n[top](#top)"
    assert [link.url for link in links_in(text, BASE)] == [
        BASE + p for p in ("a_(b).md", "c", "e?x=1&y=2", "d.md")
    ]


@pytest.mark.parametrize(
    "text",
    [
        'Call [`retry()`](https://x.example/retry_(v2).html "Retry") **twice** if it’s `<slow>`.',
        "Call retry()\n  twice if it's &lt;slow&gt;.",
        'CALL <a href="/r"><code>retry()</code></a> ![icon](i.png) twice if it\'s \\<slow\\>.',
    ],
)
def test_a_passage_is_found_through_any_markup(text):
    start, end = Passages(["call retry() twice if it's <slow>"]).locate(
        "Intro é.\n" + text + " More."
    )[0]
    assert start == 9 and ("Intro é.\n" + text)[:end].endswith("slow")


def test_a_passage_is_found_across_the_slabs_of_a_large_bundle():
    text = "filler " * 149_795 + "the one true passage" + " filler" * 9999
    start, end = Passages(["The one true passage."]).locate(text)[0]
    assert start < 1 << 20 < end and text[start:end] == "the one true passage"


@given(MARKUP)
def test_no_markup_breaks_a_parser(text):
    view = html_to_view(text, BASE)
    assert all(link.end <= len(view) for link in links_in(view, BASE))
    assert all(url.startswith("http") for url in inspect_html(text, BASE).links)
    assert (refresh_target(text, BASE) or "http").startswith("http")
    assert all(
        url.startswith("http") for url in getattr(parse_sitemap(text.encode(), BASE), "pages", ())
    )
    assert Robots(text.encode(), BASE).allows(BASE) in (True, False)
    assert all(100 <= rule.status <= 999 for rule in parse_redirects(text))
    assert all(link.url.startswith("http") for link in header_relations({"link": text}, BASE))


@given(MARKUP)
def test_a_text_holds_itself_within_its_own_bounds(text):
    spans = Passages([text]).locate(text)
    assert bool(spans) == bool(fold(text))
    assert all(0 <= start < end <= len(text) for start, end in spans.values())


@given(st.binary(max_size=60), st.sampled_from([None, "utf-8", "utf-16", "gbk", "x", "\0"]))
def test_any_bytes_decode_to_text_that_can_be_written_out(data, charset):
    assert b"\r" not in decode(data, charset).text.encode()


@given(st.text("ab \n", max_size=300), st.integers(10, 50))
def test_windows_cover_a_text_and_none_is_too_long(text, size):
    ends = cut(text, size)
    assert ends[-1] == len(text)
    assert all(
        0 < end - start <= size for start, end in zip([0, *ends], ends, strict=False) if text
    )


def test_a_very_large_text_comes_in_slabs_that_join_to_the_whole():
    body = ("Café \N{ROCKET} " * 2000 + "\n\n").encode() * 400
    response = make_response(BASE + "llms-full.txt", 200, {"content-type": "text/plain"}, body)
    slabs = list(slabs_of(response))
    assert len(slabs) > 5
    assert "".join(slabs) == text_of(response)


def test_an_escaped_underscore_in_an_address_is_read_as_markdown_reads_it():
    assert [link.url for link in links_in("[Jobs](/job\\_list.md)", "https://a.test/")] == [
        "https://a.test/job_list.md"
    ]


def test_words_are_paired_in_a_script_with_no_spaces_too():
    assert word_pairs("Run the_job.") == {("run", "the"), ("the", "job")}
    assert word_pairs("任务，重试") == {("任", "务"), ("务", "重"), ("重", "试")}
