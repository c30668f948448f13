import gzip
import json
import math
from dataclasses import replace
from pathlib import Path

import pytest

from fingerpost import InputError, logs, measure
from fingerpost.core.estimates import Verdict
from fingerpost.engine.comparing import Design, compare_pair
from fingerpost.engine.demand import load_demand
from fingerpost.engine.outcomes import Outcome
from tests.logs.lines import Hit, write_log
from tests.models.readers import shop

ROUTES = {"routes": "html,llms", "store": None}


@pytest.fixture
def acme(tmp_path):
    """Its llms.txt leaves out /shipping/."""
    index = Path(shop(tmp_path), "llms.txt")
    kept = (line for line in index.read_text().splitlines(True) if "shipping" not in line)
    index.write_text("".join(kept))
    return index.parent


def demand_for(path):
    logs(write_log(Path(), [Hit(path)] * 200), out="asked")
    return "asked/demand.json"


def test_measure_counts_a_page_by_how_often_agents_got_it(acme):
    plain = measure(acme, **ROUTES)
    weighed = measure(acme, demand=demand_for("/pricing/index.md"), **ROUTES)

    pages = {case.id: case.page for case in weighed.cases}
    tokens = {(trial.route, trial.case): trial.tokens_to_success for trial in weighed.trials}
    share = {case: 0.1 / len(pages) + 0.9 * ("pricing" in page) for case, page in pages.items()}
    both = [case for case in pages if tokens["llms", case] and tokens["html", case]]
    logged = sum(share[c] * math.log(tokens["llms", c] / tokens["html", c]) for c in both)
    expected = math.exp(logged / sum(map(share.get, both)))
    for ratio in (weighed.comparisons[0].token_ratio, weighed.readers["shortest"].token_ratio):
        assert ratio.estimate == pytest.approx(expected, rel=0.01)
    assert plain.comparisons[0].token_ratio.estimate != pytest.approx(expected, rel=0.01)
    assert plain.fingerprint != weighed.fingerprint and not plain.weights


def test_a_wanted_page_that_is_out_of_reach_counts_for_most_of_the_site(acme):
    result = measure(acme, demand=demand_for("/shipping/"), listed_only=True, **ROUTES)

    assert result.routes["llms"].success_rate.estimate < 0.1 and result.verdict is not Verdict.HELPS


@pytest.mark.parametrize("command", [["measure"], ["improve", "--out", "new", "--force"]])
def test_every_output_says_that_pages_are_weighed(cli, acme, command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    flags = (command[0], acme, *command[1:], "--demand", demand_for("/shipping/"))

    ran = cli(*flags)

    assert "Pages are weighed by demand" in ran.said and ran.out.count("\n") <= 30
    assert "Pages are weighed by demand" in cli("report", "--format", "html").out
    assert max(json.loads(cli("report", "--format", "json").out)["weights"].values()) > 3


def test_the_demand_of_another_site_is_refused(acme):
    with pytest.raises(InputError, match="Check that the logs are this site's"):
        measure(acme, demand=demand_for("/elsewhere/"), **ROUTES)


def test_a_gzipped_demand_file_is_named_as_one(tmp_path):
    (tmp_path / "demand.json.gz").write_bytes(gzip.compress(b'{"pages": []}'))

    with pytest.raises(InputError, match="compressed with gzip"):
        load_demand(tmp_path / "demand.json.gz")


def test_a_lost_page_that_may_be_the_most_wanted_leaves_the_verdict_open():
    cases = [str(n) for n in range(100)]
    arms = {
        name: [Outcome(case=case, tokens=tokens) for case in cases]
        for name, tokens in (("llms", 500), ("html", 1000))
    }
    design = Design(success="reached", exhaustive=True, lost=1, weights=dict.fromkeys(cases, 1.0))

    light = compare_pair(arms, "llms", "html", design)
    heavy = compare_pair(arms, "llms", "html", replace(design, unmatched_weight=300))

    assert (light.verdict, heavy.verdict) == (Verdict.HELPS, Verdict.INCONCLUSIVE)
