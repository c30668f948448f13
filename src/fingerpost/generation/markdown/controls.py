"""What on a page is there to be pressed, and not to be read."""

import re
from collections import defaultdict
from html import escape
from itertools import islice
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fingerpost.core.generators import markup
from fingerpost.formats.html import select
from fingerpost.formats.main_text import words_of
from fingerpost.generation.markdown.nodes import (
    HEADINGS,
    ancestors,
    beside,
    children,
    classes,
    in_a_sentence,
    is_within,
    letters,
    letters_outside,
    remove_all,
    rewrite,
)
from fingerpost.generation.markdown.rendered import squeezed

_MENUS = "nav, select, [role=menu], [role=navigation]"
_CONTROLS = f"button, {_MENUS}"
_CONTENT = "h1, pre, table, dl, code, img"
_LONGEST_LABEL, _LONGEST_NOTE = 40, 200
#: The key that presses a button.
_KEYS = "a[class] > :is(kbd, .key, .kbd)"
#: The most parts that a block of code and its toolbars come in.
_BESIDE_CODE = 6
_WAITS = re.compile(r"\b(loading|spinner|skeleton)\b")


def keep_worded_buttons(tree: LexborHTMLParser) -> None:
    """A question that unfolds its answer is a button too, and so may be a term or a link."""
    for button in reversed(tree.css("button:not([role=tab])")):
        holder, words = button.parent, words_of(button)
        if not words:
            continue
        if _names_a_branch(button):
            button.unwrap()
            continue
        if holder is None or not any(map(str.isalnum, words)) or is_within(button, "pre", "nav"):
            continue
        acts = holder.tag == "td" and markup.INTERFACE_WORDS.fullmatch(squeezed(words))
        copies = re.search("copy|clipboard", classes(button))
        if (acts or copies) and button.css_first("code") is None:
            continue
        is_all = re.fullmatch("h[1-6]|a|dt|th|td", holder.tag or "") and words == words_of(holder)
        is_all = is_all and not (holder.attrs.get("href") or "").startswith("#")
        if is_all or (holder.tag in ("p", "li", "td") and in_a_sentence(button)):
            button.unwrap()
        elif button.css_first(f"code, {HEADINGS}") is not None or _unfolds_text(button):
            rewrite(button, button.inner_html or "")


def _names_a_branch(button: LexborNode) -> bool:
    """As a folder in a tree of files does. A menu's branches hold links."""
    item, branch = button.parent, beside(button)
    if item is None or item.tag != "li" or beside(button, before=True) is not None:
        return False
    if branch is None:  # an empty folder, in another
        return is_within(item, "li")
    return item.css_first("a[href]") is None and branch.tag in ("ul", "ol")


def keep_unspoken(tree: LexborHTMLParser) -> None:
    """A key's name, or a dot between two facts, may be hidden from screen readers alone."""
    for name in tree.css(":is(kbd, code)[aria-hidden=true]"):
        del name.attrs["aria-hidden"]
    for key in reversed(tree.css("kbd:empty")):
        named = ((key.attrs.get(name), system) for name, system in markup.KEYS_BY_SYSTEM.items())
        said = (f"<kbd>{escape(keys)}</kbd> ({system})" for keys, system in named if keys)
        rewrite(key, ", ".join(said), "span")
    for dot in reversed(tree.css("p > * + span[aria-hidden=true]:not(:last-child)")):
        if dot.text().strip() in ("·", "•", "|"):
            dot.replace_with(f" {dot.text().strip()} ")


def keep_attributions(tree: LexborHTMLParser) -> None:
    """Pruning takes every `<footer>`, though one may name whom a quotation is from."""
    for node in reversed(tree.css("blockquote > footer, figure > footer")):
        rewrite(node, node.inner_html or "")


def _unfolds_text(button: LexborNode) -> bool:
    name, around = button.attrs.get("aria-controls"), button.parent and button.parent.parent
    if not name or around is None or "aria-expanded" not in button.attrs:
        return False
    panel = next((node for node in around.css("[id]") if node.id == name), None)
    if panel is None or panel.css_first("p") is None or panel.css_first(f"h1, {_CONTROLS}"):
        return False
    return letters_outside(panel, "a") > _LONGEST_LABEL and panel.attrs.get("role") != "dialog"


def drop_labels_of_controls(tree: LexborHTMLParser) -> None:
    """Pruning takes the menu or the buttons, and would leave "On this page" or "Did this help?"."""
    found = []
    # Most menus lie outside the main text, and go whole.
    controls = (tree.css_first("main") or tree).css(f"button + button:not([role=tab]), {_MENUS}")
    for control in {(each.parent or each).mem_id: each for each in controls}.values():
        box = None
        for above in ancestors(control):
            if above.tag not in ("div", "details", "section", "aside", "form", "fieldset"):
                break
            if above.css_first(_CONTENT) is not None or _heads_code(above):
                break
            if letters_outside(above, _CONTROLS) > _LONGEST_LABEL:
                break
            box = above
            if letters_outside(above, _CONTROLS) > 0:
                break
        if box is not None and not is_within(box, "li", "td", "dd"):
            found.append(box)
    remove_all(found)


