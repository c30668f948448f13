"""Whether our Markdown of a page is at least as true to it as the owner's, in every part."""

from fingerpost.generation.markdown.rendered import Rendered, as_inline, only_words, squeezed

#: What words alone do not show to be there.
_PARTS = ("table", "img[src]:not([src^='data:'], [src=''])", "code.language-mermaid")
_PROSE = "p, li, td"


def loses_to(ours: str, theirs: str, page_text: str) -> bool:
    """Theirs has a word or code of the page that ours lacks, or more tables or pictures."""
    mine, other = Rendered(ours), Rendered(theirs)
    if any(len(mine.tree.css(part)) < len(other.tree.css(part)) for part in _PARTS):
        return True
    kept, shown = _without_spaces(mine.spaced), squeezed(page_text)
    words = {squeezed(word) for node in other.tree.css(_PROSE) for word in node.text().split()}
    if any(word in shown and word not in mine.text for word in words if only_words(word)):
        return True
    lines = (line for node in other.tree.css("code") for line in node.text().split("\n"))
    return any(_without_spaces(line) not in kept and squeezed(line) in shown for line in lines)


def _without_spaces(text: str) -> str:
    return as_inline(text).replace(" ", "")
