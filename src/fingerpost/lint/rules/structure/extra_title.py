"""The file has more than one H1.

The proposal has one H1, then H2 sections. A model reads a second H1 as the section that it is.

Fix: make it an H2.
"""

from collections.abc import Iterator

from fingerpost.core.findings import Severity
from fingerpost.lint.rule import Fault, Needs, rule
from fingerpost.lint.subject import Subject
from fingerpost.lint.words import quote


@rule("extra-title", Severity.NOTE, Needs.INDEX)
def check(subject: Subject) -> Iterator[Fault]:
    index = subject.index
    titles = [heading for heading in index.headings if heading.level == 1][1:]
    for heading in titles:
        message = f"{quote(heading.text)} is another H1"
        yield Fault(message, heading.line, cause="more H1s follow the title")
