"""`fingerpost run`. Its flags, config file and exit codes are quickstarted's."""

import signal
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from fingerpost.cli import flags
from fingerpost.cli import quickstarted as shared
from fingerpost.cli.model_flags import ReplyTokensFlag
from fingerpost.cli.output import (
    FormatFlag,
    OutputFlag,
    VerboseOutputFlags,
    add_to_job_summary,
    say,
)
from fingerpost.cli.progress import progress_on_stderr
from fingerpost.core import limits
from fingerpost.core.errors import InputError
from fingerpost.core.inputs import spare_inputs
from fingerpost.core.options import DEFAULT_STORE, DEFAULT_WINDOW
from fingerpost.core.progress import Progress
from fingerpost.sandbox.caps import Caps

if TYPE_CHECKING:
    from fingerpost.core.task_records import Event
    from fingerpost.core.trials import TrialKey
    from fingerpost.jobs.tasks.result import RunResults
    from fingerpost.jobs.tasks.workflow import Listener

_EXAMPLES = """\b
Examples:
  fingerpost run --example retention
  fingerpost run tasks/start.yaml --agent claude --repeat 10 --affordances none --out results/

Exits 0 if all passed, 1 if a task did not, 2 if no attempt gave evidence, 3 on unusable input,
and 130 if interrupted or --max-spend was reached.
"""


def _switch(name: str, help: str) -> object:
    return Option(name, help=help)


def _value(metavar: str, help: str, min: int | None = None) -> object:
    return Option(metavar=metavar, help=help, min=min)


def run(
    tasks: shared.TasksArgument = None,
    example: shared.ExampleFlag = None,
    agent: Annotated[str, _value("NAME", "replay, claude, openai, gemini or model.")] = "replay",
    model: Annotated[str | None, _value("NAME", "Needed for openai, gemini and model.")] = None,
    repeat: Annotated[int, _value("N", "Attempts at each task.", min=1)] = 1,
    workers: Annotated[int | None, _value("N", "Attempts at once.  [default: 1]", min=1)] = None,
    affordances: Annotated[
        str,
        _value(
            "LIST",
            "What is offered: all, none, or some of index,full,twins,openapi. "
            "Twins are the pages' Markdown copies.",
        ),
    ] = "all",
    probe_affordances: Annotated[
        bool, _switch("--probe-affordances", "Record what the site offers. It is never scored.")
    ] = False,
    max_spend: Annotated[float, _value("DOLLARS", "Stop before this. 0 is no limit.", min=0)] = 0,
    prices: shared.PricesFlag = None,
    reply_tokens: ReplyTokensFlag = limits.REPLY_TOKENS,
    refresh_prices: Annotated[bool, Option("--refresh-prices", hidden=True)] = False,
    backend: shared.BackendFlag = None,
    image: shared.ImageFlag = None,
    mount: shared.MountFlag = None,
    allow_unenforced: shared.UnenforcedFlag = False,
    sandbox_memory: shared.MemoryFlag = Caps.memory,
    sandbox_processes: shared.ProcessesFlag = Caps.processes,
    sandbox_disk: shared.DiskFlag = Caps.disk,
    keep_sandbox: Annotated[bool, _switch("--keep-sandbox", "Keep each workspace.")] = False,
    site: shared.DocsSiteFlag = None,
    base_url: Annotated[str | None, _value("URL", "Where that will live.")] = None,
    window: flags.WindowFlag = str(DEFAULT_WINDOW),
    rate_limit: Annotated[
        float | None, _value("SECONDS", "Between requests to a host.  [default: 1]", min=0)
    ] = None,
    ignore_robots: Annotated[
        bool, _switch("--ignore-robots", "Fetch what robots.txt forbids. For your own site only.")
    ] = False,
    cache_dir: Annotated[
        Path | None, _value("DIR", "Keep the store here, and reuse the pages in it.")
    ] = None,
    refresh: Annotated[bool, _switch("--refresh", "Fetch again, and say what changed.")] = False,
    offline: flags.OfflineFlag = False,
    store: flags.StoreFlag = DEFAULT_STORE,
    resume: Annotated[str | None, _value("RUN", "Go on with a run that was cut short.")] = None,
    out: Annotated[Path | None, _value("DIR", "Write results.json, traces and reports.")] = None,
    junit: Annotated[Path | None, _value("FILE", "Write JUnit XML.")] = None,
    format: FormatFlag = None,
    output: OutputFlag = None,
    github_summary: Annotated[
        bool, _switch("--github-summary", "Add the summary to $GITHUB_STEP_SUMMARY.")
    ] = False,
    strict_inconclusive: Annotated[
        bool, _switch("--strict-inconclusive", "Exit 1 if any attempt gave no evidence.")
    ] = False,
    verbose: Annotated[
        bool, Option("--verbose", "-v", help="Show each read and command, and every figure.")
    ] = False,
    quiet: Annotated[bool, _switch("--quiet", "Show no attempt as it ends.")] = False,
) -> None:
    """Give an agent a task in a sandbox, and check whether it succeeds."""
    from fingerpost.cases.task_config import load_task_config
    from fingerpost.cases.task_files import example_file, load_task, load_tasks
    from fingerpost.jobs.tasks import providers
    from fingerpost.jobs.tasks.docs import DocsOptions
    from fingerpost.jobs.tasks.workflow import run

    with shared.quickstarted_codes():
        shown, config = VerboseOutputFlags(format, output, verbose), load_task_config()
        defaults = config.run
        loaded = [load_task(example_file(example))] if example else []
        loaded += load_tasks(tasks or (), config) if tasks or not example else []
        out, junit = out or defaults.out, junit or defaults.junit
        _check_writable(out, junit)
        if name := providers.model_name(agent, model):
            providers.adopt_quickstarted_keys()
        elif model:
            say("Warning: --model is ignored by the replay agent. Add --agent model to use it.")
        if refresh_prices:
            say("Prices are never fetched. For new ones, upgrade genai-prices or pass --prices.")
        cache = cache_dir or defaults.cache_dir
        docs = DocsOptions(
            site=site,
            base_url=base_url,
            rate_limit=rate_limit,
            ignore_robots=ignore_robots,
            reuse=cache is not None,
            refresh=refresh,
            offline=offline,
        )
        with progress_on_stderr() as progress, _ending_on_sigterm():
            results = run(
                loaded,
                model=name,
                max_spend=max_spend or None,
                prices=prices or defaults.prices,
                reply_tokens=reply_tokens,
                repeat=repeat,
                affordances=affordances,
                probe_affordances=probe_affordances,
                window=flags.parse_window(window),
                workers=workers or defaults.workers or 1,
                backend=backend or defaults.backend or "auto",
                image=image or defaults.image or "",
                mounts=mount or (),
                allow_unenforced=allow_unenforced,
                sandbox_memory=sandbox_memory,
                sandbox_processes=sandbox_processes,
                sandbox_disk=sandbox_disk,
                keep_sandbox=keep_sandbox,
                docs=docs,
                store=cache / store.name if cache and store == DEFAULT_STORE else store,
                resume=resume,
                progress=progress,
                listener=_narrator(progress, verbose=verbose, quiet=quiet),
            )
        _write(results, out, junit, github_summary)
        shown.show(results)
    raise typer.Exit(results.exit_code(strict_inconclusive=strict_inconclusive))


