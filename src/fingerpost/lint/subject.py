"""What a rule is given to look at where there is only the file, and rules that need no more."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, wraps

from fingerpost.core.findings import Severity
from fingerpost.formats.llms_txt import LlmsTxt, is_manual
from fingerpost.lint.entries import instructs_agents, is_its_own_text
from fingerpost.lint.plain import plain_addresses_of
from fingerpost.lint.rule import FOLD_AT, Fault, Needs, Rule, rule
from fingerpost.lint.settings import CheckSettings


class Subject:
    #: False where the site has no llms.txt, and `index` is an empty stand-in.
    present = True

    def __init__(self, index: LlmsTxt, settings: CheckSettings) -> None:
        self.index = index
        self.settings = settings

    @property
    def indexes(self) -> tuple[LlmsTxt, ...]:
        """llms.txt, then its child indexes."""
        return (self.index,)

    @cached_property
    def is_briefing(self) -> bool:
        return instructs_agents(self.index)

    @cached_property
    def is_fenced(self) -> bool:
        """Whether the index, title and all, is inside a block of code."""
        code = (passage.text for passage in self.index.passages[:3] if passage.kind == "code")
        return self.index.title is None and any(re.match(r"\s*# ", text) for text in code)

    @cached_property
    def is_its_own_text(self) -> bool:
        return is_its_own_text(self.index)

    @cached_property
    def is_manual(self) -> bool:
        return is_manual(self.index)

    @cached_property
    def has_no_address(self) -> bool:
        index = self.index
        return not (index.links or "://" in index.text or plain_addresses_of(index))

    def limit(self, rule: Rule) -> int:
        return self.settings.of(rule.id, rule.group).limit or rule.limit or 0


def entry_rule(
    id: str, severity: Severity, *, fold_at: int = FOLD_AT
) -> Callable[[Callable[[LlmsTxt], Iterable[Fault]]], Rule]:
    """Make a rule that reads nothing but an index, and so applies to each child index too."""

    def make(check: Callable[[LlmsTxt], Iterable[Fault]]) -> Rule:
        @wraps(check)
        def each(subject: Subject) -> Iterator[Fault]:
            for index in subject.indexes:
                yield from (replace(fault, index=index) for fault in check(index))

        return rule(id, severity, Needs.INDEX, fold_at=fold_at)(each)

    return make
