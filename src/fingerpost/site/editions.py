"""The versions and languages of a site's docs. One of each is read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from fingerpost.core import urls

Aspect = Literal["language", "version"]

_LANGUAGES = (
    "af ar az be bg bn ca cn cs da de el en eo es et eu fa fi fr gl he hi hr hu hy id it ja jp ka "
    "kk km ko kr lt lv mk mn ms nb ne nl no pl pt ro ru sk sl sq sr sv sw ta te th tr tw ua uk ur "
    "uz vi zh"
)
#: After a language's code: a country's, or a script's. `no_toc` and `hi-res` are no languages.
_VARIANT = "[a-z]{2}|han[st]|ch[st]|simp|trad|yue|cyrl?|latn?|arab"
#: Names that move on from one release to the next.
RELEASED = ("stable", "current", "latest", "release")
_UNRELEASED = (
    "dev devel develop development next main master trunk nightly preview canary beta unstable edge"
)
#: What the name of an edition's folder looks like.
FOLDER_NAMES: dict[Aspect, re.Pattern[str]] = {
    "language": re.compile(rf"({'|'.join(_LANGUAGES.split())})([-_](?:{_VARIANT}))?", re.I),
    "version": re.compile(
        r"((v|version-|release-)\d+([._](\d+|x))*|\d+(\.(\d+|x))+)"
        r"([-.]?(a|b|rc|alpha|beta|dev|post)\.?\d*)?"
        rf"|{'|'.join((*RELEASED, *_UNRELEASED.split()))}",
        re.I,
    ),
}
FLAGS: dict[Aspect, str] = {"language": "--language", "version": "--docs-version"}
#: What to call the pages that a site had before it had versions, and still serves.
LEFTOVERS = "unversioned"


@dataclass(frozen=True, slots=True)
class Edition:
    aspect: Aspect
    name: str
    #: Its folder, below the base URL, with both slashes.
    root: str
    #: Other folders that serve the same pages.
    aliases: tuple[str, ...] = ()
    chosen: bool = False


@dataclass(frozen=True, slots=True)
class Axis:
    """Parallel trees below one folder."""

    aspect: Aspect
    #: The folder, below the base URL, with both slashes.
    parent: str
    #: The trees' folder names, less aliases. "" is the tree that has no folder of its own.
    segments: tuple[str, ...]
    chosen: str
    #: What to call the tree that has no folder.
    default_name: str
    #: Whether the user chose, rather than we.
    asked: bool = False
    #: Folder names that stand for one of `segments`.
    aliases: Mapping[str, str] = field(default_factory=dict)
    #: The `bare_page` paths outside the folders that belong to no edition, though "" is one.
    shared: frozenset[str] = frozenset()

    def name(self, segment: str) -> str:
        return segment or self.default_name

    def folder(self, segment: str) -> str:
        return f"{self.parent}{segment}/" if segment else self.parent

    def written_in(self, path: str) -> str | None:
        """The tree that a path is in, as the path spells it."""
        if not path.startswith(self.parent) or (
            self.shared and urls.bare_page(path) in self.shared
        ):
            return None
        first = path[len(self.parent) :].partition("/")[0].partition("?")[0].removesuffix(".md")
        if first in self.segments or first in self.aliases:
            return first
        has_default = "" in self.segments or "" in self.aliases
        # Beside real versions, a folder that is named like one is one, however seldom it is linked.
        is_named = self.aspect == "version" and FOLDER_NAMES["version"].fullmatch(first)
        if is_named and (not has_default or "." in first):
            return first
        return "" if has_default else None

    def segment_of(self, path: str) -> str | None:
        written = self.written_in(path)
        return None if written is None else self.aliases.get(written, written)

    def moved(self, path: str, segment: str) -> str:
        """The same path in another tree."""
        rest = path[len(self.parent) + len(self.written_in(path) or "") :]
        return self.folder(segment) + rest.removeprefix("/")


@dataclass(frozen=True, slots=True)
class Editions:
    #: Outer folders first.
    axes: tuple[Axis, ...] = ()
    #: What was chosen because llms.txt lists no other.
    follows_index: Aspect | None = None

    @property
    def listed(self) -> tuple[Edition, ...]:
        """Each language and version once, however many folders serve it."""
        return tuple(
            Edition(
                axis.aspect,
                axis.name(segment),
                axis.folder(segment),
                tuple(axis.folder(name) for name, of in axis.aliases.items() if of == segment),
                segment == axis.chosen,
            )
            for axis in self.axes
            for segment in axis.segments
            if axis.name(segment) != LEFTOVERS
        )

    def other(self, path: str, *, is_page: bool = True) -> tuple[Aspect, str] | None:
        """The edition, if not the chosen one, that a path below the base URL belongs to.

        A file that is no page, such as the root's llms.txt, serves every edition unless it lies
        in one's own folder.
        """
        for axis in self.axes:
            segment = axis.segment_of(path)
            if segment is not None and segment != axis.chosen and (segment or is_page):
                return axis.aspect, axis.name(segment)
            path = _unaliased(axis, path)
        return None

    def unaliased(self, path: str) -> str:
        """A path behind an alias of the chosen edition, as it is in the edition's own folder."""
        for axis in self.axes:
            path = _unaliased(axis, path)
        return path

    def names(self, aspect: Aspect) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.name for each in self.listed if each.aspect == aspect))

    def chosen(self, aspect: Aspect) -> str | None:
        return next((a.name(a.chosen) for a in self.axes if a.aspect == aspect), None)


def same_language(one: str, other: str) -> bool:
    """`en` is `en-US`, but `zh-CN` is not `zh-TW`."""
    short, long = sorted((code.lower().replace("_", "-") for code in (one, other)), key=len)
    return f"{long}-".startswith(f"{short}-")


def _unaliased(axis: Axis, path: str) -> str:
    written = axis.written_in(path) if axis.aliases else None
    is_alias = written is not None and axis.aliases.get(written) == axis.chosen
    return axis.moved(path, axis.chosen) if is_alias else path
