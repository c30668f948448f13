"""From what is known of a site's paths to its editions. Nothing is fetched here."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from fingerpost.core import urls
from fingerpost.site.editions import (
    FOLDER_NAMES,
    LEFTOVERS,
    RELEASED,
    Aspect,
    Axis,
    Editions,
    same_language,
)

_PREFERRED = (*RELEASED, "en", "en-us")
_DEPTH = 3

#: What lies below each folder that may be an edition, by the folder's name.
Trees = Mapping[str, set[str]]


@dataclass
class Clues:
    """All paths are below the base URL, and folders have both slashes."""

    #: Where the home page ends up, what it links to, and its `<html lang>`.
    home: str
    home_links: list[str]
    language: str
    #: The pages that llms.txt lists.
    listed: list[str] = field(default_factory=list)
    #: The paths of pages as they were written, by `page_key`.
    paths: dict[str, str] = field(default_factory=dict)
    #: Folders that the site itself calls editions, with the language's code or the version's name.
    declared: dict[tuple[Aspect, str], str] = field(default_factory=dict)
    #: Pairs of folders that serve the same pages, the more lasting name last.
    aliases: list[tuple[str, str]] = field(default_factory=list)
    #: Folders that only redirect.
    redirecting: set[str] = field(default_factory=set)

    def add(self, paths: Iterable[str]) -> None:
        for path in paths:
            self.paths.setdefault(urls.page_key(path).partition("?")[0], path)


def detect_editions(clues: Clues, wanted: Mapping[Aspect, str | None]) -> Editions:
    axes: list[Axis] = []
    for (aspect, parent), trees in candidates(clues).items():
        outer = Editions(tuple(axes))
        if wanted[aspect] == "all" or outer.other(parent) or outer.unaliased(parent) != parent:
            continue
        if axis := _axis(clues, aspect, parent, trees, wanted[aspect]):
            axes.append(axis)
    return Editions(tuple(axes))


def candidates(clues: Clues) -> dict[tuple[Aspect, str], Trees]:
    """For each folder that may hold editions, outer ones first, the trees in it."""
    found: dict[tuple[Aspect, str], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for path in (*clues.paths, *(folder for _, folder in clues.declared)):
        for parent, name, rest in folders_of(path):
            for aspect, pattern in FOLDER_NAMES.items():
                if pattern.fullmatch(name) or (aspect, f"{parent}{name}/") in clues.declared:
                    found[aspect, parent][name].add(rest)
    return dict(sorted(found.items(), key=lambda each: (len(each[0][1]), each[0])))


def folders_of(path: str) -> Iterator[tuple[str, str, str]]:
    """Each of the first few parts of a path, with the folder above it and what follows it."""
    parent, rest = "/", path[1:]
    for _ in range(_DEPTH):
        name, _, rest = rest.partition("/")
        if not name:
            return
        yield parent, name, rest.rstrip("/")
        parent += f"{name}/"


def repeating_folders(clues: Clues) -> Iterator[str]:
    """Folders of any name whose pages mostly stand beside them as well, as a preview's do."""
    known = {path.rstrip("/") for path in clues.paths}
    pages: Counter[str] = Counter()
    repeated: Counter[str] = Counter()
    for path in known:
        for parent, name, rest in folders_of(path):
            if rest:
                pages[f"{parent}{name}/"] += 1
                repeated[f"{parent}{name}/"] += parent + rest in known
    return (name for name in sorted(pages) if repeated[name] >= max(2, pages[name] / 2))


def repeating_versions(
    clues: Clues, parent: str, versions: Trees, listed: Sequence[str]
) -> Iterator[str]:
    """Folders beside versions that repeat them: `branch-3.9`, or one that has most of `listed`."""
    versioned = set().union(*versions.values())
    trees: defaultdict[str, set[str]] = defaultdict(set)
    for path in clues.paths:
        for above, name, rest in folders_of(path):
            if above == parent and rest and name not in versions:
                trees[name].add(rest)
    for name, tree in sorted(trees.items()):
        folder, shared = f"{parent}{name}/", len(tree & versioned)
        words = re.split("[-_@]", name)
        is_named = re.search(r"\d", name) or any(map(FOLDER_NAMES["version"].fullmatch, words))
        smaller = min(len(tree), len(versioned))
        is_listed = 2 * sum(path.startswith(folder) for path in listed) > len(listed)
        if (is_named or is_listed or clues.home.startswith(folder)) and shared >= max(
            2, smaller / 2
        ):
            yield folder


def likeliest_first(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: (name.lower() in _PREFERRED, _numbers(name), name))[::-1]


def _axis(
    clues: Clues, aspect: Aspect, parent: str, trees: Trees, wanted: str | None
) -> Axis | None:
    codes = {n: code for n in trees if (code := clues.declared.get((aspect, f"{parent}{n}/")))}
    below = (path[len(parent) :].rstrip("/") for path in clues.paths if path.startswith(parent))
    plain = {rest for rest in below if rest and rest.partition("/")[0] not in trees}
    if not codes and _are_variants(trees, plain):
        return None
    if aspect == "language" and _is_built_twice(parent, trees, plain):
        return None
    segments = _parallel(trees, plain, codes)
    named_like_home = any(same_language(codes.get(s, s), clues.language) for s in segments if s)
    # Translations whose addresses are translated too repeat no path.
    if aspect == "language" and codes and plain and clues.language and not named_like_home:
        segments = tuple(dict.fromkeys(("", *segments)))
    if aspect == "version" and (len(segments) > 1 or codes) and "" not in segments:
        segments = tuple(sorted(trees))
        at_home = (trees[name] for name in trees if clues.home.startswith(f"{parent}{name}/"))
        # Pages from before there were versions may be years old, and repeat only a few.
        segments = ("", *segments) if len(plain & next(at_home, set())) >= 3 else segments
    if len(segments) < (1 if aspect == "version" and codes else 2):
        return None
    is_named = aspect == "language" and clues.language and clues.language not in segments
    axis = Axis(aspect, parent, segments, "", clues.language if is_named else "default")
    if aspect == "version" and "" in segments and axis.written_in(clues.home):
        axis = replace(axis, default_name=LEFTOVERS, shared=_shared(clues, axis, trees))
    asked = _asked(axis, wanted, codes)
    chosen = _usual(axis, clues) if asked is None else asked
    return _folded(replace(axis, chosen=chosen, asked=asked is not None), clues)