def _heads_code(node: LexborNode) -> bool:
    """A file's name stands beside the buttons of its code."""
    code = node.parent.css_first("pre") if node.parent else None
    if code is None or node.parent is None or len(children(node.parent)) > _BESIDE_CODE:
        return False
    return letters(node.parent) == letters(node) + letters(code)


def drop_controls(main: LexborNode, page_url: str) -> None:
    links = [link for link in main.css("a[href]") if _acts_on_page(link, page_url)]
    pagers = [_pager_of(link, main) for link in select(main, markup.NEIGHBOUR_LINKS)]
    unread = [node for node in select(main, markup.NOT_FOR_READING) if _is_unread(node)]
    icons = [node for node in select(main, markup.ICON_FONTS) if _is_icon(node)]
    waiting = [
        node
        for node in select(main, "div:is([class*=loading], [class*=spinner], [class*=skeleton])")
        if _WAITS.search(classes(node)) and _is_short(node, _LONGEST_LABEL)
    ]
    keys = [key for key in select(main, _KEYS) if letters(key) == 1 and in_a_sentence(key)]
    feet = [foot for foot in select(main, markup.FOOTERS) if _is_foot(foot, main)]
    found = [*links, *filter(None, pagers), *unread, *icons, *waiting, *keys, *feet]
    found += (*_invitations(links), *_widgets(main))
    for summary in filter(_only_unfolds, main.css("summary")):
        if "source" in summary.text().lower():  # or it would be read as an example
            summary.inner_html = "Source code"
        else:
            found.append(summary)
    found += filter(_dates_the_page, main.css("div[class]:has(> a[href*='/commit/'])"))
    found += (item for item in main.css("li:has(> hr:only-child)") if not letters(item))
    found += (node for node in main.css("a span[class]:last-child") if _is_notice(node))
    found += (*_leads_on(main, page_url), *_anchors(main), *select(main, markup.THEME_PARTS))
    found += (node for node in main.css("span[style*=none]:not(pre *)") if _is_undisplayed(node))
    found += _ways_back(main)
    remove_all([node for node in found if node.mem_id != main.mem_id])


def _ways_back(main: LexborNode) -> list[LexborNode]:
    """From a footnote or a citation to each place that refers to it."""
    links = main.css("a[href*='#']") if "↩" in main.text() else []
    return [link for link in links if re.fullmatch(r"\s*↩[\W\d]*", link.text())]


def _leads_on(main: LexborNode, page_url: str) -> list[LexborNode]:
    """A summary's "Read more", where the rest is on this page or its card links to it already."""
    own = ("", page_url.rpartition("/")[2])
    return [
        link
        for link in main.css("a[href]:last-of-type:not(h1 *, h2 *, h3 *, h4 *, h5 *, h6 *)")
        if markup.READ_MORE.fullmatch(squeezed(link.text())) and not link.text().islower()
        if (after := beside(link)) is None or after.tag == "br"
        if (link.attrs.get("href") or "").partition("#")[0] in own or _repeats_a_link(link)
    ]


def _repeats_a_link(link: LexborNode) -> bool:
    address = link.attrs.get("href")
    is_written = link.parent is not None and link.parent.tag == "p" and not link.parent.attributes
    for box in islice(ancestors(link), 3):
        if is_written and len(box.css(HEADINGS)) > 1:  # the page, and no card
            break
        others = (other for other in box.css("a[href]") if other.mem_id != link.mem_id)
        if any(other.attrs.get("href") == address for other in others):
            return True
        if box.tag in ("li", "td", "article"):
            break
    return False


def _widgets(main: LexborNode) -> list[LexborNode]:
    """Where no element marks the main text, it takes in all that the theme sets around it."""
    named = select(main, markup.AROUND_A_POST) if main.tag == "body" else []
    short = (node for node in named if _is_short(node, _LONGEST_NOTE))
    return [node for node in short if node.css_first("h2, p:not([class])") is None]


def _only_unfolds(summary: LexborNode) -> bool:
    """A twin has nothing folded, so "Show code" would ask for what is there already."""
    label = squeezed(summary.text())
    return bool(markup.FOLD_LABEL.fullmatch(label)) and summary.css_first("code, a") is None


def _dates_the_page(line: LexborNode) -> bool:
    """With the last commit's subject, which may be of any length."""
    is_dated = line.text(deep=False).strip().lower().startswith(markup.LAST_UPDATED)
    return is_dated and _is_short(line, 2 * _LONGEST_LABEL)


