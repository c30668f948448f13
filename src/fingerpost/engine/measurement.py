"""The one way from an experiment's trials to its result: rows, verdicts, hashes and caveats."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, TypeVar

from fingerpost.browser.arms import AbsentArm, Arm
from fingerpost.core.libraries import library_versions
from fingerpost.core.responses import Kind
from fingerpost.core.results.result import ReaderResult, Result, RouteResult, Subset, Why
from fingerpost.core.trials import Trial
from fingerpost.engine import describing
from fingerpost.engine.calibration import judge_note
from fingerpost.engine.caveats import bundle_notes, site_notes
from fingerpost.engine.comparing import Design, compare_pair
from fingerpost.engine.discovery import discovery_of, negotiation_notes
from fingerpost.engine.experiment import Experiment
from fingerpost.engine.outcomes import outcomes_of
from fingerpost.engine.over_readers import over_readers
from fingerpost.engine.reach import Reach
from fingerpost.engine.readers import Reading, reader_result
from fingerpost.engine.site_failures import require_measurable
from fingerpost.engine.stored_run import StoredRun
from fingerpost.engine.summary import summarise
from fingerpost.engine.why import explain
from fingerpost.formats.tokens import count_tokens
from fingerpost.site.content import measured_pages
from fingerpost.site.health import health_of
from fingerpost.site.origin import text_of

R = TypeVar("R", bound=Result)


@dataclass(frozen=True)
class Measurement:
    """An experiment that has been run."""

    experiment: Experiment
    run: StoredRun
    trials: Sequence[Trial]
    reaches: Mapping[str, Reach]
    readings: Sequence[Reading] = ()

    @cached_property
    def readers(self) -> dict[str, ReaderResult]:
        return {each.kind.name: reader_result(self.experiment, each) for each in self.readings}

    @cached_property
    def listed(self) -> dict[str, set[str]]:
        """By arm, the pages that its entry lists. A bundle holds its pages, and lists none."""
        return {n: r.listed for n, r in self.reaches.items() if Kind.PAGE not in r.arm.withheld}

    @cached_property
    def counted(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.case not in self.experiment.uncounted]

    @cached_property
    def whole(self) -> Subset:
        drawn = measured_pages(self.experiment.site) if self.listed else set()
        shares = {arm: len(urls & drawn) / len(drawn) for arm, urls in self.listed.items() if drawn}
        return self.subset("", self.counted, self.experiment.design, listed=shares)

    def subset(
        self,
        name: str,
        trials: Sequence[Trial],
        design: Design,
        *,
        among: int = 1,
        listed: Mapping[str, float] | None = None,
    ) -> Subset:
        """The rows and comparisons of some trials, one of `among` such subsets.

        Verdicts that are given together share the chance of a false one.
        """
        experiment, shares = self.experiment, listed or {}
        outcomes = {arm: outcomes_of(trials, arm) for arm in experiment.present}
        # An ablation names its pairs, so one that a stop left untried is still reported.
        pairs = [p for p in experiment.pairs if experiment.is_ablation or all(map(outcomes.get, p))]
        return Subset(
            name=name,
            routes={a.name: _row(a, trials, design, shares.get(a.name)) for a in experiment.arms},
            comparisons=tuple(
                compare_pair(outcomes, *p, design, among * len(pairs)) for p in pairs
            ),
        )

    @property
    def why(self) -> Why | None:
        """Where the headline's difference comes from."""
        if not self.whole.comparisons:
            return None
        site, headline = self.experiment.site, self.whole.comparisons[0]
        below, route = site.scope.relative, headline.route
        has = {below(url) for url in self.listed.get(route, ())}
        measured = measured_pages(site)
        wanted = [page for page in site.pages if page.url in measured]
        unlisted = [p.path for p in wanted if p.path not in has] if route in self.listed else []
        paths = {case.id: below(case.page) for case in self.experiment.cases if case.page}
        return explain(self.counted, route, headline.against, paths, has, unlisted)

    def result(
        self,
        shape: type[R],
        *,
        warnings: Sequence[str] = (),
        notes: Sequence[str] = (),
        disclosures: Sequence[str] = (),
        new_links: Sequence[str] | None = None,
        **own: Any,
    ) -> R:
        """`own` are the job's own fields. Its `warnings` lead the notes, and its `notes` end them.

        `new_links` are those of a new index, where that replaces the live one.
        """
        experiment, run = self.experiment, self.run
        site, agent, design = experiment.site, experiment.agent, experiment.design
        crawled = design.success != "passed"
        calibration, judged = judge_note(run.store, self.trials)
        version, mixed = run.version(experiment.version)
        drafts = {name: arm for name, arm in experiment.present.items() if arm.disclosure}
        said = (
            *judged,
            design.disclosure,
            (experiment.is_ablation and agent.kind.in_ablation) or agent.kind.disclosure,
            *(arm.disclosure for arm in experiment.arms),
            *disclosures,
        )
        fields: dict[str, Any] = {
            "run": run.id,
            "created_at": datetime.now(UTC),
            "benchmark_version": version,
            "libraries": library_versions(),
            "agent": agent.kind.name,
            "model": agent.label,
            "models": run.uses(),
            "success": design.success,
            "window": experiment.budget.window,
            "census": design.is_census,
            "weights": dict(design.weights),
            "fingerprint": experiment.fingerprint.model_copy(update={"benchmark_version": version}),
            "hashes": {
                **describing.site_hashes(site),
                **{name: describing.files_hash(arm.substitutes) for name, arm in drafts.items()},
                **experiment.hashes,
            },
            "routes": self.whole.routes,
            "comparisons": self.whole.comparisons,
            "readers": self.readers,
            "summary": over_readers(self.readers, design) if agent.kind.reader else None,
            "discovery": discovery_of(site, self.readings),
            "unscored": experiment.placed.unscored,
            "notes": (
                *warnings,
                *mixed,
                *(() if agent.kind.reader else run.notes(self.trials)),
                *(site_notes(site, new_links) if crawled else ()),
                *(bundle_notes(site) if "llms-full" in self.whole.routes else ()),
                *negotiation_notes(site, self.readings),
                *notes,
            ),
            "disclosures": tuple(dict.fromkeys(filter(None, said))),
            "cases": tuple(experiment.cases),
            "trials": tuple(self.trials),
            # Last, as it counts the requests that all of the above made.
            "site": describing.summarise_site(
                site,
                crawled=crawled,
                census=experiment.cases if experiment.design.is_census else (),
            ),
            # A shape that has no place for these ignores them.
            "repeat": experiment.repeat,
            "calibration": calibration,
        }
        if agent.kind.reader:  # trials that were paid for are kept, with no verdict
            require_measurable(site)
        health = health_of(site)
        if health.condition is design.health.condition:  # as the sentences have it
            health = design.health
        fields["site"] = fields["site"].model_copy(update={"health": health})
        if health.cause and not any(health.cause in c.sentence for c in self.whole.comparisons[:1]):
            fields["notes"] = (health.cause, *fields["notes"])
        fields["notes"] = tuple(dict.fromkeys(fields["notes"]))
        return shape(**fields | own)


def _row(
    arm: Arm | AbsentArm, trials: Sequence[Trial], design: Design, listed: float | None
) -> RouteResult:
    row = summarise(arm, trials, design, listed)
    if isinstance(arm, Arm) and arm.is_generated:
        size = count_tokens(text_of(arm.substitutes[arm.entry]))
        return row.model_copy(update={"generated_tokens": size})
    return row
