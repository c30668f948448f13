"""Within a line: what a style sheet sets apart or draws, in a form that plain text keeps."""

import re
from html import escape

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fingerpost.core.generators.markup import ICONS
from fingerpost.formats.html import select
from fingerpost.formats.main_text import words_of
from fingerpost.generation.markdown.nodes import (
    beside,
    children,
    classes,
    in_a_sentence,
    is_within,
    rewrite,
)

_BADGE = re.compile(r"\b(badge|tag|pill|chip|label)\b")
_MAY_BE_CARDS = (
    "div > span:has(br), div > a:has(> strong + *), :is(div, a):is(.flex-col, .flex-column) > span,"
    ":is(div, section) > span:is(.block, .d-block, [class*=section-header])"
)
_MAY_BE_BOXES = "span[class], small, time, label, * + :is(strong, b, em, a, span, code)"
_ENDS_A_WORD = re.compile(r"(\d[%+×]|\w[)!]| \w+ \w+[.?])\Z")
_MAY_BE_ORNAMENTS = (
    "div[class*=icon i]:not(td *), a[href^='#'][class*=back],"
    "span[class*=icon]:last-child:is(h2 > *, h3 > *, h4 > *, summary > *)"
)
_STYLED = (
    "sub, span:is(.line-through, [style*=line-through]),"
    "li label:first-child:has(> input[type=checkbox]),"
    "input[type=checkbox]:is([disabled], [class*=task]):is(li > *, li > p > *):first-child"
)
_INDEX = re.compile(r"[\w+,−-]{1,12}")
#: An ordinal's ending, a note's number in brackets, or a sign such as ® or *.
_READS_UNRAISED = re.compile(r"st|nd|rd|th|\[.*\]|[*†‡§®©™°]*")
#: A character that only an icon font can draw.
_GLYPH = re.compile("[\ue000-\uf8ff]")
_SIGNS_AROUND = re.compile(r"(\W*+)(.*\w|)(\W*)", re.S)
_NO = re.compile(r"\b(x|xmark|times|close|cross|cancel)\b")
_YES = re.compile(r"\b(check|checkmark|tick|done)\b")


def name_icons_in_tables(tree: LexborHTMLParser) -> None:
    """A tick may be all that a cell says. Pruning takes drawings, so this comes before it."""
    for cell in reversed(tree.css("td:has(.sr-only, .visually-hidden):not(:has(a, button, td))")):
        if (spoken := words_of(cell.css_first(".sr-only, .visually-hidden"))) == words_of(cell):
            cell.inner_html = escape(spoken)
    for box in reversed(tree.css("td > input[type=checkbox][disabled]:only-child")):
        box.replace_with("[x] " if "checked" in box.attrs else "[ ] ")
    for cell in reversed(tree.css(f"td:has({ICONS}):not(.icon):not(:has(a, button, img))")):
        icon = cell.css_first(ICONS)
        if icon is None or words_of(cell) != words_of(icon) or (icon.tag == "i" and words_of(icon)):
            continue
        parts = [node for node in cell.css("*") if node.tag != "td"]
        names = (node.attrs.get(key) for node in parts for key in ("aria-label", "title", "icon"))
        name = next(filter(None, names), words_of(icon))
        said = " ".join([name, *map(classes, parts)]).replace("_", "-")
        cell.inner_html = ""
        cell.insert_child("✓" if _YES.search(said) else "✗" if _NO.search(said) else name)


def set_apart(main: LexborNode) -> None:
    """Boxes side by side, such as a figure and its label, need no space in HTML."""
    for card in reversed(select(main, _MAY_BE_CARDS)):
        if not in_a_sentence(card) and (beside(card) or beside(card, before=True)):
            rewrite(card, card.html or "")
    for code in main.css("code:first-child:is(h2 > *, h3 > *, h4 > *)"):  # `GET`List users
        if code.next is not None and re.match("[A-Z][a-z]", code.next.text()):
            code.insert_after(" ")
    for note in main.css("li span > * + span.comment:not(code *)"):  # in a tree of files
        note.insert_before(" — ")
    for kind in main.css("dt > * + .classifier:not(.classifier-delimiter + *)"):
        kind.insert_before(": " if kind.prev and kind.prev.is_element_node else "")
    for node in select(main, _MAY_BE_BOXES):
        before = node.prev
        while before is not None and before.tag != "br" and not before.text():  # an icon, a field
            before = before.prev
        if before is None or not (right := node.text())[:1].isalnum():
            continue
        if not (left := before.text())[-1:].isalnum() and not _ENDS_A_WORD.search(left[-30:]):
            continue
        is_word = min(len(left), len(right)) > 1 or left.isdigit()  # not a letter in its own colour
        is_box = before.is_element_node and is_word and not in_a_sentence(node)
        is_box = is_box or (is_word and (before.tag == "code" or node.tag == "small"))
        is_box = is_box or (is_word and node.tag in ("span", "time") and _has_icon(node))
        if (is_box or _BADGE.search(classes(node))) and not is_within(node, "code", "h1", "dt"):
            node.insert_before(" ")