@contextmanager
def _ending_on_sigterm() -> Iterator[None]:
    """A CI job that is cancelled or out of time still gets its results, and leaves no workspace."""
    from fingerpost.jobs.tasks.workflow import Terminated

    def terminate(*_: object) -> None:
        raise Terminated

    before = signal.signal(signal.SIGTERM, terminate)
    try:
        yield
    except Terminated:
        raise typer.Exit(130) from None
    finally:
        signal.signal(signal.SIGTERM, before)


def _narrator(progress: Progress, *, verbose: bool, quiet: bool) -> "Listener":
    from fingerpost.report.trace import tell

    turn = threading.Lock()

    def listener(key: "TrialKey", event: "Event") -> None:
        if not quiet and (verbose or event["type"] == "run_end") and (said := tell(event)):
            with turn:
                progress.say(f"{key.case} #{key.repeat + 1}: {said}")

    return listener


def _check_writable(out: Path | None, junit: Path | None) -> None:
    """Before the work, so that a slip in a path costs none."""
    if junit and junit.is_dir():
        raise InputError(f"--junit {junit} is a folder. Name a file.")
    for folder in filter(None, (out, junit.parent if junit else None)):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()


def _write(results: "RunResults", out: Path | None, junit: Path | None, summary: bool) -> None:
    from fingerpost.formats.text import write_text
    from fingerpost.jobs.tasks.files import run_junit, write_run
    from fingerpost.jobs.tasks.view import run_blocks

    if out:
        write_run(results, out)
        say(f"Wrote {out / 'results.json'}, with each attempt's trace beside it.")
    if junit:
        spare_inputs(junit)
        write_text(junit, run_junit(results))
    if summary and not add_to_job_summary(run_blocks(results, verbose=True)):
        say("Warning: $GITHUB_STEP_SUMMARY is not set, so no summary was written.")


def register(app: typer.Typer) -> None:
    app.command("run", epilog=_EXAMPLES)(run)
