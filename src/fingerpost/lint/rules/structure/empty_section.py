"""A section has nothing in it.

A generator leaves a bare heading when the pages that belonged there have moved, or its pattern
matches none of them. Pages that it has lost are for [page-not-listed](#page-not-listed) to report.

Fix: remove the heading, or restore its entries.
"""

from collections.abc import Iterator
from itertools import zip_longest

from fingerpost.core.findings import Severity
from fingerpost.formats.llms_txt import LlmsTxt
from fingerpost.lint.rule import Fault
from fingerpost.lint.subject import entry_rule
from fingerpost.lint.words import quote


@entry_rule("empty-section", Severity.NOTE)
def check(index: LlmsTxt) -> Iterator[Fault]:
    if not index.links:  # `placeholder` speaks for the whole file
        return
    for passage, after in zip_longest(index.passages, index.passages[1:]):
        closed = after is None or 0 < after.level <= 2
        if passage.level == 2 and not passage.anchors and closed:
            message = f"The section {quote(passage.text)} is empty"
            yield Fault(message, passage.line, cause="sections are empty")
