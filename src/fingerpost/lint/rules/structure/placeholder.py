"""The file lists nothing.

With neither sections nor entries it is a placeholder, which costs an agent a request and leads
nowhere. With sections but not one link or plain address it is well formed, and a warning: that is
what a generator writes when its page filter matches nothing. A file that has pages of text in place
of links is a note, and so is a long summary whose items explain terms in bold or in code.

Fix: list the site's pages. `fingerpost generate SITE` writes a first draft.
"""

import re
from collections.abc import Iterator

from fingerpost.core.findings import Severity
from fingerpost.formats.llms_txt import LlmsTxt
from fingerpost.lint.rule import Fault, Needs, rule
from fingerpost.lint.subject import Subject

_EXPLAINS_A_TERM = re.compile(r"^ {0,12}(?:[-*+]|\d{1,3}\.) {1,4}(?:\*\*|`).{30}", re.M)
#: Characters.
_A_SUMMARY = 3000


@rule("placeholder", Severity.ERROR, Needs.INDEX)
def check(subject: Subject) -> Iterator[Fault]:
    index = subject.index
    if not subject.has_no_address or subject.is_briefing or subject.is_fenced:
        return
    line = index.passages[0].line if index.passages else 1
    if not index.passages:
        yield Fault("The file is empty", line, key="empty")
    elif (subject.is_its_own_text and not index.entries) or _is_a_summary(index):
        yield Fault("The file links to nothing", line, severity=Severity.NOTE, key="unlinked")
    elif not index.sections and not index.entries:
        yield Fault("The file has no sections and no entries", line, key="empty")
    elif not any(" · " in entry.text for entry in index.entries):
        line = index.sections[0].line if index.sections else line
        yield Fault("The file links to nothing", line, severity=Severity.WARNING, key="unlinked")


def _is_a_summary(index: LlmsTxt) -> bool:
    """Whether its items state facts, as opposed to naming pages whose links were lost."""
    explained = len(_EXPLAINS_A_TERM.findall(index.text))
    return len(index.text) >= _A_SUMMARY and 2 * explained > len(index.entries) > 0
