"""A code fence in a twin or llms-full.txt never closes.

Everything after it reads as code. The usual causes are a sample that itself holds a fence of the
same length, and a text that was cut short. It is a warning where a CommonMark parser reads a
heading or a paragraph of the page as a part of that code, and otherwise a note.

Fix: close the fence, and give a fence that holds another one more backticks.
"""

from collections.abc import Iterator

from fingerpost.core.errors import LimitExceeded
from fingerpost.core.findings import Severity
from fingerpost.formats.outline import outline
from fingerpost.formats.passages import Passages, fold
from fingerpost.lint.copies import Copy
from fingerpost.lint.rule import Fault, rule
from fingerpost.lint.site_subject import SiteSubject


@rule("unclosed-fence", Severity.WARNING)
def check(subject: SiteSubject) -> Iterator[Fault]:
    broken: list[Copy] = [twin for twin in subject.twins if twin.cut.open_fence]
    # The bundle inherits its twins' fences.
    if not broken and subject.bundle and subject.bundle.cut.open_fence:
        broken = [subject.bundle]
    for copy in broken:
        yield copy.place.fault(
            f"{copy.url} opens a fence on its line {copy.cut.open_fence} that never closes",
            severity=None if _swallows_text(copy) else Severity.NOTE,
            cause="twins have a fence that never closes",
        )


def _swallows_text(copy: Copy) -> bool:
    try:
        passages = outline(copy.read())
    except LimitExceeded:
        return False
    if not passages or not passages[-1].fenced:
        return False
    blocks = (block for page in copy.pages for block in page.html.blocks)
    texts = [text for kind, text in blocks if kind in ("heading", "paragraph") and len(text) >= 20]
    return bool(texts and Passages(texts).held_by(fold(passages[-1].text)))
