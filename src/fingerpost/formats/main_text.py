"""Prune a parsed page to what a person sees as its content. This is the only pruner."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from fingerpost.core.errors import InputError
from fingerpost.core.generators import markup

#: Stands where a block was taken out, so that the words on either side do not run together.
BREAK = "\x1e"

# The parser matches `:is(a, b) c` only where c is a child, so each ancestor is written out.
_NEVER_CONTENT = (
    "nav, script, style, template, noscript, button, select, dialog, footer, search,"
    f"svg:not({markup.SLIDE}),"
    "[data-markdown-ignore], [popover], a[role=button]:not([href]):not(h2 *, h3 *, h4 *, h5 *)"
)
_AROUND_THE_BODY = "body > header, header:has(nav):not(:has(h1)), aside, [role=banner]"
# Highlighted code has thousands of spans, so only a few kinds of span are looked at.
_WITH_A_CLASS = f"[class]:not(span), span[class]:is({markup.SPANS_THAT_ARE_NOT_TEXT})"
_SUSPECTS = "[hidden], [role], [aria-hidden=true], [style]:not(span), [style*=clip], form, aside"
_ROLES = frozenset(
    "navigation search contentinfo dialog alertdialog tooltip menu menubar listbox".split()  # noqa: SIM905
)
_INLINE = frozenset({"a", "span", "svg", "i", "img"})
_PROSE = frozenset({"p", "h2", "h3", "ul", "ol"})
_OFF_SCREEN = re.compile(
    r"clip:rect\(([01](px)?,?){4}\)|clip-path:inset\((50|100)%|(left|top):-\d{4}"
)
_NOT_DISPLAYED = re.compile(r"(^|;)(display:none|visibility:hidden)")
#: What no widget holds. The last is a word of code, in one box with its pop-up.
_NO_WIDGET = "pre, table, pre span > div > span + div[aria-hidden=true]"
_SEARCH_FIELD = "input:is([type=search], [name=q], [name=query], [name=search], [name=s])"
_DATED = re.compile(
    rf"(this page was |page )?({'|'.join(markup.LAST_UPDATED)})( on| at| by|于|时间|日)?\s*"
    r"([:：].{0,60}|(?<= on)|.{0,30}\d.{0,50})",
    re.I,
)
_NEXT = re.compile(r"^(PREVIOUS|NEXT)|^(Previous|Next)(?! ?[a-z])|(Previous|Next)( [Pp]age)?$")
#: A page's date stands within so many characters of its start or its end.
_ENDS = 3000
#: A hidden part with more characters than this is text that a click or a script will show.
_BANNER = 500


def main_of(tree: LexborHTMLParser, leave_out: str = "") -> LexborNode | None:
    """The tree is changed. `leave_out` has the owner's own selectors, from `joined_selectors`."""
    if leave_out and tree.body:
        _remove(_below(tree.body, leave_out))
    main = tree.css_first("main, [role=main]")
    # A streamed page leaves a placeholder there, and sends its text further down.
    if main is None or (_is_label(main) and tree.css_first("h1, h2, article, [hidden] p")):
        main = tree.body
    if main is None:
        return None
    for label in reversed(main.css("button[role=tab]")):
        label.replace_with(f"{BREAK}{words_of(label)}{BREAK}")
    around = f", {_AROUND_THE_BODY}" if main.tag == "body" else ""
    _remove(_below(main, _NEVER_CONTENT + around))
    named = (node for node in main.css(_WITH_A_CLASS) if _named(node.attrs["class"] or ""))
    _remove([node for node in named if node.mem_id != main.mem_id and _is_furniture(node)])
    _remove([node for node in _below(main, _SUSPECTS) if _is_furniture(node)])
    text = main.text()
    _remove(list(_dates(main, f"{text[:_ENDS]} {text[-_ENDS:]}".lower())))
    articles = main.css("article")
    if len(articles) == 1 and 2 * _letters(articles[0].text()) > _letters(text):
        main = articles[0]
    _remove([*_above_the_title(main), *_pager(main)])
    return main


def joined_selectors(selectors: Sequence[str]) -> str:
    """They are tried here, so that a mistake is reported before any page is fetched."""
    for selector in selectors:
        try:
            LexborHTMLParser("").css(selector)
        except SelectolaxError:
            raise InputError(
                f"--leave-out {selector!r} is not a CSS selector. "
                "Write it as in a style sheet: '.banner, #ad'."
            ) from None
    return ", ".join(selectors)


def words_of(node: LexborNode | None) -> str:
    return " ".join(node.text().split()) if node else ""


def _letters(text: str) -> int:
    return len(text) - text.count(" ") - text.count("\n")


def _below(root: LexborNode, selectors: str) -> list[LexborNode]:
    found = {node.mem_id: node for node in root.css(selectors)}
    found.pop(root.mem_id, None)
    return list(found.values())


def _remove(nodes: list[LexborNode]) -> None:
    """Last first, so that a node goes before the one that holds it."""
    for node in reversed(nodes):
        node.replace_with("" if node.tag in _INLINE else BREAK)