def _has_icon(node: LexborNode) -> bool:
    """Pruning leaves an empty text where a drawing was."""
    first = node.first_child
    return first is not None and not first.is_comment_node and not first.text()


def mark_styles(main: LexborNode) -> None:
    """What is lowered, struck out or ticked off. Without a mark, log₂8 would read log28."""
    for raised in reversed(main.css("sup:not(pre *, code *)")):
        rewrite(raised, _as_raised(raised), "span")
    for node in reversed(select(main, _STYLED)):
        words = words_of(node)
        if node.tag in ("label", "input"):
            if not words:
                node.replace_with("[x] " if node.css_first("input[checked]") else "[ ] ")
        elif is_within(node, "pre", "code"):
            continue
        elif node.tag != "sub":
            node.inner_html = f"<del>{node.inner_html}</del>"
        elif _INDEX.fullmatch(words) and node.prev and node.prev.text()[-1:].isalnum():
            node.replace_with(f"_{{{words}}}")


def _as_raised(node: LexborNode) -> str:
    html = node.inner_html or ""
    if node.css_first("code") is not None:  # a name, and no power
        return f" {html}"
    return html if _READS_UNRAISED.fullmatch(words_of(node)) else f"^{{{html.strip()}}}"


def plain_emphasis(main: LexborNode) -> None:
    """A type that is in italics word by word would be more asterisks than name."""
    broken = {
        node.parent.mem_id: node.parent
        for node in main.css("em + em")
        if node.parent and node.prev and node.prev.tag == "em"
    }
    for holder in broken.values():
        for node in holder.css("em"):
            if node.mem_id not in broken:
                node.unwrap(delete_empty=True)


def fit_emphasis(main: LexborNode) -> None:
    """Between a sign and a letter, asterisks mark nothing. So `**Note:**The` is `**Note**:The`."""
    for node in reversed(main.css(":is(strong, b, em, i):not(pre *, code *)")):
        is_after, is_before = _letter_at(node.prev, -1), _letter_at(node.next, 0)
        if not (is_after or is_before) or not (parts := _SIGNS_AROUND.fullmatch(node.text())):
            continue
        opening, closing = parts[1] * is_after, parts[3] * is_before
        if not (opening[:1].strip() or closing[-1:].strip()):
            continue
        if parts[2] and not children(node):
            words = parts[0].removeprefix(opening).removesuffix(closing)
            node.inner_html = escape(words)
            node.insert_before(opening)
            node.insert_after(closing)
        else:
            node.unwrap()


def _letter_at(node: LexborNode | None, end: int) -> bool:
    """Whether its Markdown has one at that end."""
    text = node.text() if node is not None and node.tag in ("-text", "span") else ""
    return bool(text) and text[end].isalnum()


def join_numbers(main: LexborNode) -> None:
    """A step's number, or an emoji, is drawn beside its heading and would be a line of its own."""
    for node in reversed(main.css("div > :is(div, span)[class]:first-child:not(:has(*))")):
        sign, after = words_of(node), beside(node)
        if not 0 < len(sign) <= 2 or any(map(str.isalpha, sign)) or after is None:
            continue
        heading = after.css_first("h3, h4") if after.is_element_node else None
        if heading and heading.first_child and words_of(after).startswith(words_of(heading)):
            heading.first_child.insert_before(f"{sign} ")
            node.remove()


def drop_ornaments(main: LexborNode) -> None:
    """An emoji that heads a card, a sign that unfolds one, and a note's arrow back to the text."""
    for icon in reversed(main.css("i[class]:not(:empty, pre *)")):
        if _GLYPH.fullmatch(icon.text()):
            icon.remove()
    for node in reversed(select(main, _MAY_BE_ORNAMENTS)):
        is_sign = not any(map(str.isalnum, node.text())) and node.css_first("img") is None
        if is_sign and node.mem_id != main.mem_id:
            node.remove()
