"""Whether the twins that a site's owner publishes are true to their pages."""

from fingerpost.generation.markdown.owners import as_part_of_bundle, has_controls
from fingerpost.generation.selection import best_address, select_pages, twin_of
from fingerpost.generation.titles import titles_of
from fingerpost.generation.twins import LINK_BACK
from fingerpost.lint.copies import Copy
from fingerpost.lint.faithful import twin_faults
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page, is_source
from fingerpost.site.site import Site


def faults_of_twin(site: Site, page: Page) -> list[str]:
    """Of the one that the page has."""
    twin = site.twins[page.url]

    def judge() -> list[str]:
        text = text_of(twin.final)
        has_mark = "[TABLE]" in text and "[TABLE]" not in page.html.text
        return twin_faults(site, page, text) + ["It has `[TABLE]` in place of a table."] * has_mark

    return site.reading(("faults of twin", page.url, twin.url), judge)


def sound_twins(site: Site) -> dict[Page, str]:
    """Those that are, each as a part of llms-full.txt."""
    return site.derive("sound twins", lambda: _sound_twins(site))


def _sound_twins(site: Site) -> dict[Page, str]:
    found = {}
    for page in select_pages(site).pages:
        twin = twin_of(site, page.url)
        if twin is None or is_source(twin.url) or best_address(site, page) == page.url:
            continue
        if LINK_BACK not in (text := text_of(twin.final)) and _is_sound(site, page, text):
            title = titles_of(site).options(page)[0]
            found[page] = as_part_of_bundle(text, twin.final.url, title)
    return found


def _is_sound(site: Site, page: Page, text: str) -> bool:
    copy = Copy(page.url, lambda: text, (page,))
    if faults_of_twin(site, page) or copy.leftovers:
        return False
    return not has_controls(copy.cut.paragraphs, page.html.text)
