"""Write an llms.txt from a site's own pages, or check that a committed one is current."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Literal, Unpack

from fingerpost.core import urls, wording
from fingerpost.core.chat import Chat, require_model
from fingerpost.core.errors import CouldNotMeasure, InputError
from fingerpost.core.options import SiteKeywords, SiteOptions
from fingerpost.core.progress import Progress
from fingerpost.engine.caveats import address_cautions, pages_left_out
from fingerpost.engine.describing import survey_site
from fingerpost.engine.owners_twins import sound_twins
from fingerpost.formats.tokens import count_tokens
from fingerpost.generation.bundle import bundle_of
from fingerpost.generation.describing import describe_pages, expected_usage
from fingerpost.generation.editions import all_editions, asks_for_all, other_editions, usual_edition
from fingerpost.generation.folder import (
    Described,
    OutFolder,
    digest,
    is_savable,
    path_below,
    text_at,
)
from fingerpost.generation.index import MOST_BUDGET
from fingerpost.generation.markup import href
from fingerpost.generation.outputs import Order, all_files, one_file, root_url
from fingerpost.generation.patches import patch_between
from fingerpost.generation.selection import select_pages
from fingerpost.jobs.generate.keeping import Keeping
from fingerpost.jobs.generate.next_step import is_in_place, measure_command
from fingerpost.jobs.generate.result import Generated, GeneratedFile
from fingerpost.models.forecast import Calls, forecast
from fingerpost.models.model import Model
from fingerpost.models.spending import Spending
from fingerpost.site import crawl
from fingerpost.site.health import require_steady, site_first
from fingerpost.site.opening import open_site
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

_LEAST_BUDGET = 500


def generate(
    site: str | Path,
    *,
    out: str | Path | None = None,
    budget: int | None = None,
    full: bool = False,
    twins: bool = False,
    check: bool | str | Path = False,
    force: bool = False,
    replacing: str | Path | None = None,
    model: str | Chat | None = None,
    spending: Spending | None = None,
    progress: Progress | None = None,
    **site_options: Unpack[SiteKeywords],
) -> Generated:
    """Build a site's llms.txt: as one text or, in the folder `out`, with its child indexes.

    `check` writes nothing, and fills `stale`. It compares with `out`, with the file that it
    names, or else with what the site serves. `replacing` is a file that the caller will write the
    one text over: what its owner wrote there is kept, as it is for the indexes in `out`.
    """
    options, spending = SiteOptions(**site_options), spending or Spending()
    _require_sense(out, budget, full or twins, check, model)
    if model is None:
        require_model(dry_run=spending.dry_run)
    models = [] if model is None else spending.connect(model)
    folder = None if out is None else OutFolder(Path(out), "generate", force=force)
    file = check if isinstance(check, str | Path) else replacing
    with open_site(site, options, progress) as opened, site_first(opened):
        usual = usual_edition(opened)
        survey_site(usual)
        for each in (usual, *(edition.site for edition in other_editions(usual) if folder)):
            _require_whole(each)
        base, root, chosen = usual.base_url, root_url(usual), select_pages(usual)
        notes = list(_cautions(usual))
        read = _reader(usual, folder, file, served=check is True and not folder)
        keeping = Keeping(usual, read, folder, refuses=not check)
        described = _descriptions(usual, folder, models, spending, notes)
        order = Order(
            budget=budget,
            full=full,
            twins=twins,
            replace=True,
            theirs=sound_twins,
            descriptions=described | keeping.descriptions(root),
            ours={urls.normalise(base + name) or "" for name in folder.ours} if folder else (),
        )
        texts = all_files(opened, order) if folder else one_file(opened, order)
        if not texts:
            raise CouldNotMeasure(f"No page of {base} belongs in an index. Check --include.")
        texts = keeping.carry_into(texts)
        if check is True and not folder and read(root) != texts[root]:
            nested = all_files(opened, order)
            texts = keeping.carry_into(nested) if len(nested) > 1 else texts
        found = {url: read(url) for url in texts} if check else {}
        notes += keeping.notes(is_deployed=bool(check) or is_in_place(opened, out))
        notes += _edition_notes(opened, texts)
        notes += _bundle_notes(opened, texts) if full else ()
        command = "" if check else measure_command(opened, out or file)
        require_steady(opened)

    files = {path_below(base, url): text for url, text in texts.items()}
    old = {path_below(base, url): text for url, text in found.items() if text is not None}
    stale = [name for name in files if old.get(name) != files[name]] if check else []
    remade = {"index", *(["twin"] * twins), *(["bundle"] * full)}

    def is_remade(name: str) -> bool:
        return _kind(name) in remade and not (_kind(name) == "index" and keeping.has_prose(name))

    if folder and check:
        stale += folder.left_over(files, is_remade)
    elif folder:
        folder.write(files, is_remade)
    listing = [
        GeneratedFile(path=name, kind=_kind(name), tokens=count_tokens(text))
        for name, text in files.items()
    ]
    if not (folder or check) and listing[0].tokens > (budget or MOST_BUDGET):
        notes.append(
            f"As one file it is {listing[0].tokens:,} tokens, which every reader would pay. "
            "--out DIR divides it into child indexes."
        )
    return Generated(
        base_url=base,
        text=texts[root],
        files=tuple(listing),
        pages=len(chosen.pages),
        left_out={why: tuple(paths) for why, paths in chosen.left_out.items()},
        stale=tuple(stale),
        diff=patch_between(old, {n: files[n] for n in stale if n in old and _kind(n) == "index"}),
        models=tuple(each.use() for each in models),
        notes=tuple(notes),
        measure_with=command,
    )


def _cautions(site: Site) -> Iterator[str]:
    yield from address_cautions(site)
    if site.pages.sampled_from:
        yield f"Only {len(site.pages.drawn):,} of the pages were read. Raise --max-pages."
    yield from pages_left_out(site)


def _require_sense(
    out: object, budget: int | None, copies: bool, check: object, model: object
) -> None:
    if budget is not None and budget < _LEAST_BUDGET:
        raise InputError(f"--budget is in tokens, and must be {_LEAST_BUDGET} or more.")
    if copies and out is None:
        raise InputError("--full and --twins write files. Name their folder with --out.")
    if check and model is not None:
        raise InputError(
            "--check takes no model: it reuses the descriptions that are kept in the --out folder."
        )


def _require_whole(site: Site) -> None:
    """An index that dropped a page whenever the site was slow would be stale the next day."""
    if lost := site.pages.skipped.get(crawl.UNANSWERED):
        raise CouldNotMeasure(
            f"These pages gave no answer: {wording.some(list(map(site.scope.relative, lost)))}. "
            "Run again, more slowly with --rate, or leave them out with --exclude."
        )


def _descriptions(
    site: Site, folder: OutFolder | None, models: list[Model], spending: Spending, notes: list[str]
) -> dict[str, str]:
    """Those that are kept for pages that have not changed, and the model's for the rest."""
    kept, pages = folder.manifest.descriptions if folder else {}, select_pages(site).pages

    def is_current(page: Page) -> bool:
        return page.path in kept and kept[page.path].page == digest(page.html.text)

    def record(page: Page, text: str) -> None:
        site.progress.advance()
        if text:
            kept[page.path] = Described(page=digest(page.html.text), text=text)

    wanted = [page for page in pages if not is_current(page)]
    if models:
        require_steady(site)
        calls = Calls(models[0], list(map(expected_usage, wanted)))
        basis = "One call for each page that has no description yet."
        spending.confirm(forecast([calls], trials=len(wanted), basis=basis))
        site.progress.stage("Describing pages", len(wanted))
        try:
            describe_pages(models[0], wanted, spending.workers, record)
        finally:
            if folder and kept:
                folder.save_manifest()
        if wanted and not any(map(is_current, pages)):
            raise CouldNotMeasure(f"{models[0].name} described no page. Try another model.")
    if (models or kept) and (left := [page.path for page in pages if not is_current(page)]):
        notes.append(f"No model has described {wording.some(left)} as it now is. Run with --model.")
    return {page.url: kept[page.path].text for page in pages if is_current(page)}


