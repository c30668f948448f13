"""The file instructs agents, or holds the manual itself, and is no list of pages.

Shopify's default llms.txt is of the first kind: a copy of the store's agents.md. The second is what
llms-full.txt is for. Neither is judged as an index, so the rules on layout and descriptions pass
over it. Its links are still checked.

Fix: nothing, if that is what you meant. To offer an index on Shopify, add a
`llms.txt.liquid` template to the theme.
"""

from collections.abc import Iterator

from fingerpost.core.findings import Severity
from fingerpost.core.read_limits import FIRST_CUT
from fingerpost.lint.rule import Fault, Needs, rule
from fingerpost.lint.subject import Subject


@rule("not-an-index", Severity.NOTE, Needs.INDEX)
def check(subject: Subject) -> Iterator[Fault]:
    if subject.is_briefing:
        message = "The file gives instructions to agents, and is not an index of pages"
        yield Fault(message, subject.index.passages[0].line, key="file")
    elif subject.is_manual:
        size = len(subject.index.text)
        cut = f", and some fetch tools read only the first {FIRST_CUT:,}" * (size > FIRST_CUT)
        yield Fault(
            f"The file is a manual, not an index: it has {size:,} characters{cut}",
            subject.index.passages[0].line,
            fix="Publish this text as llms-full.txt, and list the pages in llms.txt. "
            "`fingerpost generate SITE` writes a first draft.",
            key="manual",
        )
