"""Entries for different pages read the same.

With one title and the same notes, under one heading, only the address sets them apart. An agent
has to go by that, or open them all.

Fix: put what differs in the title or the description.
"""

from collections.abc import Iterator

from fingerpost.core.findings import Severity
from fingerpost.formats.llms_txt import Entry, LlmsTxt
from fingerpost.lint.entries import is_listing, is_untitled, siblings
from fingerpost.lint.rule import Fault
from fingerpost.lint.subject import entry_rule
from fingerpost.lint.words import quote


@entry_rule("ambiguous-entries", Severity.NOTE)
def check(index: LlmsTxt) -> Iterator[Fault]:
    for group in siblings(index):
        first: dict[tuple[str, int], Entry] = {}
        parents: dict[int, int] = {}
        for entry in group:
            parents[entry.depth] = entry.line
            if not entry.link or is_untitled(entry.link) or not is_listing(entry):
                continue
            reading = (
                entry.text.casefold(),
                parents.get(entry.depth - 1, 0) if entry.depth > 1 else 0,
            )
            earlier = first.setdefault(reading, entry)
            if earlier.link and earlier.link.url != entry.link.url:
                yield Fault(
                    f"{quote(entry.title)} reads the same as line {earlier.line}, another page",
                    entry.line,
                    entry.link.url,
                    cause="entries read the same as an earlier one for another page",
                )
