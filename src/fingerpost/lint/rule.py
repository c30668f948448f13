"""What a rule is, and what it yields."""

import inspect
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum
from typing import Any

from fingerpost.core.findings import Severity
from fingerpost.formats.llms_txt import LlmsTxt


@dataclass(frozen=True, slots=True)
class Fault:
    """One fault in one place. The engine makes findings of these."""

    message: str
    line: int | None = None
    url: str | None = None
    evidence: str = ""
    #: Where this one calls for something other than the rule's own fix or severity.
    fix: str = ""
    severity: Severity | None = None
    #: Faults that share a cause fold into one finding: their number, then these words.
    cause: str = ""
    #: Tells apart two faults of one rule in one place. It must not hold a line number.
    key: str = ""
    #: The index that `line` counts in, where that may be a child of llms.txt.
    index: LlmsTxt | None = None
    #: Where those of its cause fold sooner than the rule's others.
    fold_at: int | None = None
    #: Too small to be a warning by itself. It is one where its cause recurs: see `extent`.
    is_slight: bool = False
    #: The slip behind it, where other rules see that too. Findings that share one are joined.
    slip: str = ""
    #: So much is lost that it matters even on a page that is no part of the documentation.
    matters_anywhere: bool = False
    #: Where `url` is a file that has a link at fault, the address of that link.
    leads_to: str | None = None
    #: It is shown not to come of how the copies are made, as a value that was changed does not.
    stands_apart: bool = False


@dataclass(frozen=True, slots=True)
class FaultPlace:
    """A URL, and the entry that leads to it if one does."""

    url: str
    line: int | None = None
    index: LlmsTxt | None = None

    def fault(
        self,
        message: str,
        *,
        evidence: str = "",
        fix: str = "",
        severity: Severity | None = None,
        cause: str = "",
        key: str = "",
        is_slight: bool = False,
        slip: str = "",
        stands_apart: bool = False,
    ) -> Fault:
        line, url, index = self.line, self.url, self.index
        return Fault(
            message, line, url, evidence, fix, severity, cause, key, index, None, is_slight, slip,
            stands_apart=stands_apart,
        )  # fmt: skip


#: Takes the `Subject` that the rule needs.
Check = Callable[[Any], Iterable[Fault]]


class Needs(Enum):
    INDEX = "the file alone"
    SITE = "the site"
    #: The workflow does the work, as it takes a second site or a measurement.
    WORKFLOW = "a flag"


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    group: str
    severity: Severity
    needs: Needs
    check: Check
    summary: str
    #: Markdown.
    why: str
    fix: str
    #: The default of the rule's `limit` setting, where it has one.
    limit: int | None
    fold_at: int
    #: A fault's `key` says which it is, whichever of the copies that share it is blamed.
    by_key_alone: bool = False


#: This many faults with one cause are one finding.
FOLD_AT = 2
#: The same, for faults that are mostly fixed one by one, and so are best shown on their own lines.
FOLD_LATE = 3


def rule(
    id: str,
    severity: Severity,
    needs: Needs = Needs.SITE,
    *,
    limit: int | None = None,
    fold_at: int = FOLD_AT,
    by_key_alone: bool = False,
) -> Callable[[Check], Rule]:
    """Make a rule of a module's `check`. Its docstring is a summary, reasons, then `Fix: …`."""

    def make(check: Check) -> Rule:
        docstring = inspect.cleandoc(sys.modules[check.__module__].__doc__ or "")
        text, _, fix = docstring.partition("\n\nFix: ")
        summary, _, why = text.partition("\n\n")
        fix = " ".join(fix.split())
        fix = fix[:1].upper() + fix[1:]
        group = check.__module__.split(".")[-2]
        return Rule(
            id, group, severity, needs, check, summary, why, fix, limit, fold_at, by_key_alone
        )

    return make
