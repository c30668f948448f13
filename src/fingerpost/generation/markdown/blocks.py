"""Callouts, tables and lists of terms, in the forms that Markdown has."""

import re
from html import escape
from itertools import islice
from string import ascii_lowercase

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fingerpost.formats.html import select
from fingerpost.formats.main_text import words_of
from fingerpost.generation.markdown.nodes import (
    ancestors,
    beside,
    bold_line,
    children,
    classes,
    is_within,
    letters,
    remove_all,
    rewrite,
)

_MAY_BE_CALLOUTS = (
    ":is(div, aside, section):is([role=note], [role=alert], [class*=admonition], [class*=alert],"
    "[class*=callout i], [class*=custom-], [class*=aside], [class*=hint], [class*=notice],"
    ".note, .tip, .warning, .NOTE, .TIP, .WARNING, .IMPORTANT, .CAUTION)"
)
_CALLOUT = re.compile(
    r"(?:^|\s)(?:\w+-)?(?:admonition(?:block)?|callout|alert|custom-block|aside|hint"
    r"|(?:hint|custom)-container|notices?|note|tip|warning|important|caution)(?:\s|$)"
)
_ASIDES_IN_TEXT = "aside:is(:is(p, h1, h2, h3, h4, ul, ol, aside) + *, [class*=footnote])"
_KIND = re.compile(r"\b(note|tip|info|important|success|warning|caution|danger|error|deprecated)\b")
#: Here a kind's name only picks a colour, or the theme would have printed it had the author wished.
_COLOUR = re.compile(r"(?<!\S)(alert|bg|text|border)-\S+|success|.*custom-(block|container).*")
_TITLE = re.compile(r"\b(title|heading|header|label)\b")
_BLOCKS = ("p", "div", "h4", "h5", "h6")
_LONGEST_TITLE = 120
_LIST_STYLE = re.compile(r"\b(lower|upper)-?(alpha|latin|roman)\b")
_ROMAN = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_COUNTED_IN = {
    "a": list(ascii_lowercase),
    "i": ["x" * (number // 10) + _ROMAN[number % 10] for number in range(1, 40)],
}


def keep_asides(tree: LexborHTMLParser) -> None:
    """With no main element, pruning takes every aside for a sidebar, even a callout or a note."""
    for aside in reversed(select(tree, _ASIDES_IN_TEXT)):
        if (is_callout(aside) or "footnote" in classes(aside)) and not is_within(aside, "main"):
            rewrite(aside, f'<div class="{escape(classes(aside))}">{aside.inner_html}</div>')


def quote_callouts(main: LexborNode) -> None:
    """As a quotation under its title or, where an icon stands for that, under its kind."""
    for node in reversed(select(main, _MAY_BE_CALLOUTS)):
        if not is_callout(node):
            continue
        title = _title_of(node)
        said = title.text(separator=" ") if title else node.attrs.get("aria-label") or ""
        said = " ".join(said.split()) or _kind_of(node)
        if _KIND.fullmatch(said):  # a style sheet puts it in capitals
            said = said.capitalize()
        if title is not None:
            title.remove()
        head = f"<p><strong>{escape(said)}</strong></p>" if said else ""
        for table in node.css("table:has(td.icon)")[:1]:
            rewrite(table, "".join(f"<div>{c.inner_html}</div>" for c in _rows(table)[0]))
        node.inner_html = f"<blockquote>{head}{node.inner_html}</blockquote>"


def name_callouts(main: LexborNode) -> None:
    """Where classes give only colours, a box that opens with "Tip" is still one."""
    for box in main.css("div[style*='--callout']"):
        kind = _KIND.search(box.attrs.get("style") or "")
        box.attrs["class"] = f"callout {kind[1] if kind else ''}"
        for title in box.css("div > p[class]:first-child:not(:last-child)")[:1]:
            title.attrs["class"] = "title"
    for box in main.css(":is(div, aside):is([data-callout], [class*=callout][data-type])"):
        said = box.attrs.get("data-callout") or box.attrs.get("data-type") or ""
        if _KIND.fullmatch(said):
            box.attrs["class"] = f"callout {said}"
    for text in reversed(main.css("blockquote[class], p:is(.note, .tip, .important, .warning)")):
        names = classes(text).split()  # a style sheet writes its kind above it
        if _KIND.fullmatch(names[-1] if names else "") and (len(names) < 2 or text.tag != "p"):
            held = f"<p>{text.inner_html}</p>" if text.tag == "p" else text.inner_html
            rewrite(text, f'<div class="callout {names[-1]}">{held}</div>')
    for label in main.css("div[class] > :is(p, div)[class]:first-child:not(:last-child)"):
        if (
            words_of(label) in ("Note", "Tip", "Important", "Warning", "Caution")
            and label.parent is not None
        ):
            boxes = [box for box in islice(ancestors(label), 3) if box.tag in ("div", "aside")]
            is_tall = label.parent.css_first("h1, h2, h3") is not None
            if not is_tall and not any(map(is_callout, boxes)):
                label.attrs["class"], label.parent.attrs["class"] = "title", "callout"


def is_callout(node: LexborNode) -> bool:
    names = classes(node)
    is_named = _CALLOUT.search(names) or node.attrs.get("role") in ("note", "alert")
    if not is_named or "footnote" in names:
        return False
    return node.css_first("h1") is None and bool(words_of(node))


def _kind_of(callout: LexborNode) -> str:
    """Of one with no title, where the author named it and its text does not."""
    kind = _KIND.search(_COLOUR.sub("", classes(callout)))
    text = words_of(callout).lower()
    return kind[1] if kind and not (text.startswith(kind[1]) or _KIND.match(text)) else ""


def _title_of(callout: LexborNode) -> LexborNode | None:
    """The first element with words, if it is a title or opens with one."""
    node: LexborNode | None = callout
    while node is not None:
        has_text = bool(node.text(deep=False).strip())
        node = next((child for child in children(node) if words_of(child)), None)
        if node is None or (has_text and not (node.tag in _BLOCKS and _opens(node))):
            break
        if _TITLE.search(classes(node)) or node.tag in ("h4", "h5", "h6"):
            is_plain = node.css_first("a[href], pre") is None
            return node if is_plain and len(words_of(node)) <= _LONGEST_TITLE else None
    return None


def _opens(node: LexborNode) -> bool:
    return words_of(node.parent).startswith(words_of(node))


def plain_tables(main: LexborNode) -> None:
    """A cell of a Markdown table has one line, so a table that holds more is opened out."""
    for table in reversed(main.css("table")):
        if table.css_first("[rowspan]") is None:  # an empty row only makes room
            rows_of_cells = table.css("tr:not(:has(img, input, th))")
            remove_all([row for row in rows_of_cells if not words_of(row)])
        rows = _rows(table)
        if not rows:
            continue
        has_head = all(cell.tag == "th" for cell in rows[0]) or bool(table.css_first("thead"))
        has_lines = any("\n" in block.text() for block in table.css("pre"))
        is_layout = len(rows) == 1 and not has_head and (table.css_first("pre") or len(rows[0]) < 2)
        if has_lines or is_layout or table.css_first("td table") is not None:
            rewrite(table, _opened_out(table, rows, has_head and len(rows) > 1))
        elif not has_head:  # or its first row would be taken for the names of the columns
            width = max(map(len, rows))
            table.inner_html = f"<thead><tr>{'<th></th>' * width}</tr></thead>{table.inner_html}"


def _rows(table: LexborNode) -> list[list[LexborNode]]:
    rows = (row for part in children(table) for row in children(part) if row.tag == "tr")
    return [cells for row in rows if (cells := children(row))]


def _opened_out(table: LexborNode, rows: list[list[LexborNode]], has_head: bool) -> str:
    names = [bold_line(cell) for cell in rows[0]] if has_head else []
    captions = [f"<p>{part.inner_html}</p>" for part in children(table) if part.tag == "caption"]
    between = "<hr>" if len(names) > 1 else ""  # or one row's last cell would run into the next
    return "".join(captions) + between.join(_opened_row(row, names) for row in rows[has_head:])


def _opened_row(row: list[LexborNode], names: list[str]) -> str:
    return "".join(
        f"{names[n] if len(names) == len(row) else ''}<div>{cell.inner_html}</div>"
        for n, cell in enumerate(row)
        if words_of(cell) or cell.css_first("img")
    )


def find_tables(main: LexborNode) -> None:
    """Those that are boxes, and tables only by their roles."""
    for table in reversed(main.css("div:is([role=table], [role=grid]):not(:has(table))")):
        rows = [
            "".join(_as_cell(cell) for cell in children(row)) for row in table.css("[role=row]")
        ]
        if sum(map(letters, table.css("[role=row] > *"))) == letters(table):
            rewrite(table, "".join(["<table>", *(f"<tr>{row}</tr>" for row in rows), "</table>"]))


def _as_cell(box: LexborNode) -> str:
    tag = "th" if box.attrs.get("role") == "columnheader" else "td"
    return f"<{tag}>{box.inner_html}</{tag}>"


def nest_folds(main: LexborNode) -> None:
    """Folds within folds are a tree, such as a schema's, and only a list keeps its levels."""
    for fold in reversed(select(main, ":is(details details, details:has(details)):not(li > *)")):
        rewrite(fold, f"<li>{fold.inner_html}</li>", "ul")


def join_sublists(main: LexborNode) -> None:
    """An item that is only a list belongs to the item before it, and has no bullet of its own."""
    for box in reversed(
        main.css("div:has(> li):not(ul > *, ol > *)")
    ):  # items with no list around them
        if all(part.tag == "li" for part in children(box)):
            box.inner_html = f"<ul>{box.inner_html}</ul>"
    for item in reversed(main.css("ul > li + li:has(> ul:only-child)")):
        if not item.text(deep=False).strip() and (before := beside(item, before=True)):
            for inner in children(item):  # with those of the items after it
                before.insert_child(inner)
            item.remove()


def keep_letters(main: LexborNode) -> None:
    """Markdown counts only in digits, and the text may refer to item (b) or (iv)."""
    for listed in reversed(select(main, "ol:is([type], [style], [class])")):
        kind, start = _counted_in(listed), listed.attrs.get("start") or "1"
        if kind.lower() not in _COUNTED_IN or not (start.isdecimal() and len(start) < 3):
            continue
        labels, items = _COUNTED_IN[kind.lower()][max(0, int(start) - 1) :], children(listed)
        if len(items) <= len(labels):
            for item, label in zip(items, labels, strict=False):
                first = item.css_first("p") if not item.text(deep=False).strip() else None
                shown = label.upper() if kind.isupper() else label
                (first or item).inner_html = f"({shown}) {(first or item).inner_html}"
            rewrite(listed, listed.inner_html or "", "ul")


def _counted_in(listed: LexborNode) -> str:
    """As `type` says it, though a style or a class may say it in its place."""
    found = _LIST_STYLE.search(f"{listed.attrs.get('style')} {listed.attrs.get('class')}")
    if found is None:
        return listed.attrs.get("type") or ""
    kind = "i" if found[2] == "roman" else "a"
    return kind.upper() if found[1] == "upper" else kind


def open_cards(main: LexborNode) -> None:
    """A list whose items are sections only lays them out, and a rule within an item adorns it."""
    for rule in reversed(main.css("li > hr")):
        rule.remove()
    for listed in reversed(main.css("ul:has(> li > :is(h2, h3):first-child):not(li *)")):
        if all(item.css_first("h2, h3") for item in children(listed)):
            rewrite(listed, "".join(f"<div>{item.inner_html}</div>" for item in children(listed)))
