"""The one judgement of whether a twin is faithful to its page."""

from dataclasses import dataclass, field

from fingerpost.core.wording import some
from fingerpost.formats.passages import fold
from fingerpost.lint.copies import Copy
from fingerpost.lint.damage import code_damage, detached_tabs, links_without_address
from fingerpost.lint.leftovers import stands_for_text
from fingerpost.lint.parity import (
    Piece,
    code_pieces,
    copy_pieces,
    how_many,
    page_haystack,
    page_pieces,
    unheld,
)
from fingerpost.lint.prose import without_fences
from fingerpost.lint.substance import (
    added_substance,
    has_unsent_parts,
    lost_substance,
    unshown_parts,
)
from fingerpost.lint.words import quote
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

#: A twin that has this many passages more than its page spells out what a script fills in.
_MUCH_MORE = 20


@dataclass(frozen=True, slots=True)
class Difference:
    """What a copy lacks of its page, and what it has that the page lacks."""

    lost: list[Piece] = field(default_factory=list)
    added: list[Piece] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.lost or self.added)

    @property
    def is_of_imports(self) -> bool:
        """What a converter leaves that strips MDX's imports, and those of the samples with them."""
        lines = [piece.is_code and piece.text.startswith("import ") for piece in self.lost]
        return not self.added and 2 * sum(lines) > len(lines)

    def fix(self, copy: str) -> str:
        """For text that is only missing."""
        if self.is_of_imports:
            return "Have the converter keep the `import` lines that are inside code blocks."
        if self.added or not self.lost:
            return ""
        return (
            f"Have {copy} hold this text as the page does. "
            "If the text is for people alone, name it with `--leave-out`."
        )

    @property
    def said(self) -> str:
        """To follow the copy's name in a sentence."""
        lacks = [f"lacks {how_many(self.lost)} of its page"] if self.lost else []
        has = [f"has {how_many(self.added)} that its page lacks"] if self.added else []
        return " and ".join(lacks + has)


def twin_faults(site: Site, page: Page, text: str) -> list[str]:
    """What `check` could warn of in this Markdown as the page's twin, a sentence each."""
    copy = Copy(page.url, lambda: text, (page,))
    if copy.is_empty:
        return ["It has no text."]
    found = []
    if copy.cut.open_fence:
        found.append(f"It opens a fence on its line {copy.cut.open_fence} that never closes.")
    grave = Difference() if copy.cut.is_source else compare(site, page, copy)[1]
    if copy.leftovers and (grave or any(map(stands_for_text, copy.leftovers))):
        found.append(f"It has source that was never rendered: {some(copy.leftovers)}.")
    elif grave:
        found.append(f"It {grave.said}: {quote((grave.lost or grave.added)[0].text, 160)}.")
    damage = (*code_damage(copy), *detached_tabs(copy), *links_without_address(site, [copy]))
    return found + list(dict.fromkeys(f"It {one.said}." for one in damage))


def compare(site: Site, page: Page, copy: Copy) -> tuple[Difference, Difference]:
    """Every difference, then those of substance. A faithful copy is settled in one look."""
    text, haystack, shown = copy.read(), copy.haystack(), page_haystack(page)
    folded, original = fold(without_fences(text)), fold(page.html.text)
    lost = [] if original in folded else unheld(page_pieces(page, haystack.holds), haystack)
    gone = lost_substance(site, page, haystack) if any(piece.weighty for piece in lost) else []
    # Unrendered source is bound to have words that its page does not.
    if folded in original or copy.leftovers:
        return Difference(lost), Difference(gone)
    paragraphs = [text for text in copy.cut.paragraphs if not shown.holds(text)]
    blocks = [code for code in copy.cut.code if not shown.holds(code)]
    added = unheld((piece for text in paragraphs for piece in copy_pieces(text)), shown)
    for lines in map(code_pieces, blocks):
        strange = unheld(lines, shown)
        added += (line._replace(weighty=len(strange) < len(lines)) for line in strange)
    is_much_more = len(added) >= max(_MUCH_MORE, len(page.html.blocks))
    # A page that is only an app or a picture has nothing that its twin could contradict.
    is_fuller = not gone and (
        is_much_more or not any(kind != "heading" for kind, _ in page.html.blocks)
    )
    told: list[Piece] = []
    if any(piece.weighty for piece in added) and not is_fuller and not has_unsent_parts(page):
        unshown = unshown_parts(text)
        # Pages often hide lines of a sample, so more code counts only in place of other code.
        changed = blocks if any(piece.is_code for piece in gone) else ()
        told = added_substance((p for p in paragraphs if p not in unshown), changed, page)
    return Difference(lost, added), Difference(gone, told)
