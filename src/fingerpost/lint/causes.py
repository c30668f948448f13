"""One cause is one finding, however many rules see it.

An owner thinks by the place to edit. So findings are joined where the rules name the same slip,
where they blame the same entries, pages or addresses, where both are damage done in making the
copies, and where one follows from an index of another edition.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from fingerpost.core import urls
from fingerpost.core.findings import Finding, Severity
from fingerpost.lint import slips
from fingerpost.lint.rule import Fault
from fingerpost.lint.site_subject import SiteSubject
from fingerpost.lint.subject import Subject

#: The rules that can blame each kind of thing. What an earlier one finds explains a later one.
_RULES = {
    "entry": "soft-404 redirect-home noindex-listed twin-orphan twin-empty malformed-entry "
    "entry-layout bare-url duplicate-link unrendered-template garbled-text entry-untitled "
    "stale-title description-cut description-missing description-repeated stale-description",
    "page": "twin-empty twin-raw-source code-damaged unclosed-fence stale-title twin-drift "
    "stale-bundle negotiated-drift tab-labels headings-dropped links-dropped copy-controls",
    "source": "twin-raw-source copy-link",
    "bundle": "code-damaged unclosed-fence headings-dropped links-dropped copy-controls",
    "address": "base-path dead-link soft-404 redirect-home child-index twin-orphan redirect "
    "needs-javascript discovery-link copy-link page-not-listed",
}
_ORDER = {kind: rules.split() for kind, rules in _RULES.items()}
#: What the making of the copies can do to them: to what they say, and only to its form.
_TO_TEXT = ("twin-empty", "twin-raw-source", "twin-drift", "code-damaged", "stale-bundle")
_TO_FORM = ("unclosed-fence", "headings-dropped", "links-dropped", "tab-labels", "copy-controls")
#: What follows where the index or the bundle is of another build, version or language.
_OF_ANOTHER_EDITION = (
    "page-not-listed",
    "stale-bundle",
    "stale-description",
    "stale-title",
    "twin-orphan",
    "wrong-version",
)
#: How the lines start that name the other parts of a joined finding.
SAME_FIX, ALSO = "Same fix: ", "Also there: "


class Blame(NamedTuple):
    kind: str
    name: str


class Suspect(NamedTuple):
    """A finding, with what may show that another has the same cause."""

    finding: Finding
    slip: str
    #: What each of its faults blames.
    blames: Sequence[Sequence[Blame]]
    #: Most of its faults are shown to have a cause of their own.
    stands_apart: bool = False

    @property
    def is_damage(self) -> bool:
        return self.finding.rule in (*_TO_TEXT, *_TO_FORM) and not self.stands_apart


def blames_of(rule: str, fault: Fault, subject: Subject) -> Iterator[Blame]:
    site = subject.site if isinstance(subject, SiteSubject) else None
    if fault.line and rule in _ORDER["entry"]:
        yield Blame("entry", f"{(fault.index or subject.index).url} {fault.line}")
    if fault.url and rule in _ORDER["page"] and site:
        if page := site.pages.find(fault.url):
            yield Blame("page", page.url)
        elif fault.url == site.bundle.url and rule in _ORDER["bundle"]:
            yield Blame("bundle", fault.url)
    if fault.url and rule in _ORDER["source"] and not fault.stands_apart:
        yield Blame("source", fault.url)
    if (address := fault.leads_to or fault.url) and rule in _ORDER["address"]:
        yield Blame("address", urls.page_key(address))


def by_cause(suspects: Sequence[Suspect]) -> list[Finding]:
    """The warnings and errors of each cause as one. Nobody acts on notes, so they stay apart."""
    notes = [one.finding for one in suspects if one.finding.severity is Severity.NOTE]
    grave = [one for one in suspects if one.finding.severity is not Severity.NOTE]
    explained = dict(chain(_explanations(grave), _consequences(grave)))
    joined_to = list(range(len(grave)))

    def first_of(number: int) -> int:
        while joined_to[number] != number:
            number = joined_to[number]
        return number

    for one, other in chain(explained.items(), _alike(grave), _overlapping(grave, explained)):
        joined_to[first_of(one)] = first_of(other)
    groups: dict[int, list[tuple[Suspect, bool]]] = defaultdict(list)
    for number, suspect in enumerate(grave):
        groups[first_of(number)].append((suspect, number in explained))
    return notes + [_joined(group) for group in groups.values()]


def _alike(suspects: Sequence[Suspect]) -> Iterator[tuple[int, int]]:
    """By position, those that have one slip, and those that are damage to the copies."""
    first: dict[str, int] = {}
    for number, one in enumerate(suspects):
        if one.slip:
            yield number, first.setdefault(one.slip, number)
    yield from pairwise(number for number, one in enumerate(suspects) if one.is_damage)


def _overlapping(
    suspects: Sequence[Suspect], explained: Container[int]
) -> Iterator[tuple[int, int]]:
    """Each warning, and a larger or graver finding of another rule that shares a page with it."""
    largest: dict[Blame, int] = {}
    ranks = {n: (one.finding.severity.rank, -len(one.blames)) for n, one in enumerate(suspects)}
    for number in sorted(ranks, key=ranks.__getitem__):
        one = suspects[number]
        blames = () if one.stands_apart or number in explained else chain.from_iterable(one.blames)
        shared = Counter(
            largest.setdefault(blame, number) for blame in blames if blame.kind != "entry"
        )
        others = [
            n for n, _ in shared.most_common() if suspects[n].finding.rule != one.finding.rule
        ]
        if others and one.finding.severity is Severity.WARNING:
            yield number, others[0]


def _consequences(suspects: Sequence[Suspect]) -> Iterator[tuple[int, int]]:
    causes = [n for n, one in enumerate(suspects) if one.slip == slips.OTHER_EDITION]
    # The index's edition explains the bundle's.
    cause = min(causes, key=lambda n: suspects[n].finding.rule != "wrong-version", default=None)
    for number, one in enumerate(suspects):
        if cause is not None and number != cause and one.finding.rule in _OF_ANOTHER_EDITION:
            yield number, cause


def _explanations(suspects: Sequence[Suspect]) -> Iterator[tuple[int, int]]:
    """By position, each finding that another explains, and that other."""

    def rank(number: int, blame: Blame) -> int:
        return _ORDER[blame.kind].index(suspects[number].finding.rule)

    earliest: dict[Blame, int] = {}
    for number, one in enumerate(suspects):
        for blame in chain.from_iterable(one.blames):
            if rank(number, blame) < rank(earliest.setdefault(blame, number), blame):
                earliest[blame] = number
    for number, one in enumerate(suspects):
        votes: Counter[int] = Counter()
        for blames in one.blames:
            votes.update(
                [earliest[b] for b in blames if rank(earliest[b], b) < rank(number, b)][:1]
            )
        if 2 * votes.total() > len(one.blames):
            yield number, votes.most_common(1)[0][0]


def _precedence(member: tuple[Suspect, bool]) -> tuple[int, bool, bool, int]:
    """The gravest leads, a cause ahead of what it explains, and then the larger."""
    one, is_explained = member
    return one.finding.severity.rank, is_explained, one.finding.rule in _TO_FORM, -len(one.blames)


def _joined(group: list[tuple[Suspect, bool]]) -> Finding:
    """One leads, and names the others, with their fixes where its own may not do for them."""
    (lead, _), *others = sorted(group, key=_precedence)
    first = lead.finding
    if not others:
        return first
    also: list[str] = []
    quoted: list[str] = []
    fixes = {first.fix: first.fix}
    for one, is_explained in others:
        other, is_same = one.finding, bool(one.slip) and one.slip == lead.slip
        is_same = is_same and "page-not-listed" not in (first.rule, other.rule)
        also.append(f"{SAME_FIX if is_same else ALSO}{placed(other)} [{other.rule}]")
        if other.evidence and one.is_damage:
            quoted.append(f"[{other.rule}] {other.evidence.splitlines()[0]}")
        if not is_same and (one.is_damage or not is_explained):
            fixes.setdefault(other.fix, f"For [{other.rule}]: {other.fix}")
    findings = [one.finding for one, _ in [(lead, False), *others]]
    return first.model_copy(
        update={
            "evidence": "\n".join(filter(None, [first.evidence, *also, *quoted])),
            "fix": " ".join(fixes.values()),
            "lines": tuple(sorted({line for one in findings for line in one.lines})),
            "urls": tuple(dict.fromkeys(url for one in findings for url in one.urls)),
        }
    )


def placed(finding: Finding) -> str:
    return f"line {finding.line}: {finding.message}" if finding.line else finding.message
