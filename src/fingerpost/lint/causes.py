"""One cause is one finding, however many rules see it.

Two findings are of one cause where the rules name the same slip, or where one blames mostly what
the other does: the same entries, the text of the same pages or bundle, or the same addresses.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from fingerpost.core import urls
from fingerpost.core.findings import Finding, Severity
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
    "bundle": "code-damaged unclosed-fence headings-dropped links-dropped copy-controls",
    "address": "base-path dead-link soft-404 redirect-home child-index twin-orphan redirect "
    "needs-javascript discovery-link copy-link page-not-listed",
}
_ORDER = {kind: rules.split() for kind, rules in _RULES.items()}


class Blame(NamedTuple):
    kind: str
    name: str


class Suspect(NamedTuple):
    """A finding, with what may show that another has the same cause."""

    finding: Finding
    slip: str
    #: What each of its faults blames.
    blames: Sequence[Sequence[Blame]]


def blames_of(rule: str, fault: Fault, subject: Subject) -> Iterator[Blame]:
    if fault.line and rule in _ORDER["entry"]:
        yield Blame("entry", f"{(fault.index or subject.index).url} {fault.line}")
    if fault.url and rule in _ORDER["page"] and isinstance(subject, SiteSubject):
        if page := subject.site.pages.find(fault.url):
            yield Blame("page", page.url)
        elif fault.url == subject.site.bundle.url and rule in _ORDER["bundle"]:
            yield Blame("bundle", fault.url)
    if (address := fault.leads_to or fault.url) and rule in _ORDER["address"]:
        yield Blame("address", urls.page_key(address))


def by_cause(suspects: Sequence[Suspect]) -> list[Finding]:
    """The warnings and errors of each cause as one. Nobody acts on notes, so they stay apart."""
    notes = [one.finding for one in suspects if one.finding.severity is Severity.NOTE]
    grave = [one for one in suspects if one.finding.severity is not Severity.NOTE]
    explained = dict(_explanations(grave))
    groups: dict[str | int, list[tuple[Finding, bool]]] = defaultdict(list)
    for number, one in enumerate(grave):
        first, seen = number, {number}
        while first in explained and explained[first] not in seen:
            seen.add(first := explained[first])
        groups[grave[first].slip or first].append((one.finding, first != number))
    return notes + [_joined(group) for group in groups.values()]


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


def _joined(group: list[tuple[Finding, bool]]) -> Finding:
    """The gravest leads, a cause ahead of what it explains, and names the others."""
    group.sort(key=lambda one: (one[0].severity.rank, one[1], -len(one[0].lines or one[0].urls)))
    (first, is_explained), *others = group
    if not others:
        return first
    also = [
        f"{'Also there' if is_explained or follows else 'Same fix'}: {placed(other)} [{other.rule}]"
        for other, follows in others
    ]
    return first.model_copy(
        update={
            "evidence": "\n".join(filter(None, [first.evidence, *also])),
            "lines": tuple(sorted({line for one, _ in group for line in one.lines})),
            "urls": tuple(dict.fromkeys(url for one, _ in group for url in one.urls)),
        }
    )


def placed(finding: Finding) -> str:
    return f"line {finding.line}: {finding.message}" if finding.line else finding.message
