"""A check for people: on a terminal, or as Markdown for a comment or a job summary."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from fingerpost.core.findings import Finding, Severity
from fingerpost.core.wording import clip, counted, joined, some
from fingerpost.jobs.check import wording
from fingerpost.jobs.check.places import shown as from_here
from fingerpost.jobs.check.readers import TOKENS, plain_notices, readers_table
from fingerpost.jobs.check.result import CheckResult
from fingerpost.lint.causes import ALSO, SAME_FIX
from fingerpost.report.blocks import Block, Bullets, Code, Heading, Paragraph, Tone
from fingerpost.report.terminal import fits_screen

_TONES: dict[Severity, Tone] = {
    Severity.ERROR: "bad",
    Severity.WARNING: "mixed",
    Severity.NOTE: "plain",
}
#: How much of a message, a line of evidence, a fix and a notice the short screen has room for.
_MESSAGE, _EVIDENCE, _FIX, _NOTICE = 230, 150, 400, 155
_BRIEF, _WHOLE_EVIDENCE = 145, 230
_MOST_JOINED = 3
_MOST_IN_MARKDOWN, _MOST_RULES = 25, 10


def terminal_blocks(result: CheckResult, *, verbose: bool = False) -> list[Block]:
    if verbose:
        blocks = [block for finding in result.findings for block in _whole(result, finding)]
        also = [Paragraph(wording.scope(result), "quiet", "Also:"), *map(_quiet, result.notices)]
        return [*_verdict(result), *blocks, *_redirects(result), *readers_table(result), *also]
    # Errors come first, and among them one finding of each rule ahead of a second of any.
    findings = _each_rule_first(result.listed())
    whole, named = 0, 0

    def fits(whole: int, named: int) -> bool:
        return whole <= named <= len(findings) and fits_screen(
            _screen(result, findings, whole, named)
        )

    # The first is shown with its fix. Naming the others comes ahead of showing theirs.
    if fits(1, 1):
        whole = named = 1
    while fits(whole, named + 1):
        named += 1
    while fits(whole + 1, named):
        whole += 1
    return _screen(result, findings, whole, named)


def markdown_blocks(result: CheckResult, *, verbose: bool = False) -> list[Block]:
    findings = result.listed(verbose=verbose)
    shown = findings if verbose else findings[:_MOST_IN_MARKDOWN]
    blocks: list[Block] = [Heading(f"fingerpost check: {result.index.url}"), *_verdict(result)]
    for finding in shown:
        label = f"{finding.severity} {finding.rule}"
        at = f" At {wording.place(result, finding)}." if finding.line or finding.file else ""
        blocks.append(Paragraph(f"{wording.short(result, finding.message)}.{at}", label=label))
        blocks += [Code(wording.short(result, finding.evidence))] if finding.evidence else []
        blocks.append(Paragraph(finding.fix, label="Fix:"))
    small = [_rest(result, findings[len(shown) :], notes=not verbose), wording.not_listed(result)]
    small += [*_terms(result, shown), *plain_notices(result)]
    blocks += [*_redirects(result), *readers_table(result)]
    return [*blocks, _quiet(" ".join(filter(None, small)))]


def _screen(
    result: CheckResult, findings: Sequence[Finding], whole: int, named: int
) -> list[Block]:
    """The first `whole` findings have their evidence and fix, and up to `named` a line or two."""
    blocks = list(_verdict(result))
    advised: set[str] = set()
    most, width = (5, _WHOLE_EVIDENCE) if len(findings) <= 2 else (2, _EVIDENCE)
    for finding in findings[:whole]:
        headline, at = _opening(result, finding, _MESSAGE)
        lines = wording.short(result, finding.evidence).splitlines()
        joined = [line for line in lines[most:] if line.startswith((SAME_FIX, ALSO))]
        evidence = lines[:most] + joined[:_MOST_JOINED]
        small = [*at, *(f"| {clip(line, width)}" for line in evidence)]
        if finding.fix not in advised:
            small.append(f"Fix: {clip(wording.short(result, finding.fix), _FIX)}")
            advised.add(finding.fix)
        blocks += [headline, *map(_quiet, small)]
    if brief := [_brief(result, finding) for finding in findings[whole:named]]:
        blocks.append(Bullets(brief))
    blocks += readers_table(result)
    notices = [clip(notice, _NOTICE) for notice in plain_notices(result)]
    if len(notices) > 3:
        notices[2:] = [f"{len(notices) - 2} more remarks on what was checked: see --verbose."]
    also = [*_terms(result, findings[:named]), wording.not_listed(result), *notices]
    closing = [_quiet(" ".join(filter(None, also)))] if any(also) else []
    return [*blocks, _next(result, findings[named:], has_brief=bool(brief)), *closing]


def _brief(result: CheckResult, finding: Finding) -> str:
    said = f"{_label(finding)} {wording.short(result, finding.message)}"
    # Half a clause, such as "pay 47%", says less than none.
    return clip(said.partition("; ")[0] if len(said) > _BRIEF else said, _BRIEF)


def _next(result: CheckResult, rest: Sequence[Finding], *, has_brief: bool) -> Block:
    site = shlex.quote(result.site if "://" in result.site else from_here(Path(result.site)))
    if not result.index.present and result.reachable:
        step = f"To write one, run `fingerpost generate {site}`."
    elif result.listed():
        step = "Make the fixes, and check again."
    elif result.base_url and not (result.change or result.readers):
        step = f"To see whether it helps agents, run `fingerpost measure {site}`."
    else:
        step = "Nothing to do."
    more = _rest(result, rest, notes=True, fixes=has_brief)
    return Paragraph(f"{step} {more}".strip(), label="Next:")


def _whole(result: CheckResult, finding: Finding) -> Iterator[Block]:
    headline, at = _opening(result, finding)
    yield headline
    lines = wording.short(result, finding.evidence).splitlines()
    lines += finding.urls if len(finding.urls) > 1 else ()
    yield from map(_quiet, (*at, *(f"| {line}" for line in lines), f"Fix: {finding.fix}"))


def _opening(result: CheckResult, finding: Finding, most: int = 0) -> tuple[Block, list[str]]:
    message = wording.short(result, finding.message)
    at = [f"at {wording.place(result, finding)}"] if finding.line or finding.file else []
    text = clip(message, most) if most else message
    return Paragraph(text, _TONES[finding.severity], _label(finding)), at


def _label(finding: Finding) -> str:
    return f"{finding.severity} [{finding.rule}]"


def _each_rule_first(findings: Sequence[Finding]) -> list[Finding]:
    seen: Counter[str] = Counter()
    turns = []
    for position, finding in enumerate(findings):
        seen[finding.rule] += 1
        turns.append((finding.severity.rank, seen[finding.rule] > 1, position))
    return [findings[position] for *_, position in sorted(turns)]


def _verdict(result: CheckResult) -> Iterator[Block]:
    label = f"{wording.outcome(result)}:"
    yield Paragraph(wording.answer(result), "good" if result.passed else "bad", label)


def _rest(result: CheckResult, rest: Sequence[Finding], *, notes: bool, fixes: bool = False) -> str:
    hidden = len(result.findings) - len(result.listed()) if notes else 0
    rules = some(list(dict.fromkeys(finding.rule for finding in rest)), _MOST_RULES)
    said = ["every fix"] * fixes + ([f"{len(rest):,} more ({rules})"] if rest else [])
    said += [f"{counted(hidden, 'note')} of advice"] if hidden else []
    return f"Add --verbose to see {joined(said)}." if said else ""


def _terms(result: CheckResult, shown: Sequence[Finding]) -> list[str]:
    has_twin = any("twin" in f"{f.rule} {f.message} {f.evidence} {f.fix}" for f in shown)
    return [wording.TWIN] * has_twin + [TOKENS] * bool(result.readers)


def _redirects(result: CheckResult) -> list[Block]:
    lines = wording.redirect_lines(result)
    return [Heading("Redirects to add, as _redirects has them"), Code(lines)] if lines else []


def _quiet(text: str) -> Block:
    return Paragraph(text, "quiet")
