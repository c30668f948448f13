import re
from urllib.parse import urljoin

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fingerpost.core import urls
from fingerpost.core.errors import InputError
from fingerpost.site.address import parse_address

BITS = st.sampled_from(
    [*"/.%?#:@[]\\ aZ2é\0\ud800", "..", "%2e", "%2F", "//", "http://", "h.example"]
)
ANYTHING = st.lists(BITS, max_size=12).map("".join)


@pytest.mark.parametrize(
    ("typed", "spelled"),
    [
        ("HTTPS://Docs.Example.com:443", "https://docs.example.com/"),
        ("http://a.example/x/../y/./z#top", "http://a.example/y/z"),
        ("http://a.example/llms%2Etxt", "http://a.example/llms.txt"),
        ("http://a.example/%2e%2e/secret", "http://a.example/secret"),
        ("http://a.example/café au lait?q=é", "http://a.example/caf%C3%A9%20au%20lait?q=%C3%A9"),
        ("http://bücher.example/100%", "http://xn--bcher-kva.example/100%25"),
        ("http://user:secret@[::1]:8000/a%2fb", "http://[::1]:8000/a%2Fb"),
        ("mailto:a@example.com", None),
        ("http://a.example:port/", None),
        ("http://a.example/" + "x" * 5000, None),
    ],
)
def test_each_url_has_one_spelling(typed, spelled):
    assert urls.normalise(typed) == spelled


@given(
    st.sampled_from(["http://h.example", "https://h.example", "https://H.example", "http://é.fr"]),
    st.sampled_from(["", ":", ":0", ":80", ":080", ":443", ":8080", ":59999", ":65536", ":８０"]),
    st.lists(st.sampled_from([*"//.~_-aZé\n", "..", "%2e"]), max_size=6).map("".join),
)
def test_a_url_that_looks_normal_is_spelled_as_any_other(origin, port, path):
    url = origin + port + path
    assert urls.normalise(url) == urls.normalise(url + "#part")


@given(ANYTHING)
def test_a_resolved_link_is_already_normal(href):
    url = urls.resolve("https://h.example/a/b.html?x=1", href)
    assert url is None or (
        urls.normalise(url) == url and url.isascii() and "/../" not in urls.path_of(url)
    )


@given(
    st.sampled_from(["/", "/a/b/", "/a/b/c.html?x=1", "/a%20b/c/"]),
    st.lists(st.sampled_from(["../", "./", "/", "a", "b.md", "-c", "#top", "?q"]), max_size=6),
)
def test_a_link_leads_where_the_standard_library_says(page, bits):
    base, href = "https://h.example" + page, re.sub("//+", "/", "".join(bits))
    assert urls.resolve(base, href) == urls.normalise(urljoin(base, href.partition("#")[0]))


@pytest.mark.parametrize("page", ["/a/b/", "/a/b", "/a/b.html", "/a/b/index.html", "/"])
def test_every_twin_spelling_leads_back_to_its_page(page):
    url = "https://h.example" + page
    assert all(urls.page_key(url) in urls.page_keys(twin) for twin in urls.twin_spellings(url))


def test_a_page_and_a_folder_of_the_same_name_are_two_pages():
    assert urls.page_key("https://h.example/a.html") != urls.page_key(
        "https://h.example/a/index.html"
    )


@pytest.mark.parametrize(
    ("pattern", "matched"),
    [
        ("/guide/*", True),
        ("guide", True),
        ("/docs/guide", True),
        ("*setup*", True),
        ("/gui", False),
        ("/", False),
    ],
)
def test_patterns_match_below_the_base_or_from_the_root(pattern, matched):
    assert (
        urls.matches("https://h.example/docs/guide/setup/", "https://h.example/docs/", [pattern])
        is matched
    )


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("docs.example.com", "https://docs.example.com/"),
        (" Docs.Example.com/guide ", "https://docs.example.com/guide"),
        ("<https://example.com/llms.txt>", "https://example.com/llms.txt"),
        ("“example.com”", "https://example.com/"),
        ("https:/example.com", "https://example.com/"),
        ("https//example.com", "https://example.com/"),
        ("localhost:8000", "http://localhost:8000/"),
        ("127.0.0.1:8000/docs/", "http://127.0.0.1:8000/docs/"),
    ],
)
def test_site_is_read_as_people_type_it(typed, url):
    assert parse_address(typed).url == url


def test_a_password_in_site_becomes_a_header_and_nothing_else():
    address = parse_address("https://ada:s3cret@example.com/")
    assert (str(address), address.authorization) == (
        "https://example.com/",
        "Basic YWRhOnMzY3JldA==",
    )


@pytest.mark.parametrize("typed", ["", "site/", "llms.txt", "ftp://example.com", "https://"])
def test_what_is_no_site_is_refused_without_a_request(typed):
    with pytest.raises(InputError):
        parse_address(typed)


@given(ANYTHING)
def test_any_typed_site_is_read_or_refused_clearly(typed):
    try:
        assert str(parse_address(typed))
    except InputError as error:
        assert str(error).endswith((".", "?"))
