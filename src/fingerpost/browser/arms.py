"""An arm: where a reader starts, and what of the site is withheld or substituted."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from fingerpost.core import urls
from fingerpost.core.responses import Kind, Response

#: What a site adds for agents, and so what its plain HTML is measured without.
AGENT_KINDS = frozenset({Kind.INDEX, Kind.BUNDLE, Kind.TWIN})


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Arm:
    name: str
    entry: str
    #: How the name is shown, where that differs.
    label: str = ""
    #: Requests that a reader makes, and is charged for, before it finds the entry.
    discovery: tuple[str, ...] = ()
    withheld: frozenset[Kind] = frozenset()
    withheld_urls: frozenset[str] = frozenset()
    #: As `--exclude` takes them.
    withheld_patterns: tuple[str, ...] = ()
    #: Served in place of the site's own, by URL.
    substitutes: Mapping[str, Response] = field(default_factory=dict)
    #: The kinds of resource whose links may be followed. None is all, and guesses too.
    follows: frozenset[Kind] | None = None
    #: Addresses that a reader tries unasked, when its entry does not lead to what it wants.
    guesses: tuple[str, ...] = ()
    #: Whether requests ask for Markdown, and get what the site sends even with twins withheld.
    #: None asks only where twins are offered.
    asks_for_markdown: bool | None = None
    #: Pages are shown without their menus.
    main_text: bool = False
    #: Marks every ledger entry, in place of how its URL was discovered.
    via: str = ""
    #: For files that are not deployed: the words that every output must carry.
    disclosure: str = ""

    @property
    def is_generated(self) -> bool:
        return self.entry.startswith(urls.GENERATED)


@dataclass(frozen=True, slots=True)
class AbsentArm:
    """The site lacks what the arm starts from. That is no error, and no failure of the site's."""

    name: str
    reason: str
    label: str = ""
    #: The site would not say whether it has it: it throttled, refused or dropped the request.
    unknown: bool = False
    disclosure: str = ""
