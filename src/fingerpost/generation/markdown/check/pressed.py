"""The buttons, fields and switches among a page's text."""

from selectolax.lexbor import LexborNode

from fingerpost.core.generators import markup
from fingerpost.generation.markdown.check.choices import Choice
from fingerpost.generation.markdown.check.flow import among_text
from fingerpost.generation.markdown.check.things import (
    below_title,
)
from fingerpost.generation.markdown.rendered import (
    LETTER,
    SHORT,
    next_element,
    only_words,
    squeezed,
)

_FIELDS = "select, textarea, input:not([type=radio], [type=checkbox], [type=hidden])"
_LIVE = "button, canvas, iframe[src=''], div[class*=loading]"
_SEARCH_FRAMES = "iframe[src*='/search']"


def controls_in(main: LexborNode, choices: list[Choice]) -> tuple[set[str], set[str]]:
    labels = {label for choice in choices if choice.panels for label in choice.labels}
    selectors = f"button:not([role=tab], pre *), {_FIELDS}"
    found = {
        node.mem_id: (text, node)
        for node in (*below_title(main, selectors), *main.css(_SEARCH_FRAMES))
        if LETTER.search(text := _name_of_control(node)) and text not in labels
    }
    among = {node.mem_id for node in among_text(main, selectors)} if found else set()
    tools = (text for key, (text, node) in found.items() if key not in among or _is_on_code(node))
    return {text for text, _ in found.values()}, set(tools)


def _is_on_code(control: LexborNode) -> bool:
    """The nearest box that holds any text holds only code."""
    box = control
    while box.parent is not None and box.css_first("p, li, td, h1, h2, h3, pre") is None:
        box = box.parent
    return box.css_first("pre") is not None and box.css_first("p, li, h1, h2, h3") is None


def _name_of_control(node: LexborNode) -> str:
    """Many fields have no name, and two of them are not for that the same."""
    if node.tag == "button":
        return squeezed(node.text())
    name = node.attrs.get("name") or squeezed((node.parent or node).text())[:SHORT]
    return f"<field {name}>"


def switches_in(main: LexborNode) -> set[str]:
    """A link that leads nowhere is one, if its words are those of a control that unfolds."""
    found = set()
    for node in main.css(":is(span[onclick], a[href='#'], a[href^='javascript:']):not(pre *)"):
        text = squeezed(node.text())
        labels = (markup.FOLD_LABEL, markup.INTERFACE_WORDS)
        if text and (node.tag == "span" or all(label.fullmatch(text) for label in labels)):
            found.add(text)
    return found


def headings_over_widgets(main: LexborNode) -> set[str]:
    found = set()
    for heading in main.css("h2, h3, h4") if main.css_first(_LIVE) else ():
        box = next_element(heading)
        if box is not None and box.tag == "p" and box.first_child is None:  # the box has closed it
            box = next_element(box)
        if box is None or box.tag != "div" or box.css_first(_LIVE) is None:
            continue
        if box.css_first("p, pre, table, img, li, a, code, iframe:not([src='']), video") is None:
            found.add(only_words(squeezed(heading.text())))
    return found
