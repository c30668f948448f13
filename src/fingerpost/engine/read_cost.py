"""The read-cost experiment: the routes into one site, compared on the same cases."""

from collections.abc import Sequence
from pathlib import Path

from fingerpost.browser.arms import AbsentArm, Arm
from fingerpost.browser.candidates import CANDIDATE, read_draft
from fingerpost.cases.placing import Placed
from fingerpost.cases.standard import STANDARD
from fingerpost.core.cases import Case
from fingerpost.core.errors import CouldNotMeasure, InputError
from fingerpost.core.options import Budget, RouteOptions
from fingerpost.core.responses import Kind
from fingerpost.engine import describing
from fingerpost.engine.agents import Agent
from fingerpost.engine.comparing import Design, clusters_of
from fingerpost.engine.experiment import Experiment
from fingerpost.engine.outcomes import census_unit
from fingerpost.engine.reach import place_cases
from fingerpost.engine.routes import ROUTES, route_arm, route_named
from fingerpost.formats.links import links_in
from fingerpost.generation.route import GENERATED, GENERATORS
from fingerpost.site.kinds import kind_by_name
from fingerpost.site.origin import text_of
from fingerpost.site.site import Site
from fingerpost.site.unreached import misses_most_pages


def parse_routes(routes: str | Sequence[str] | None, options: RouteOptions) -> tuple[str, ...]:
    """From a list, or from names with commas between. A candidate or a generator adds its route.

    It needs no site, so that a slip in any of the three costs no time.
    """
    usual = [name for name, route in ROUTES.items() if route.by_default]
    typed = usual if routes is None else routes.split(",") if isinstance(routes, str) else routes
    names = [name.strip().lower().removesuffix(".txt") for name in typed if name.strip()]
    candidate, generator = options.candidate, options.generator
    if CANDIDATE in names and candidate is None:
        raise InputError("The candidate route needs a file or folder. Give it with --candidate.")
    names = [route_named(name).name for name in names or [""]]
    if generator is not None and generator.lower() not in GENERATORS:
        raise InputError(
            f"There is no generator {generator!r}. Choose from: {', '.join(GENERATORS)}."
        )
    if candidate is not None and not Path(candidate).is_dir():
        read_draft(Path(candidate))
    asked = ((GENERATED, generator), (CANDIDATE, candidate))
    return tuple(dict.fromkeys([*names, *(name for name, given in asked if given is not None)]))


def route_experiment(
    site: Site,
    routes: Sequence[str],
    options: RouteOptions,
    agent: Agent,
    budget: Budget,
    questions: Sequence[Case] | None = None,
) -> Experiment:
    """With no `questions`, a keyless reader takes a census, and a model the standard five."""
    describing.survey_site(site)
    names = list(routes)
    if GENERATED in names and "llms" not in names and site.index.present:
        names.insert(names.index(GENERATED), "llms")
    arms = [route_arm(site, name, options) for name in names]
    for arm in arms:
        if isinstance(arm, Arm) and arm.name == CANDIDATE:
            linked = (link for url, text in _drafts(arm) for _, link in links_in(text, url))
            site.add_pages_behind(list(dict.fromkeys(linked)))
    if agent.model:
        return _with_a_model(site, arms, agent, budget, questions or STANDARD)
    placed = place_for_arms(site, [arm for arm in arms if isinstance(arm, Arm)], questions)
    return keyless_experiment(site, arms, placed, questions, budget, agent)


def keyless_experiment(
    site: Site,
    arms: Sequence[Arm | AbsentArm],
    placed: Placed,
    questions: Sequence[Case] | None,
    budget: Budget,
    agent: Agent,
) -> Experiment:
    is_census = questions is None
    return Experiment(
        site=site,
        arms=arms,
        pairs=pairs_to_compare([arm.name for arm in arms if isinstance(arm, Arm)]),
        cases=placed.cases,
        placed=placed,
        agent=agent,
        budget=budget,
        design=Design(
            success="reached",
            unit=census_unit(placed.cases) if is_census else "question",
            is_census=is_census,
            exhaustive=is_census and site.pages.sampled_from is None,
            fair=not (is_census and (site.pages.cut_short or misses_most_pages(site, site.pages))),
            clusters=clusters_of(placed.cases),
        ),
        cases_hash="census" if questions is None else describing.cases_hash(questions),
        settings=describing.settings_of(site, arms, budget),
        # The pages that matter most are measured even where the sample missed them.
        uncounted=frozenset(
            case.id for case in placed.cases if is_census and case.page not in site.pages.drawn
        ),
    )


