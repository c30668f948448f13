"""Footnotes, as `[^1]` in the text and `[^1]: ` before the note."""

from contextlib import suppress
from html import escape

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fingerpost.core.errors import LimitExceeded
from fingerpost.core.generators.markup import FOOTNOTE_LINKS, FOOTNOTES, HELD_FOOTNOTES
from fingerpost.formats.html import parse_tree, select
from fingerpost.formats.main_text import words_of
from fingerpost.generation.markdown.nodes import beside, children, remove_all, rewrite

#: A note's own number, and its links back to the text.
_LABELS = "span.label, span.backrefs, td.label"


def list_held_footnotes(tree: LexborHTMLParser) -> None:
    """Notes that their numbers hold in an attribute go to the end, where other generators' are."""
    links = tree.css(HELD_FOOTNOTES)
    if not links or (main := tree.css_first("main") or tree.body) is None:
        return
    notes = {}
    for link in links:
        name = f"held-note-{words_of(link)}"
        link.attrs["href"] = f"#{name}"
        notes[name] = link.attrs.get("data-bs-content") or link.attrs.get("data-content")
    items = "".join(f'<li id="{escape(name)}">{note}</li>' for name, note in notes.items() if note)
    with suppress(LimitExceeded):
        if listed := parse_tree(f"<ol class=footnotes>{items}</ol>").css_first("ol"):
            main.insert_child(listed)


def mark_footnotes(main: LexborNode) -> None:
    """A bare number would read as a part of the sentence, and its note as a part of the text."""
    for note in reversed(main.css("span:is(.sidenote, .marginnote)")):
        note.inner_html = f" ({(note.inner_html or '').strip()})"
    links = select(main, FOOTNOTE_LINKS)
    if not links:
        return
    named = (n for box in main.css(FOOTNOTES) for n in box.css(":is(li, aside, dt, div)[id]"))
    notes = {note.id or "": note for note in named}
    labels: dict[str, str] = {}
    for link in reversed(links):
        name = (link.attrs.get("href") or "")[1:]
        number = words_of(link).strip("[]")
        label = number.partition(":")[0]
        if name in notes and label.isdecimal():
            mark = f"[^{labels.setdefault(name, label)}]"
        elif name in notes or link.css_matches(".footnote-reference"):
            mark = f"[{number}]"
        else:
            continue
        holder = link.parent or link
        is_raised = holder.tag == "sup" and words_of(holder).strip("[]") == number
        (holder if is_raised else link).replace_with(mark)
    lists: dict[int, LexborNode] = {}
    for name, note in reversed(notes.items()):
        if name in labels:
            lists |= {note.parent.mem_id: note.parent} if note.tag == "li" and note.parent else {}
            _open_with(note, f"[^{labels[name]}]: ")
    for listed in lists.values():
        for item in reversed(children(listed)):
            rewrite(item, item.inner_html or "")
        rewrite(listed, listed.inner_html or "")


def _open_with(note: LexborNode, label: str) -> None:
    if note.tag == "dt" and (meaning := beside(note)) is not None:
        note.remove()
        note = meaning
    remove_all(select(note, _LABELS))
    for number in note.css("a[href^='#']:first-child")[:1]:  # "1. ", which leads back to the text
        after = number.next
        if after and after.is_text_node and words_of(note).startswith(f"{words_of(number)}. "):
            after.replace_with(after.text().removeprefix("."))
            number.remove()
    first = note if note.text(deep=False).strip() else note.css_first("p") or note
    if first.first_child is not None:
        first.first_child.insert_before(label)
