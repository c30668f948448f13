"""The change adds a page, and no entry for it.

It is a warning where the index lists other pages of the same folder. Where it lists none, as with
a blog, or under `coverage = "curated"`, it is a note.

Fix: add an entry for it. If it is left out on purpose, run this again with `--accept`.
"""

from collections.abc import Iterator

from fingerpost.core.findings import Severity
from fingerpost.lint.change import Change
from fingerpost.lint.rule import Fault, Needs, rule
from fingerpost.lint.words import quote
from fingerpost.site.content import is_housekeeping
from fingerpost.site.pages import Page


@rule("new-page-not-listed", Severity.WARNING, Needs.WORKFLOW, fold_at=4)
def check(change: Change) -> Iterator[Fault]:
    coverage, before = change.after.settings.coverage, change.before
    # An index of bundles alone has no entry for any page.
    if not change.after.present or (coverage != "complete" and not change.after.listed_pages):
        return
    known = {folder for page in before.site.pages for folder in _folders(page)}
    listed = (page for page in before.site.pages if page.url in before.listed_pages)
    covered = {folder for page in listed for folder in _folders(page)}
    for page in filter(change.should_list, change.added):
        nearest = next((folder for folder in _folders(page) if folder in known), "")
        is_minor = is_housekeeping(page.stem.rpartition("/")[2])
        is_meant = coverage == "curated" or (
            coverage == "auto" and (nearest not in covered or is_minor)
        )
        title = quote(page.html.heading or page.html.title)
        yield Fault(
            f"The new page {title}, at {page.url}, is not in llms.txt",
            url=page.url,
            severity=Severity.NOTE if is_meant else None,
            cause="new pages are not in llms.txt",
        )


def _folders(page: Page) -> list[str]:
    """Its own folder, then each above it."""
    parts = page.stem.split("/")[:-1]
    return ["/".join(parts[:depth]) for depth in range(len(parts), 0, -1)]
