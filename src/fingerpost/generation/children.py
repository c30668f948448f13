"""Where a child index goes, and what the line that links to it says."""

from collections import Counter
from collections.abc import Sequence

from fingerpost.generation.markup import shorten, slug

_HEADINGS_CHARS, _TITLES_CHARS = 400, 110


def descriptions_of(children: Sequence[tuple[Sequence[str], Sequence[str]]]) -> list[str]:
    """From each one's headings and titles. Children that are laid out alike go by name alone."""
    said = [
        contents_in_short(headings, _HEADINGS_CHARS)
        if len(set(headings)) > 2
        else contents_in_short(
            [*(headings if len(set(headings)) > 1 else ()), *titles], _TITLES_CHARS
        )
        for headings, titles in children
    ]
    times = Counter(said)
    said = [
        text if times[text] == 1 else contents_in_short(titles, _TITLES_CHARS)
        for text, (_, titles) in zip(said, children, strict=True)
    ]
    times = Counter(said)
    return [text if times[text] == 1 else "" for text in said]


def contents_in_short(names: Sequence[str], length: int) -> str:
    """Two names at least, since one would be taken for the whole."""
    said: list[str] = []
    for name in dict.fromkeys(shorten(name, 70) for name in names if name.strip()):
        if len(said) > 1 and len(", ".join([*said, name])) > length + 2:
            said += ["…"] * (not said[-1].endswith("…"))
            break
        said.append(name)
    return ("; " if any(", " in name for name in said) else ", ").join(said)


def child_url(folder: str, title: str, taken: set[str]) -> str:
    """A free address in a folder, under a name that marks it as an index."""
    stem = slug(title) or "part"
    if f"{folder}{stem}-llms.txt" in taken:  # long titles may differ only at their ends
        stem = slug(title.rpartition(": ")[2]) or stem
    names = (f"{folder}{stem}{f'-{n}' if n > 1 else ''}-llms.txt" for n in range(1, len(taken) + 2))
    url = next(name for name in names if name not in taken)
    taken.add(url)
    return url
