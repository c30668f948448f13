"""Whether our Markdown of a page is at least as true to it as the owner's, in every part."""

from fingerpost.generation.markdown.rendered import Rendered, as_inline, squeezed

#: What words alone do not show to be there.
_PARTS = ("table", "img[src]:not([src^='data:'], [src=''])", "code.language-mermaid")


def loses_to(ours: str, theirs: str, page_text: str) -> bool:
    """Theirs has a piece of the page's code that ours lacks, or more tables, images or diagrams."""
    mine, other = Rendered(ours), Rendered(theirs)
    if any(len(mine.tree.css(part)) < len(other.tree.css(part)) for part in _PARTS):
        return True
    kept, shown = _without_spaces(mine.spaced), squeezed(page_text)
    lines = (line for node in other.tree.css("code") for line in node.text().split("\n"))
    return any(_without_spaces(line) not in kept and squeezed(line) in shown for line in lines)


def _without_spaces(text: str) -> str:
    return as_inline(text).replace(" ", "")
