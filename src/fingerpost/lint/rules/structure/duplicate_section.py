"""Two sections have the same name.

Readers that keep sections by name, as the reference parser does, keep only the last of them. A
model reads both.

Fix: merge the sections, or rename one.
"""

from collections.abc import Iterator

from fingerpost.core.findings import Severity
from fingerpost.formats.llms_txt import LlmsTxt
from fingerpost.lint.rule import Fault
from fingerpost.lint.subject import entry_rule
from fingerpost.lint.words import quote


@entry_rule("duplicate-section", Severity.NOTE)
def check(index: LlmsTxt) -> Iterator[Fault]:
    first: dict[str, int] = {}
    for heading in index.headings:
        if heading.level == 1:
            first.clear()  # `extra-title` reports that
        elif heading.level == 2 and first.setdefault(heading.text, heading.line) != heading.line:
            yield Fault(
                f"A section {quote(heading.text)} already opens on line {first[heading.text]}",
                heading.line,
                cause="sections repeat the name of an earlier one",
            )
