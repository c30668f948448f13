"""The figures of the result: the very files that are written, on cases that did not tune them."""

from dataclasses import replace

from fingerpost.engine.agents import Agent
from fingerpost.engine.measurement import Measurement
from fingerpost.engine.read_cost import keyless_experiment
from fingerpost.engine.routes import route_arm
from fingerpost.engine.running import keyless_work, run_experiment
from fingerpost.engine.stored_run import StoredRun
from fingerpost.jobs.improve.draws import Draws, census_for
from fingerpost.jobs.improve.edit_trials import EditTrials


def prove(editing: EditTrials, run: StoredRun) -> Measurement:
    """Browsing, the live index and the new one, for every reader."""
    site, draws = editing.site, _as_measure_would(editing)
    new = editing.arm(editing.now.draft)
    arms = [route_arm(site, "html"), route_arm(site, "llms"), new]
    whole = keyless_experiment(site, arms, draws.placed, draws.questions, editing.budget, Agent())
    experiment = replace(
        whole,
        cases=draws.held_out,
        design=editing.design_of(draws),
        every_reader=True,
        cases_hash="held-out half of " * (draws.questions is not None) + whole.cases_hash,
        settings={**whole.settings, **(editing.demand.setting if editing.demand else {})},
    )
    return run_experiment(experiment, keyless_work(experiment), run)


def _as_measure_would(editing: EditTrials) -> Draws:
    """The census that `measure` takes with the new files.

    No passage may stand in an index, so the edits can have moved a few.
    """
    draws = editing.draws
    if draws.questions is not None:
        held_out = {case.id for case in draws.held_out}
        targets = tuple(target for target in draws.targets if target.case in held_out)
        return replace(draws, placed=replace(draws.placed, targets=targets))
    placed = census_for(editing.site, editing.arm(editing.now.draft), draws)
    return Draws((), placed.cases, placed.targets, placed, None)