def _is_notice(node: LexborNode) -> bool:
    return bool(markup.LINK_NOTICE.fullmatch(squeezed(node.text())))


def _is_short(node: LexborNode, most: int) -> bool:
    return node.css_first("h1, pre, table") is None and letters_outside(node, "a") <= most


def _is_undisplayed(node: LexborNode) -> bool:
    is_hidden = re.search(r"(^|;)\s*display:\s*none", node.attrs.get("style") or "")
    return bool(is_hidden) and in_a_sentence(node)


def _is_foot(node: LexborNode, main: LexborNode) -> bool:
    """A card may have a footer too."""
    is_pages = "©" in node.text() or (main.tag == "body" and len(main.css("div.footer")) < 2)
    return is_pages and node.css_first("h1, pre") is None


def _acts_on_page(link: LexborNode, page_url: str) -> bool:
    """It edits the page, or hands its address to another site: to share it, or to ask about it."""
    address, _, query = (link.attrs.get("href") or "").partition("?")
    own = page_url.partition("://")[2].removesuffix(".html").rstrip("/")
    _, named, rest = unquote(query).partition(own)
    hands_over = named and "/" in own and not re.match(r"/?(?!index\.)[\w-]", rest)
    shares = query and markup.SHARE_ADDRESS.search(f"{address}?{query}")
    acts = hands_over or shares or markup.EDIT_ADDRESS.search(address)
    return bool(acts) and not in_a_sentence(link)


def _invitations(links: list[LexborNode]) -> list[LexborNode]:
    """The boxes that have only such links, under a label such as "Share this"."""
    gone = {link.mem_id for link in links}
    boxes = (box for link in links for box in islice(ancestors(link), 2) if box.tag == "div")
    return [
        box
        for box in boxes
        if len(box.css("a[href^=http]")) > 1
        and all(a.mem_id in gone for a in box.css("a[href]:not([href^='#'])"))
        and box.css_first(_CONTENT) is None
        and letters_outside(box, "a") <= _LONGEST_LABEL
    ]


def _pager_of(link: LexborNode, main: LexborNode) -> LexborNode | None:
    pager = None if in_a_sentence(link) else link
    for above in ancestors(link):
        is_small = letters_outside(above, "a") <= 2 * _LONGEST_LABEL and len(above.css("a")) <= 6
        if above.mem_id == main.mem_id or not is_small or above.css_first(f"pre, {HEADINGS}"):
            break
        if all(p.css_first(markup.NEIGHBOUR_LINKS) for p in above.css("p:not(a *)")):
            pager = above
    return pager


def _is_unread(node: LexborNode) -> bool:
    is_marked = node.attrs.get("role") in ("toolbar", "progressbar") or any(
        name in node.attrs for name in ("data-pagefind-ignore", "data-nosnippet")
    )
    if not (is_marked or markup.UNREAD_CLASS.search(node.attrs.get("class") or "")):
        return False
    line = node.parent
    if node.tag == "a" and not is_marked and line and line.tag == "p" and not line.attributes:
        return False  # the author's, though of no use on paper
    others = (beside(node), beside(node, before=True))
    if len(node.css("p")) > 1 and any(words_of(other) == words_of(node) for other in others):
        return ":hidden" in classes(node)  # the same again, for a narrow screen
    # In a cell, it may say what an icon shows.
    cell = next((above for above in ancestors(node) if above.tag in ("td", "th")), None)
    is_value = cell is not None and not (is_within(node, "a") and letters(cell) > letters(node))
    is_text = is_value or is_within(node, "pre") or len(node.css("p")) > 1
    is_text = is_text or node.css_first("code, li:not(:has(a)), details details") is not None
    return not is_text and _is_short(node, _LONGEST_NOTE)


def _is_icon(node: LexborNode) -> bool:
    """In a table, `check` or `close` is all that a cell says."""
    return bool(re.fullmatch("[a-z0-9_]+", words_of(node))) and not is_within(node, "td", "th")


def _anchors(main: LexborNode) -> list[LexborNode]:
    """The links beside headings that all say the same, such as "Link to this section"."""
    by_words: defaultdict[str, list[LexborNode]] = defaultdict(list)
    for heading in select(main, HEADINGS):
        for link in heading.css("a[href^='#']"):
            words, name = words_of(link), link.attrs.get("href") or ""
            is_named = re.sub(r"[\W_]", "", words.lower()) in re.sub(r"[\W_]", "", name.lower())
            if words != words_of(heading) and not is_named and link.css_first("code") is None:
                by_words[words] += [link] if name[1:] == heading.id else []
    return [link for links in by_words.values() if len(links) > 1 for link in links]