def _is_furniture(node: LexborNode) -> bool:
    attrs = node.attributes
    named = _named(attrs.get("class") or "")
    style = (attrs.get("style") or "").replace(" ", "").lower()
    if attrs.get("role") in _ROLES or named == "furniture" or (style and _OFF_SCREEN.search(style)):
        goes = True
    elif (
        named == "hidden"
        or "hidden" in attrs
        or attrs.get("aria-hidden") == "true"
        or (style and _NOT_DISPLAYED.search(style))
    ):
        goes = not _opens(node)
    elif named == "menu":  # a script may fill it in, below its label
        goes = _is_links(node) or (_is_label(node) and node.css_first("pre, img") is None)
    elif node.tag == "aside":
        goes = _is_links(node) or not any(map(str.isalpha, node.text()))
    elif named == "permalink":
        goes = not any(map(str.isalnum, node.text())) or node.css_first(".sr-only") is not None
    elif named == "gutter":
        goes = "".join(node.text().split()).isdigit()
    elif named == "code label":
        goes = node.next is not None and node.next.tag == "pre"
    elif named == "widget":
        goes = node.css_first(_NO_WIDGET) is None and _letters(node.text()) < _BANNER
    else:
        goes = node.tag == "form" and node.css_first(_SEARCH_FIELD) is not None
    # A theme may put any class on the element that holds the whole page.
    return goes and node.css_first("h1") is None


@lru_cache(maxsize=1 << 12)
def _named(classes: str) -> str:
    """What an element's classes say that it is."""
    names = re.sub(r"(?<=[a-z])(?=[A-Z])|_+", "-", classes).lower().split()
    for kind, pattern in markup.PARTS_BY_CLASS.items():
        if any(map(pattern.fullmatch, names)):
            shown_when_wide = kind == "hidden" and markup.SHOWN_AGAIN.search(classes)
            return "" if shown_when_wide else kind
    return ""


def _opens(node: LexborNode) -> bool:
    """Whether a hidden part is an inactive tab, a folded section or a streamed page's text."""
    if node.attrs.get("hidden") == "until-found":
        return True
    if node.tag in _INLINE or node.tag == "form":
        return False
    for each in filter(None, (node, node.parent, node.parent and node.parent.parent)):
        said = " ".join(each.attrs.get(name) or "" for name in ("role", "class", "id"))
        if each.tag not in ("main", "body", "html") and markup.OPENS_ON_A_CLICK.search(said):
            return True
    if node.attrs.get("aria-hidden") == "true":
        return False
    return node.css_first("pre, table, h2, h3") is not None or _letters(node.text()) > _BANNER


def _is_label(node: LexborNode) -> bool:
    return node.css_first("h1, p") is None and len(words_of(node)) < 30


def _is_links(node: LexborNode) -> bool:
    return 3 * sum(_letters(link.text()) for link in node.css("a")) > 2 * _letters(node.text())


def _above_the_title(main: LexborNode) -> list[LexborNode]:
    """Menus and breadcrumbs with no name: what stands before the title and is links, not prose."""
    found: list[LexborNode] = []
    node = main.css_first("h1")
    while node is not None and node.mem_id != main.mem_id:
        before = node.prev
        while before is not None:
            is_bare = before.is_element_node and before.css_first("p, pre, table, h2") is None
            if is_bare and before.css_first("a[href]") is not None:
                found += [before] if _letters(before.text()) < 100 or _is_links(before) else []
            before = before.prev
        node = node.parent
    return found


def _pager(main: LexborNode) -> list[LexborNode]:
    """The links to the pages before and after, where they come last and have no name."""
    last = _last_in(main)
    while last is not None and last.tag in ("div", "section"):
        if 0 < len(links := last.css("a")) <= 2 and _is_links(last):
            # Where arrows stand for the words, each link has its page's name as its `title`.
            is_bare = all(link.attrs.get("title") == words_of(link) for link in links)
            return [last] if is_bare or any(_NEXT.search(words_of(a)) for a in links) else []
        last = _last_in(last)
    return []


def _last_in(node: LexborNode) -> LexborNode | None:
    last = node.last_child
    while last is not None and not (last.is_element_node and last.text().strip()):
        last = last.prev
    return last


def _dates(main: LexborNode, text: str) -> Iterator[LexborNode]:
    """Lines such as "Last updated on 3 May", in a theme that gives them no class."""
    if any(words in text for words in markup.LAST_UPDATED):
        for node in _below(main, ":is(p, div):not(table *, li *, dd *, pre *):not(:has(p, div))"):
            if _DATED.fullmatch(words_of(node)) and not _is_written(node):
                yield node


def _is_written(line: LexborNode) -> bool:
    """Whether it is a plain paragraph among the author's others, as Markdown gives them."""
    holder = line.parent
    if holder is None or line.tag != "p" or line.attributes or line.css_first("time, span, a"):
        return False
    texts = (node for node in holder.iter() if node.tag in _PROSE and node.mem_id != line.mem_id)
    return holder.tag == "blockquote" or any("class" not in node.attrs for node in texts)
