"""`improve` on one screen: the answer, what changed and what that gained, and the next command."""

from collections.abc import Iterator

from fingerpost.core import wording
from fingerpost.jobs.improve import words
from fingerpost.jobs.improve.gains import Gain, gains_of
from fingerpost.jobs.improve.result import Edit, Improvement
from fingerpost.report.blocks import Block, Bullets, Code, Heading, Paragraph, Table
from fingerpost.report.result_blocks import closing_blocks, use_blocks
from fingerpost.report.route_blocks import TONES, routes_blocks, verdict_paragraph
from fingerpost.report.terminal import fits_screen
from fingerpost.site.scope import NO_ADDRESS, same_site

_DETAILS = 20


def improve_blocks(result: Improvement, *, verbose: bool = False) -> list[Block]:
    told = [edit for edit in result.edits if edit.status == "kept" or edit.favoured]
    if verbose:
        return [*_screen(result, told, len(told)), *_in_full(result)]
    screens = (list(_screen(result, told, count)) for count in range(len(told), 0, -1))
    return next(filter(fits_screen, screens), None) or list(_screen(result, told, 1))


def _screen(result: Improvement, edits: list[Edit], count: int) -> Iterator[Block]:
    yield words.answer(result)
    if gains := gains_of(result):
        yield _readers(result, gains)
    has_twins = any(change.kind == "twin" for change in result.changes) or any(
        "twin" in edit.summary for edit in edits
    )
    weighed = " Pages are weighed by demand." * bool(result.weights)
    found = (
        f" Reach counts {wording.counted(result.pages_found, 'page')} that `measure` could not "
        "find behind a broken link."
    ) * bool(result.pages_found)
    yield Paragraph(wording.TOKENS + f" {wording.TWINS}" * has_twins + weighed + found, "quiet")
    if edits:
        yield Heading(_what_changed(result))
        more = [f"{wording.counted(len(edits) - count, 'more edit')}: add --verbose."]
        lines = [_line(result, edit) for edit in edits[:count]]
        yield Bullets([*lines, *more * (count < len(edits))])
    if said := words.choices(result):
        yield Paragraph(said)
    if result.in_place and result.changes and _has_inferred_address(result):
        yield Paragraph(
            f"With no --base-url, the site is taken to be at {result.site.base_url}", "quiet"
        )
    if result.no_bundle:
        yield Paragraph(result.no_bundle, "quiet")
    if picks := result.picks:
        label = f"PICKS: {picks.verdict.value.upper()}"
        yield Paragraph(picks.sentence, TONES[picks.verdict], label)
    yield from use_blocks(result.models)
    if untested := [edit.patch or "" for edit in result.edits if edit.status == "untested"]:
        said = f"Edits that could not be tested are left as patches: {wording.some(untested)}."
        yield Paragraph(said, "quiet")
    if result.cautions:
        yield Paragraph(" ".join(result.cautions), "mixed", "NOTE")
    for reason, command in words.next_commands(result, result.folder):
        yield Paragraph(reason, label="Next:")
        yield from [Code(command)] * bool(command)
    if hint := words.pointers_hint(result):
        yield Paragraph(hint, "quiet")


def _has_inferred_address(result: Improvement) -> bool:
    return result.site.base_url_inferred and not same_site(result.site.base_url, NO_ADDRESS)


def _what_changed(result: Improvement) -> str:
    if not result.changes:
        return "Edits"
    verb = "Would change" if result.dry_run else "Changed" if result.in_place else "Wrote"
    return f"{verb} {words.files_in_short(result)}. The edits, each with its main gain:"


def _readers(result: Improvement, gains: list[Gain]) -> Table:
    rows = [
        (
            gain.reader.who.removeprefix("agents that "),
            words.reach_change(gain),
            words.tokens_change(gain.change.token_ratio),
            words.against_browsing(gain),
        )
        for gain in gains
    ]
    columns = ("Agents that", "reach", "tokens", "against browsing")
    if not result.improved:
        return Table([columns[n] for n in (0, 1, 3)], [(r[0], r[1], r[3]) for r in rows], [1])
    # One comparison alone: beside a second, the first reads as a contradiction.
    base = "no llms.txt" if gains[0].change.against == "html" else "before"
    return Table((*columns[:2], f"tokens, compared with {base}"), [r[:3] for r in rows], [1, 2])


def _line(result: Improvement, edit: Edit) -> str:
    if edit.status != "kept":
        return f"Not done: {edit.summary[0].lower()}{edit.summary[1:]}. {words.choice(edit)}"
    gain = words.edit_gain(result, edit, with_cost=False)
    return f"{edit.summary}{f': {gain}' if gain else ''}."


def _in_full(result: Improvement) -> Iterator[Block]:
    yield Heading("Every edit: its tokens and reach, against the files just before it")
    if result.edits:
        readers = list(result.edits[0].by_reader)
        rows = [_row(edit, readers) for edit in result.edits]
        yield Table(["edit", *readers, "listed", "outcome"], rows, range(1, len(readers) + 2))
    else:
        yield Paragraph("There was none to try.")
    for edit in result.edits:
        if edit.status == "kept" and edit.details:
            more = len(edit.details) - _DETAILS
            yield Paragraph(f"{edit.summary}:")
            yield Bullets([*edit.details[:_DETAILS], *[f"and {more:,} more"] * (more > 0)])
    yield Heading(f"Route by route, for the {result.agent} reader (run {result.run})")
    shown = "candidate" if result.improved else "llms"
    yield from (verdict_paragraph(c) for c in result.comparisons if c.route == shown)
    routes = {n: row for n, row in result.routes.items() if result.improved or n != "candidate"}
    compared = [c for c in result.comparisons if c.route in routes]
    yield from routes_blocks(routes, compared, result.success)
    if result.maker and result.edits and not result.in_place:
        yield Heading("To make it last")
        yield Paragraph(words.maker_advice(result.maker))
    yield from closing_blocks(result)


def _row(edit: Edit, readers: list[str]) -> list[str]:
    cells = []
    for change in map(edit.by_reader.__getitem__, readers):
        cost = f"{wording.ratio(change.ratio)}×" if change.token_ratio else "–"
        cells.append(cost + f" {change.reached_change:+,}" * bool(change.reached_change))
    listed = f"{edit.listed_change:+,}" if edit.listed_change else "0"
    return [edit.summary, *cells, listed, f"{edit.status}: {edit.reason}. {words.choice(edit)}"]