def _are_variants(trees: Trees, plain: set[str]) -> bool:
    """As `/next/` is beside `/react/` and `/vue/`, and `/cs/` beside `/go/` and `/js/`."""
    if any(name.lower() in RELEASED or re.search(r"\d", name) for name in trees):
        return False
    pages = set().union(*trees.values()) - {""}
    beside = (path.partition("/") for path in plain)
    repeated = Counter(name for name, _, rest in beside if rest in pages and name.isalpha())
    alike = sum(count >= max(2, len(pages) / 2) for count in repeated.values())
    return alike >= max(2, len(trees))


def _is_built_twice(parent: str, trees: Trees, plain: set[str]) -> bool:
    """A few pages of the site's own in `/fr/`, which the French build repeats as `/fr/fr/`."""
    name = parent[:-1].rpartition("/")[2]
    return trees.keys() == {name} and 2 * len(trees[name]) < len(plain)


def _parallel(trees: Trees, plain: set[str], declared: Mapping[str, str]) -> tuple[str, ...]:
    """The candidates that repeat each other's pages. `/releases/1.2/` and `/1.3/` do not."""
    copies = Counter(rest for tree in trees.values() for rest in tree)
    found, repeats_plain = [], False
    for segment, tree in sorted(trees.items()):
        pages = tree - {""}
        shared = sum(copies[rest] > 1 or rest in plain for rest in pages)
        # A site that has grown repeats few of its pages in an old tree, but most of that tree.
        covers_plain = len(pages & plain) >= max(3, len(plain) / 2)
        if segment in declared or covers_plain or (shared >= 2 and 2 * shared >= len(pages)):
            found.append(segment)
            repeats_plain |= covers_plain or len(pages & plain) >= max(1, len(pages) / 2)
    if declared and not plain:
        return tuple(sorted(trees))
    if len(found) + repeats_plain > 1:
        # Beside real editions, /v0.9/ is one whatever it holds. A bare /next/ may be a page.
        bare = {name for name, tree in trees.items() if tree == {""} and not repeats_plain}
        found += sorted(name for name in trees.keys() - found if "." in name or name in bare)
    return ("", *found) if repeats_plain else tuple(found)


def _shared(clues: Clues, axis: Axis, trees: Trees) -> frozenset[str]:
    """Among leftovers, the pages that are still in use: linked, and in no version's folder."""
    versioned = set().union(*trees.values())
    linked = (path for path in (*clues.listed, *clues.home_links) if axis.written_in(path) == "")
    own = (p for p in linked if urls.page_key(p)[len(axis.parent) :].rstrip("/") not in versioned)
    return frozenset(map(urls.bare_page, (axis.parent, *own)))


def _asked(axis: Axis, wanted: str | None, codes: Mapping[str, str]) -> str | None:
    """By its whole name if any has it, and else as `pt` asks for `pt-br` and `2.1` for `v2.1`."""
    if not wanted:
        return None
    names = {s: (axis.name(s).lower(), codes.get(s, "").lower()) for s in axis.segments}
    wanted = wanted.lower()
    exact = (segment for segment, own in names.items() if wanted in own)
    near = (
        segment
        for segment, own in names.items()
        for name in own
        if (same_language(name, wanted) if axis.aspect == "language" else name == f"v{wanted}")
    )
    return next(exact, next(near, None))


def _usual(axis: Axis, clues: Clues) -> str:
    """The edition that a visitor to the home page finds themselves in."""
    if (at_home := axis.written_in(clues.home)) in axis.segments:
        return at_home or ""
    linked = Counter(map(axis.written_in, clues.home_links))

    def rank(segment: str) -> tuple[int, bool, bool, list[int]]:
        return linked[segment], segment == "", segment.lower() in _PREFERRED, _numbers(segment)

    return max(axis.segments, key=rank)


def _folded(axis: Axis, clues: Clues) -> Axis:
    """Folders that serve the same pages become one edition, under the name that was chosen."""
    names = {axis.folder(segment): segment for segment in axis.segments}
    groups = {segment: [segment] for segment in axis.segments}
    for alias, lasting in clues.aliases:
        if alias in names and lasting in names:
            merged = list(dict.fromkeys([*groups[names[lasting]], *groups[names[alias]]]))
            groups.update(dict.fromkeys(merged, merged))

    def head(group: list[str]) -> str:
        return min(group, key=lambda s: (axis.folder(s) in clues.redirecting, s != axis.chosen))

    heads = {segment: head(group) for segment, group in groups.items()}
    return replace(
        axis,
        segments=tuple(segment for segment in axis.segments if heads[segment] == segment),
        chosen=heads[axis.chosen],
        aliases={segment: of for segment, of in heads.items() if of != segment},
    )


def _numbers(name: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", name)]
