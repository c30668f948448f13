"""What was not fetched never makes a route look dearer without a word."""

import json

import pytest

import fingerpost
from tests.sites import Reply, page, serve, twin

NAMES = ["alpha", "bravo", "charlie", "delta"]
CHALLENGE = "<html><title>Just a moment...</title><body>Checking</body></html>"
SILENCES = [
    Reply("", 429, {"retry-after": "0"}),
    Reply("", 502, {"retry-after": "0"}),
    Reply(CHALLENGE, 403),
    Reply(CHALLENGE),
]


def site(place="/"):
    """The pages hang from a hub. Each twin links to every page, so there is a way round it."""
    replies = {"/": page("Home", "Hi.", ["/hub"]), "/hub": page("Hub", "Hi, and welcome.", NAMES)}
    menu = "".join(f"[{name}](/{name})" for name in NAMES)
    for name in NAMES:
        replies |= {f"/{name}": page(name, links=["/"] * 60), f"/{name}.md": twin(name) + menu}
    return replies | {"/llms.txt": "# Acme\n" + "".join(f"- [A]({place}{n}.md)\n" for n in NAMES)}


def measure(replies, **options):
    with serve(replies) as server:
        return fingerpost.measure(server.url, store=None, **options)


def says(result, words):
    return any(words in note for note in result.notes)


@pytest.mark.parametrize("silence", SILENCES)
def test_the_way_round_a_twin_that_gave_no_answer_is_not_charged(silence):
    llms = measure(site() | {"/bravo.md": silence}).routes["llms"]
    assert (llms.exclusions, llms.successes, llms.cases) == ({"site-blocked": 1}, 3, 3)


@pytest.mark.parametrize("silence", SILENCES)
def test_pages_behind_a_hub_that_gave_no_answer_are_no_misses_of_browsing(silence):
    result = measure(site() | {"/hub": silence})
    assert result.verdict == "inconclusive" and says(result, "gave no answer: /hub")


@pytest.mark.parametrize("silence", SILENCES)
@pytest.mark.parametrize(("route", "file"), [("llms", "/llms.txt"), ("sitemap", "/sitemap.xml")])
def test_an_entry_that_gave_no_answer_is_not_known_to_be_absent(silence, route, file):
    assert measure(site() | {file: silence}).routes[route].unknown


def test_the_bound_behind_a_throttled_child_index_allows_for_a_twin():
    replies = site() | {"/llms.txt": "# Acme\n- [Home](/)\n- [All](/all/llms.txt)\n"}
    full = measure(replies | {"/all/llms.txt": site()["/llms.txt"]})
    cut = measure(replies | {"/all/llms.txt": SILENCES[0]})
    true = {t.case: t.tokens_to_success for t in full.trials if t.route == "llms"}
    assert all(t.tokens_floor <= true[t.case] for t in cut.trials if t.route == "llms")
    assert (full.verdict, cut.verdict) == ("helps", "inconclusive")
    assert says(cut, "1 link in llms.txt gave no answer: /all/llms.txt")


def test_twins_on_a_host_that_was_not_allowed_are_not_misses():
    result = measure(site("https://cdn.example.invalid/v1/"))
    assert result.verdict == "inconclusive" and says(result, "--allow-host")


def test_twins_on_an_allowed_host_are_reached_and_listed():
    with serve({f"/md/{name}.md": twin(name) for name in NAMES}) as second:
        result = measure(site(second.url + "md/"), allow_hosts=["127.0.0.1"])
    assert (result.verdict, result.routes["llms"].listed) == ("helps", 4 / 6)


def test_twins_that_robots_txt_forbids_are_named():
    result = measure(site() | {"/robots.txt": "User-agent: *\nDisallow: /*.md$"})
    assert result.routes["llms"].successes == 0 and says(result, "robots.txt forbids 4 links")


@pytest.mark.parametrize(
    ("changes", "options", "words"),
    [
        ({"/robots.txt": "User-agent: *\nDisallow: /hub"}, {}, "forbidden by robots.txt: /hub"),
        ({"/hub": Reply("", 403)}, {}, "answer with an error: /hub"),
        ({}, {"exclude": "/hub"}, "what --exclude names"),
        ({"/": "<html><script>location = '/hub'</script>"}, {}, "no link without JavaScript"),
    ],
)
def test_what_stops_browsing_is_named(changes, options, words):
    result = measure(site() | changes, **options)
    assert result.routes["html"].successes == 0 and says(result, words)


def test_pages_that_only_the_index_lists_count_against_a_page_budget():
    result = measure(site() | {"/": page("Home")}, max_pages=1)
    assert (result.verdict, result.site.sampled_from) == ("inconclusive", 5)


def test_a_question_is_not_called_stale_where_its_page_was_not_read(tmp_path):
    asked = [{"id": name, "question": "Where?", "expected": [f"/{name}"]} for name in NAMES]
    (tmp_path / "q.json").write_text(json.dumps(asked))
    replies = site() | {"/alpha": SILENCES[0]}
    result = measure(replies, questions=tmp_path / "q.json", exclude="/bravo")
    assert [each.reason for each in result.unscored] == [
        "its page gave no answer: /alpha",
        "its page is left out by --exclude: /bravo",
    ]