def _reader(
    site: Site, folder: OutFolder | None, file: str | Path | None, *, served: bool
) -> Callable[[str], str | None]:
    """From a URL to the text that its new file would replace, if there is one."""

    def read(url: str) -> str | None:
        if folder:
            name = path_below(site.base_url, url)
            return text_at(folder.path / name) if is_savable(name) else None
        if served:
            visit = site.snapshot.visit(url)
            return text_of(visit.final) if visit.ok and not visit.final.is_html else None
        return text_at(Path(file)) if file and url == root_url(site) else None

    return read


def _edition_notes(site: Site, texts: Mapping[str, str]) -> Iterator[str]:
    linked = "".join(text for url, text in texts.items() if _kind(url) == "index")
    unlinked = [e.label for e in other_editions(site) if href(e.index_url) not in linked]
    if unlinked and len(texts) == 1 and not asks_for_all(site):
        yield f"Not listed: {wording.some(unlinked)}. --out DIR gives each an index of its own."


def _bundle_notes(site: Site, texts: Mapping[str, str]) -> Iterator[str]:
    usual = usual_edition(site)
    editions = {root_url(usual): usual} | {e.index_url: e.site for e in all_editions(site)}
    for url, edition in editions.items():
        is_written = url.removesuffix("llms.txt") + "llms-full.txt" in texts
        if url not in texts or not url.endswith("/llms.txt") or is_written:
            continue
        if why := bundle_of(edition, theirs=sound_twins(edition)).refusal:
            name = path_below(site.base_url, url).removesuffix("llms.txt") + "llms-full.txt"
            yield f"{name} was not written. {why}"


def _kind(path: str) -> Literal["index", "bundle", "twin"]:
    if path.endswith("llms-full.txt"):
        return "bundle"
    return "index" if path.endswith("llms.txt") else "twin"
