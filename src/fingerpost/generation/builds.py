"""Folders that another tool built, such as an API reference. They share no stylesheet."""

from fingerpost.generation.folders import Folders
from fingerpost.generation.labels import is_of_the_whole
from fingerpost.generation.versions import is_numbered
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page
from fingerpost.site.unreached import stylesheets

_FEWEST, _DEEPEST = 5, 2


def other_builds(folders: Folders, home: Page | None) -> list[str]:
    """Not the docs themselves, where they stand behind a home page of another make."""
    found: list[str] = []
    for folder in sorted(f for f, size in folders.sizes.items() if size >= _FEWEST):
        name = folder.rpartition("/")[2]
        is_passed = is_of_the_whole(name) or is_numbered(name) or folders.is_edition(folder)
        if is_passed or folder.count("/") > _DEEPEST or folder.startswith((*found,)):
            continue
        inside = folders.within(folder)
        members = {*inside, home}
        outside = [page for page in folders.pages if page not in members]
        if len(outside) < 2:
            continue
        own = _stylesheets(inside[len(inside) // 2]) & _stylesheets(inside[-1])
        asked = (*outside[:: len(outside) // 3 + 1], *filter(None, [home]))
        is_its_own = all(sheet.partition("//")[2].count(f"{folder}/") for sheet in own)
        if own and is_its_own and all(own.isdisjoint(_stylesheets(page)) for page in asked):
            found.append(f"{folder}/")
    return [folder[:-1] for folder in found]


def _stylesheets(page: Page) -> set[str]:
    return stylesheets(page.url, text_of(page.response).partition("</head>")[0])
