"""A description gives a name or a count that its page no longer bears out.

Names are what stands in backticks, identifiers such as `list_users` or `--dry-run`, and words
capitalised in mid-sentence; each must be somewhere on the page. One that is not is a note, since a
description has words of its own. A count such as "12 providers" is a warning when the page gives
one other number, of a like size, for the same thing. Where the page gives none, and has no list of
that length, it is a note. The summary's counts are held against the home page.

Fix: bring the description up to date. Better, leave out what will go stale.
"""

from collections import defaultdict
from collections.abc import Iterator

from fingerpost.core.findings import Severity
from fingerpost.core.wording import some
from fingerpost.formats.passages import fold
from fingerpost.lint.claims import Witness
from fingerpost.lint.rule import Fault, rule
from fingerpost.lint.site_subject import SiteSubject
from fingerpost.lint.targets import LinkTarget
from fingerpost.lint.words import quote
from fingerpost.site.origin import text_of

_LONGEST = 2000


@rule("stale-description", Severity.WARNING)
def check(subject: SiteSubject) -> Iterator[Fault]:
    about_site = fold(f"{subject.index.title} {subject.index.summary}")
    lines = {index.url: index.text.split("\n") for index in subject.indexes}
    twins = {twin.url for twin in subject.twins if not twin.is_empty}
    by_url: dict[str, list[LinkTarget]] = defaultdict(list)
    for target in subject.listings:
        by_url[target.visit.url].append(target)
    for url, targets in by_url.items():
        page = subject.page_of(targets[0])
        if page is None and url not in twins:
            continue
        witness = Witness(page, "" if page else text_of(targets[0].visit.final))
        own_words = page.html.meta.get("description") if page else None
        for target in targets:
            if target.link.description not in ("", own_words):
                source = lines[target.index.url][target.link.line - 1][: 2 * _LONGEST]
                yield from _entry(target, source.partition("](")[2], witness, about_site)
    yield from _summary(subject)


def _entry(target: LinkTarget, source: str, witness: Witness, about_site: str) -> Iterator[Fault]:
    notes = target.link.description[:_LONGEST]
    if gone := [n for n in witness.unknown_names(notes, source) if fold(n) not in about_site]:
        yield target.place.fault(
            f"The description names {some(list(map(quote, gone)))}, but its page does not",
            severity=Severity.NOTE,
            cause="descriptions name something that their page does not",
            key=" ".join(gone),
        )
    for claim, truth in witness.unknown_numbers(notes):
        instead = f"says {quote(truth)}" if truth else "gives no such number"
        yield target.place.fault(
            f"The description says {quote(claim)}, but its page {instead}",
            severity=None if truth else Severity.NOTE,
            cause="descriptions give a number that their page does not",
            key=claim,
        )


def _summary(subject: SiteSubject) -> Iterator[Fault]:
    index, home = subject.index, subject.site.pages.find(subject.site.home_url)
    if index.summary and home:
        line = next(passage.line for passage in index.passages if passage.quoted)
        for claim, truth in Witness(home).unknown_numbers(index.summary[:_LONGEST]):
            if truth:
                said = f"The summary says {quote(claim)}, but the home page says {quote(truth)}"
                yield Fault(said, line, home.url, key=claim)