def _with_a_model(
    site: Site,
    arms: Sequence[Arm | AbsentArm],
    agent: Agent,
    budget: Budget,
    questions: Sequence[Case],
) -> Experiment:
    present = [arm for arm in arms if isinstance(arm, Arm)]
    if not present:
        reasons = "; ".join(arm.reason for arm in arms if isinstance(arm, AbsentArm))
        raise CouldNotMeasure(f"The site has none of these routes: {reasons}. Choose others.")
    cases, placed = askable(site, questions)
    asked, names = describing.cases_hash(questions), [arm.name for arm in present]
    drafts = [each.content_hash for arm in present for each in arm.substitutes.values()]
    return Experiment(
        site=site,
        arms=arms,
        pairs=pairs_to_compare(names),
        cases=cases,
        placed=placed,
        agent=agent,
        budget=budget,
        design=Design(success="answered", clusters=clusters_of(cases)),
        cases_hash=asked,
        settings=describing.settings_of(site, arms, budget)
        | {"judge": judge_setting(agent, questions), "max_seconds": budget.seconds},
        held_still={
            "questions": asked,
            "routes": ",".join(sorted(names)),
            "candidate": describing.joint_hash(sorted(drafts)),
        },
        seed=0,
    )


def judge_setting(agent: Agent, cases: Sequence[Case]) -> str | None:
    """The judge, where any of the cases needs one."""
    if agent.judge is None or all(case.accept for case in cases):
        return None
    from fingerpost.graders.answers import current_judge  # a keyless run does not wait for it

    return current_judge(agent.judge.name)


def pairs_to_compare(names: Sequence[str]) -> list[tuple[str, str]]:
    """The headline first: a draft against the live file, else llms.txt against browsing."""
    if not names:
        return []
    control = (
        "html" if "html" in names else "llms" if {"llms", "candidate"} <= set(names) else names[0]
    )
    drafts = [name for name in ("candidate", "generated") if name in names]
    pairs = [("candidate", "llms"), ("llms", control), *((name, control) for name in drafts)]
    pairs += [("generated", "llms"), *((name, control) for name in names)]
    return [(a, b) for a, b in dict.fromkeys(pairs) if a != b and a in names and b in names]


def place_for_arms(
    site: Site, arms: Sequence[Arm], questions: Sequence[Case] | None, draw: int = 0
) -> Placed:
    drafts = [text for arm in arms for text in drafted_texts(arm)]
    as_served = any(not arm.withheld and arm.follows is None for arm in arms)
    placed = place_cases(site, questions, drafts, draw, as_served=as_served)
    if placed.cases:
        return placed
    if placed.unscored:
        first = placed.unscored[0]
        raise InputError(
            f"None of the questions can be scored on {site.base_url}. For "
            f"{first.case}, {first.reason}. "
            "Check that the questions are this site's, or leave out --questions to measure "
            "every page."
        )
    raise CouldNotMeasure(
        f"No page of {site.base_url} has a sentence of its own to reach. Give --questions instead."
    )


def drafted_texts(arm: Arm) -> list[str]:
    return [text for _, text in _drafts(arm)]


def _drafts(arm: Arm) -> list[tuple[str, str]]:
    """The URL and text of each index that the arm puts in place."""
    return [
        (url, text_of(response))
        for url, response in arm.substitutes.items()
        if url == arm.entry or kind_by_name(url) is Kind.INDEX
    ]


def askable(
    site: Site, questions: Sequence[Case], *, need_passage: bool = False
) -> tuple[list[Case], Placed]:
    """A question that names no page or passage can be asked. One that is out of date cannot."""
    placed = place_cases(site, [c for c in questions if need_passage or c.expected or c.evidence])
    stale = {each.case for each in placed.unscored}
    cases = {case.id: case for case in (*questions, *placed.cases) if case.id not in stale}
    if not cases:
        first = placed.unscored[0]
        raise InputError(
            f"None of the questions fits {site.base_url}. For {first.case}, {first.reason}. "
            "Check that the questions are this site's."
        )
    return list(cases.values()), placed
