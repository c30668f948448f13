"""Try edits to a site's files for agents, keep those that pay, and write them."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Unpack

from fingerpost.cases.questions import load_questions
from fingerpost.core.cases import Case
from fingerpost.core.chat import Chat, Unfinished, require_model
from fingerpost.core.errors import CouldNotMeasure, InputError
from fingerpost.core.options import DEFAULT_STORE, DEFAULT_WINDOW, Budget, SiteKeywords, SiteOptions
from fingerpost.core.progress import Progress
from fingerpost.core.results.picks import PickComparison
from fingerpost.engine import describing
from fingerpost.engine.caveats import address_cautions
from fingerpost.engine.demand import load_demand, weigh_pages
from fingerpost.engine.receipts import Receipts
from fingerpost.engine.stored_run import StoredRun, open_run
from fingerpost.engine.storing import StorePath
from fingerpost.generation.edits.finding import find_moved_pages
from fingerpost.generation.folder import OutFolder
from fingerpost.jobs.improve import handover, in_folder
from fingerpost.jobs.improve.built import BuiltFolder, keep_to_owners_version
from fingerpost.jobs.improve.draws import draw_cases
from fingerpost.jobs.improve.edit_trials import EditTrials
from fingerpost.jobs.improve.index_edits import edit_index, fullest_arm, link_checks, live_draft
from fingerpost.jobs.improve.proof import prove
from fingerpost.jobs.improve.result import Improvement
from fingerpost.jobs.improve.site_edits import SiteEdits
from fingerpost.jobs.improve.wording import Wording, offer_cuts
from fingerpost.jobs.improve.writing import change_files, holding
from fingerpost.models.model import Model
from fingerpost.models.spending import Spending
from fingerpost.site.health import require_steady
from fingerpost.site.makers import maker_of


def improve(
    site: str | Path,
    *,
    out: str | Path | None = None,
    in_place: bool = False,
    pointers: bool = False,
    questions: str | Path | None = None,
    demand: str | Path | None = None,
    window: int = DEFAULT_WINDOW,
    max_requests: int = 20,
    force: bool = False,
    model: str | Chat | None = None,
    spending: Spending | None = None,
    offline: bool = False,
    store: StorePath = DEFAULT_STORE,
    progress: Progress | None = None,
    **site_options: Unpack[SiteKeywords],
) -> Improvement:
    """Write a better llms.txt to the folder `out`, with a patch that makes it from the live one.

    `in_place` changes a built folder itself, and adds the twins, bundle and indexes that it lacks.
    With `pointers`, its pages point to them. Edits are chosen on half of the `questions`, or on
    one passage from each page, and the result is that of the others. With a `model`, edits to the
    wording are tried too.
    """
    options, spending = SiteOptions(**site_options), spending or Spending()
    budget = Budget(window=window, requests=max_requests)
    built = in_folder.folder_to_change(site, out, in_place, pointers, offline)
    if model is None:
        require_model(dry_run=spending.dry_run and not in_place)
    elif questions is None:
        raise InputError("--model judges wording by which entry it picks. Give it --questions.")
    cases = None if questions is None else load_questions(Path(questions))
    wanted = load_demand(demand)
    target = None if out is None else OutFolder(Path(out), "improve", force=force)
    if target:
        target.require_free(["llms.txt", handover.PATCH])
    cautions, no_bundle = list[str](), ""
    if built:
        options, store = in_folder.one_edition(options), in_folder.outside(built, store, cautions)
    models = [] if model is None else spending.connect(model)
    with (
        holding(built) if built else nullcontext(),
        open_run("improve", site, options, store, progress, offline=offline) as (run, opened),
    ):
        if built:
            in_folder.require_sure_address(opened)
            keep_to_owners_version(opened)
        describing.survey_site(opened)
        if built:
            in_folder.require_every_page(opened)
        crawled = len(opened.pages)
        find_moved_pages(opened, link_checks(opened))
        pages_found = len(opened.pages) - crawled
        live = live_draft(opened)
        draws = draw_cases(opened, fullest_arm(opened, live), cases)
        editing = EditTrials(opened, draws, live, budget, weigh_pages(opened, wanted))
        if built:
            folder = BuiltFolder(opened, built, _settings(options, budget, pointers, cases, wanted))
            edits = SiteEdits(editing, folder, pointers=pointers)
            is_settled = folder.is_settled and not models
            if not is_settled:
                edits.edit()
            worded = _reword(editing, models, spending, run, may_cut=False)
            if not is_settled:
                edits.finish()
            no_bundle = edits.no_bundle
            changed, changes = handover.changes_of(opened, folder, live, editing.now.draft)
            names = [change.path for change in changes]
            cautions += in_folder.cautions(opened, folder, editing.now, changes)
        else:
            edit_index(editing)
            worded = _reword(editing, models, spending, run, may_cut=True)
            untested = offer_cuts(editing, worded.judge)
            files, changes = handover.files_of(opened, live, editing.now.draft, untested)
            names = list(files)
            cautions += handover.patch_cautions(editing)
        cautions += [
            *editing.cautions,
            *handover.prose_cautions(editing),
            *address_cautions(opened),
        ]
        measured = prove(editing, run)
        require_steady(opened)
        result = measured.result(
            Improvement,
            warnings=[worded.stopped] if worded.stopped else [],
            notes=[*cautions, *worded.notes],
            new_links=handover.new_links(editing),
            cautions=tuple(cautions),
            no_bundle=no_bundle,
            pages_found=pages_found,
            edits=editing.ranked() if changes or not built else (),
            tuning_cases=tuple(case.id for case in draws.tuning),
            maker=maker_of(opened),
            folder=str(site if built else out),
            files=tuple(names),
            changes=tuple(changes),
            in_place=in_place,
            pointers=pointers,
            dry_run=spending.dry_run,
            picks=worded.picks,
            models=tuple(each.use() for each in models),
        )
        if target:
            target.write(files)
        run.finish(result, opened)
        # Last of all, so that whatever goes wrong leaves the site as it was.
        if built and not spending.dry_run:
            change_files(built, changed)
    if worded.stopped:
        raise Unfinished(worded.stopped, result)
    return result


@dataclass(frozen=True, slots=True)
class _Worded:
    """The model's part of a run."""

    judge: Wording | None = None
    picks: PickComparison | None = None
    #: Why it is not complete, where it is not.
    stopped: str = ""
    notes: Sequence[str] = ()


def _reword(
    editing: EditTrials, models: list[Model], spending: Spending, run: StoredRun, *, may_cut: bool
) -> _Worded:
    if not models:
        return _Worded()
    chat = Receipts(models[0], run.store, "improve", editing.site.address)
    judge = Wording(editing, models[0], chat, spending.workers, may_cut=may_cut)
    require_steady(editing.site)
    spending.confirm(judge.forecast())
    picks, stopped = None, ""
    try:
        judge.tune()
        picks = judge.prove()
        chat.settle()
    except CouldNotMeasure as error:  # the spend limit among them
        stopped = f"The model's part is not complete. {error}{chat.advice()}"
    return _Worded(judge, picks, stopped, list(chat.notes()))


def _settings(
    options: SiteOptions,
    budget: Budget,
    pointers: bool,
    cases: Sequence[Case] | None,
    demand: object,
) -> str:
    """All that moves what is written. How pages are fetched moves nothing in a folder."""
    fetching = ("headers", "concurrency", "rate", "timeout", "max_seconds")
    chosen = [getattr(options, f.name) for f in fields(options) if f.name not in fetching]
    return repr((chosen, budget, pointers, cases, demand))
