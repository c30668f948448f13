"""A page's menus: each link, with the labels that it stands under. No theme is known by name."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import unescape
from itertools import groupby, takewhile
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fingerpost.core import urls
from fingerpost.core.generators.names import (
    ICON_BY_NAME,
    MENU_AFFIX,
    MENU_CHAPTER,
    MENU_FILE,
    OVERFLOW_BUTTON,
    REFERENCE_HEADING,
    SIDEBAR_FURNITURE,
)
from fingerpost.formats.html import base_of, parse_tree, select
from fingerpost.generation.labels import is_contents, is_edition_name, is_interface_text
from fingerpost.generation.markup import tidy

_MENUS = "nav, [role=navigation], aside, header, [class*=sidebar], [id*=sidebar], .navbar"
_NOT_MENUS = (
    "footer, [role=contentinfo], [class*=breadcrumb], [aria-label*=readcrumb], "
    "[class*=paginat], [class*=prev-next], .page-navigation, .sr-only, .visually-hidden, "
    "a[accesskey=u], a[accesskey=U], a[rel=up], "
    # A switcher's link to this very page would give it the name of its language.
    "[class*=lang i][class*=switch i], [class*=locale i][class*=switch i], "
    # Links to this page as slides or PDF, which would give it the name of a format.
    "[class*=alternate-formats], "
    # A banner's buttons urge, and name no page.
    "header[class*=hero i] a:is([class*=button i], [class*=btn]), "
    # Footnotes and callouts, which stand in the running text.
    "aside[class*=footnote], aside[role=note],"
    f"main p ~ aside, article p ~ aside, [role=main] p ~ aside, {ICON_BY_NAME}, "
    f"{SIDEBAR_FURNITURE}"
)
_CURRENT_TABS = ", ".join(
    f"{top} a{mark}"
    for top in ("header", ".navbar")
    for mark in (".active", "[class*='--active']", "[data-active=true]")
)
_UNSEEN = ["script", "style", "svg", "template", "select", "form"]
_CONTENT = (
    "main, article, [role=main], pre, h1:not(:has(a)) ~ p ~ p, h1 > a[href^='#']:not([href='#'])"
)
_SENTENCE = re.compile(r"(\S+ ){3}.*[^.][.!]")
_ORNAMENTS = "¶¤#§🔗▾▸▼►›»❯❱:： "
_ESCAPED = re.compile(r"\w&lt;.*&gt;| &amp; ")
_LONGEST_LABEL, _LONGEST_HEADING = 60, 80
#: A label has a letter, or is a year or a version. Any other number is a count.
_NAME = re.compile(r"[^\W\d_]|^(19|20)\d\d$|^\d+(\.\d+)+$")
_A_RELEASE = re.compile(r"\d\.[\dx]|\bv\d")
_DEEPEST = 80
_SECOND_LINE = "* + :is(p, small, .block, .d-block, [class*=desc], [class*=subtitle]), div + div"
_BADGE = "[class*=badge i], a [class*=count]:not([class*=account])"
_ANCHOR = "a[href^='#']:not([href='#'], [role=button], [aria-expanded])"
_CONTROLS = "button, [role=button], label[for]"
_TOOLS = (
    "kbd, input:not([type=checkbox], [type=radio]), [class*=search i], [id*=search i],"
    "[aria-label*=search i], [class*=switch i], .version"
)
_RULE = re.compile(r"\b(divider|separator)\b|^spacer$")
#: Holds a button that would show more links, had a script fetched them.
_FOLDED = "[aria-expanded=false], [data-state=closed]"


class MenuLink(NamedTuple):
    url: str
    label: str
    #: The labels above it, outermost first.
    trail: tuple[str, ...]
    #: Whether the trail's last label is this link's own.
    heads: bool = False
    #: Whether it leads to a place within a page.
    is_inner: bool = False
    #: Whether its menu is the bar at the top of the page.
    is_at_top: bool = False


@dataclass(frozen=True, slots=True)
class _Part:
    """An element, reduced to its links or, having none, to its words."""

    tag: str
    words: str = ""
    url: str = ""
    parts: tuple["_Part", ...] = ()
    links: int = 0
    has_list: bool = False
    has_nav: bool = False
    #: Words on a button, which label nothing but the list that it opens.
    is_control: bool = False
    #: An item of the menu that opens, whatever its tag.
    is_folder: bool = False
    is_inner: bool = False
    #: A chapter with no page, which labels its own list at most.
    is_draft: bool = False
    #: A line across the menu, or a chapter after the last part. The group above it ends there.
    ends_group: bool = False


def clean_label(text: str) -> str:
    # Some builders escape a label twice.
    whole = tidy(unescape(text) if _ESCAPED.search(text) else text)
    label = whole.rstrip(_ORNAMENTS)
    if label.count("«") > label.count("»") and "»" in whole[len(label) :]:  # it closes a quotation
        return whole[: whole.index("»", len(label)) + 1]
    # The sharp in `C#` is no permalink.
    return label + "#" if re.search(r"\b[A-G]$", label) and f"{label}#" in text else label


def read_menus(tree: LexborHTMLParser, url: str) -> list[list[MenuLink]]:
    """The largest first. It uses up the tree."""
    base = base_of(tree, url)
    tree.strip_tags(_UNSEEN, recursive=True)
    for node in reversed(select(tree, _NOT_MENUS)):
        if node.tag not in ("html", "body") and node.css_first("h1") is None:
            node.remove()
    for button in tree.css(OVERFLOW_BUTTON):
        if (item := button.parent) and (links := item.css_first("ul")):
            button.remove()
            links.unwrap()
            item.unwrap()
    # Themes put `has-sidebar` on the wrapper of the whole page, too.
    found = [node for node in tree.css(_MENUS) if node.css_first(_CONTENT) is None]
    ids = {node.mem_id for node in found}
    outermost = (node for node in found if not any(up.mem_id in ids for up in _above(node)))
    menus = [
        (_is_at_top(node), _menu_of(_reduce(node, base, 0)))
        for node in {node.mem_id: node for node in outermost}.values()
    ]
    bar = max((menu for is_at_top, menu in menus if is_at_top), key=len, default=[])
    own = (
        [link._replace(is_at_top=True) for link in menu] if is_at_top else _without_bar(menu, bar)
        for is_at_top, menu in menus
    )
    return sorted((_without_title(menu) for menu in own if menu), key=len, reverse=True)


def _is_at_top(menu: LexborNode) -> bool:
    classes = (menu.attrs.get("class") or "").split()
    return (menu.tag == "header" or "navbar" in classes) and not re.search("side", "".join(classes))


def _without_bar(menu: list[MenuLink], bar: list[MenuLink]) -> list[MenuLink]:
    """A sidebar may open with the links of the bar at the top, for a narrow screen."""
    if not menu or menu[0] not in bar[:2]:
        return menu
    pairs = zip(menu, bar[bar.index(menu[0]) :], strict=False)
    same = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
    if same < max(3, len(bar) - 2):
        return menu
    # One that leads to several of those pages again is of the whole site.
    again = {link.url for link in menu[:same]} & {link.url for link in menu[same:]}
    kept = [link._replace(is_at_top=True) for link in menu[:same]] if len(again) > 1 else []
    return [*kept, *menu[same:]]


def current_tabs(html: str, url: str) -> list[MenuLink]:
    """The links at the top of a page that are marked as leading to the part that it is in."""
    tree = parse_tree(html)
    base = base_of(tree, url)
    marked = ((node, _target(node, base)) for node in tree.css(_CURRENT_TABS))
    links = (MenuLink(target, _label_of(node), ()) for node, target in marked if target)
    named = (link for link in links if 0 < len(link.label) <= _LONGEST_LABEL)
    return [link for link in named if not is_edition_name(link.label)]


def menu_files(html: str, url: str) -> list[str]:
    """The files that hold a page's menus, where it has a script load them."""
    named = MENU_FILE.findall(html)[:2] if 'rel" content' in html or "toc.html" in html else []
    return list(filter(None, (urls.resolve(url, "".join(found)) for found in named)))


def read_menu_file(html: str, url: str) -> list[MenuLink]:
    tree = parse_tree(html)
    tree.strip_tags(_UNSEEN, recursive=True)
    whole = _reduce(tree.body, base_of(tree, url), 0) if tree.body else _Part("")
    return _without_title(_menu_of(whole))


def read_contents(html: str, url: str) -> list[MenuLink]:
    """The links of a page of contents, each under its headings. Those in sentences come last."""
    tree = parse_tree(html)
    base = base_of(tree, url)
    tree.strip_tags(["nav", "aside", "footer"], recursive=True)
    main = tree.css_first("main, [role=main]") or tree.body
    found: list[MenuLink] = []
    in_prose: list[MenuLink] = []
    above: dict[str, str] = {}
    for node in main.css("h2, h3, a[href]") if main else ():
        if (tag := node.tag or "") != "a":
            above = {level: text for level, text in above.items() if level < tag}
            # A heading that is a link is an item, such as a post, and those below it are its own.
            is_item = any(_target(link, base) for link in (*node.css("a"), *_above(node)))
            label = clean_label(node.text())
            is_stock = is_contents(label) or REFERENCE_HEADING.fullmatch(label)
            if is_item or (not is_stock and 0 < len(label) <= _LONGEST_HEADING):
                above[tag] = "" if is_item else label
        elif target := _target(node, base):
            link = MenuLink(
                target, clean_label(node.text()), tuple(takewhile(bool, above.values()))
            )
            (in_prose if _is_in_a_sentence(node) else found).append(link)
    return [*found, *in_prose]


def _is_in_a_sentence(link: LexborNode) -> bool:
    around = link.parent
    if around is None or around.tag != "p" or (around.parent and around.parent.tag == "li"):
        return False
    first = around.first_child
    return bool(first and first.is_text_node and first.text().strip())


def _above(node: LexborNode) -> Iterator[LexborNode]:
    parent = node.parent
    while parent is not None:
        yield parent
        parent = parent.parent


def _target(node: LexborNode, base: str) -> str | None:
    if node.tag != "a":
        return None
    href = (node.attrs.get("href") or "").strip()
    is_own_item = "current" in (node.attrs.get("class") or "") or "aria-current" in node.attrs
    if href in ("", "#") and is_own_item:
        return base
    return urls.resolve(base, href) if href and href[0] != "#" else None


def _reduce(node: LexborNode, base: str, depth: int) -> _Part:
    tag = node.tag or ""
    if target := _target(node, base):
        label = _label_of(node)
        is_inner = bool((node.attrs.get("href") or "").partition("#")[2])
        return _Part(tag, label, target, links=int(bool(label)), is_inner=is_inner)
    if node.css_first("a[href]") is None or depth > _DEEPEST:
        return _words(node)
    children = [child for child in node.iter() if child.is_element_node]
    parts = [_reduce(child, base, depth + 1) for child in children]
    # A folded group has no links until it is opened, and says nothing of the group after it.
    items = {_shape(child) for child, part in zip(children, parts, strict=True) if part.links}
    parts = [
        _Part(part.tag) if part.is_control and _shape(child) in items else part
        for child, part in zip(children, parts, strict=True)
    ]
    if not (links := sum(part.links for part in parts)):
        return _words(node)
    # One link and a list may be a logo and a menu. Several such pairs are the menu's groups.
    if sum(map(_is_headed_list, parts)) > 1:
        parts = [replace(part, is_folder=True) if _is_headed_list(part) else part for part in parts]
    classes = (node.attrs.get("class") or "").split()
    own = _Part("", clean_label(node.text(deep=False)) if tag in ("li", "button") else "")
    return _Part(
        tag,
        parts=(own, *parts),
        links=links,
        has_list=tag in ("ul", "ol") or any(part.has_list for part in parts),
        has_nav=tag == "nav" or any(part.has_nav for part in parts),
        is_folder=tag in ("li", "details", "section") or node.attrs.get("data-state") == "open",
        ends_group=MENU_AFFIX in classes and MENU_CHAPTER in classes,
    )


def _label_of(link: LexborNode) -> str:
    """Less the line below it, where a menu's item is a card that says what it leads to."""
    label = clean_label(link.text())
    may_have_badge = label[-1:].isdigit() or (link.last_child and link.last_child.prev)
    label = _without_badge(label, link) if may_have_badge else label
    below = link.css_first(_SECOND_LINE) if label.count(" ") > 2 else None
    if below is None or (said := tidy(below.text())).count(" ") < 2:
        return label
    first = label.partition(said)[0].strip()
    return first if re.search(r"[^\W\d_]{2}", first) and not re.search(r"\d$", first) else label


def _without_badge(label: str, node: LexborNode) -> str:
    badge = node.css_first(_BADGE)
    return (clean_label(label.removesuffix(tidy(badge.text()))) if badge else "") or label


def _shape(node: LexborNode) -> tuple[str | None, str]:
    """What the items of one menu share, and a label and its list do not."""
    is_item = node.tag in ("li", "details", "section")
    return node.tag, "" if is_item else (node.attrs.get("class") or "").partition(" ")[0]


def _is_headed_list(part: _Part) -> bool:
    said = [child for child in part.parts if child.links or child.words]
    return len(said) == 2 and bool(said[0].url) and said[1].tag in ("ul", "ol")


def _words(node: LexborNode) -> _Part:
    """What may label links. A list of the page's own headings does not, nor does a search box."""
    tag, words = node.tag or "", clean_label(node.text(separator=" "))
    if not words:
        marks = " ".join(filter(None, map(node.attrs.get, ("class", "role"))))
        is_rule = _RULE.search(marks) or node.css_first("hr") is not None
        return _Part(tag, ends_group=bool(is_rule))
    is_own_item = tag == "li" and (
        re.search("current|active", node.attrs.get("class") or "") or node.css_first(_ANCHOR)
    )
    if is_own_item or node.css_first(f"ul, ol, {_TOOLS}") is not None:
        return _Part(tag)
    control = node.css_first(_CONTROLS)
    # A folded group is an item with its links missing, and says nothing of the next one.
    is_item = control is not None and control.mem_id != node.mem_id and control.next is not None
    if (
        is_interface_text(words)
        or _SENTENCE.fullmatch(words)
        or (is_item and node.css_first(_FOLDED) is not None)
    ):
        return _Part(tag)
    is_control = control is not None or tag.endswith("button")
    is_draft = MENU_CHAPTER in (node.attrs.get("class") or "").split()
    return _Part(tag, _without_badge(words, node), is_control=is_control, is_draft=is_draft)


def _menu_of(whole: _Part) -> list[MenuLink]:
    return _whole_pages(_without_switchers(list(_links(whole, ()))))


def _links(part: _Part, trail: tuple[str, ...]) -> Iterator[MenuLink]:
    """Words ahead of links label them, and so does an item's link ahead of its own list."""
    if part.url:
        yield MenuLink(part.url, part.words, trail, is_inner=part.is_inner)
        return
    linked = [child for child in part.parts if child.links]
    if part.is_folder and len(linked) == 2 and _heads(linked[0], linked[1], part):
        yield from _headed(linked[0], linked[1], trail)
        return
    label, waiting = _Part(""), deque(part.parts)
    # A label that a list follows at once is that list's, and not the next link's or list's.
    has_its_list = is_first = False
    # Lines between all the items divide nothing.
    has_breaks = 2 * sum(c.ends_group and not c.links for c in part.parts) <= len(linked)
    # A lone label at the top is the title of all that follows.
    said = [child for child in part.parts if child.links or child.words]
    is_titled = all(child.links for child in said[1:]) and not all(c.links for c in said)
    while waiting:
        child = waiting.popleft()
        is_past_its_list = has_its_list and _is_one(child)
        is_break = child.ends_group and has_breaks and not is_first
        if (is_past_its_list or is_break) and not (part.is_folder or is_titled):
            label = _Part("")
        if not child.links:
            is_name = _NAME.search(child.words) and len(child.words) <= _LONGEST_LABEL
            if is_name and child.is_draft and waiting and _is_bare_list(waiting[0]):
                yield from _links(
                    waiting.popleft(), _under(_under(trail, label.words), child.words)
                )
            elif is_name and not child.is_draft:
                label, has_its_list, is_first = child, False, True
            continue
        is_list = child.tag in ("ul", "ol")
        is_alone = (part.links == 1 and not child.has_list and part.tag != "section") or (
            (has_its_list or label.is_control) and bool(child.url)
        )
        is_alone |= has_its_list and is_list and not part.is_folder
        has_its_list |= (is_list or child.links > 1) and not child.is_folder and is_first
        is_first = False
        is_toggle = label.is_control and child.has_nav and not part.is_folder
        under = trail if is_alone or is_toggle else _under(trail, label.words)
        if part.tag in ("ul", "ol") and waiting and _is_bare_list(waiting[0]) and _is_one(child):
            yield from _headed(child, waiting.popleft(), under)
        else:
            yield from _links(child, under)
        label = _Part("") if label.is_control else label


def _is_one(part: _Part) -> bool:
    return part.links == 1 and not part.has_list


def _heads(first: _Part, rest: _Part, item: _Part) -> bool:
    return _is_one(first) and (rest.has_list or rest.links > 1 or item.tag == "div")


def _is_bare_list(part: _Part) -> bool:
    """A list that is an item of another list, and so belongs to the item before it."""
    said = [child for child in part.parts if child.links or child.words]
    inner = said[0] if part.tag == "li" and len(said) == 1 else part
    return inner.tag in ("ul", "ol") and inner.links > 0


def _headed(first: _Part, rest: _Part, trail: tuple[str, ...]) -> Iterator[MenuLink]:
    head = next(_links(first, trail))
    yield head._replace(trail=_under(trail, head.label), heads=True)
    yield from _links(rest, _under(trail, head.label))


def _under(trail: tuple[str, ...], label: str) -> tuple[str, ...]:
    return (*trail, label) if label and trail[-1:] != (label,) else trail


def _without_switchers(menu: list[MenuLink]) -> list[MenuLink]:
    """A label such as "v1.2" is a switcher's, unless several stand each over a folder of theirs."""
    labels = {name for link in menu for name in link.trail}
    names = {name for name in labels if is_edition_name(name) or _offers_versions(name, menu)}
    if not names:
        return menu
    below = {name: [link for link in menu if name in link.trail] for name in names}
    versions = {
        name
        for name, links in below.items()
        if name[-1].isdigit() and all(f"{name.lstrip('v')}/" in link.url for link in links)
    }
    if len(versions) > 1:
        names -= {name for version in versions for name in below[version][0].trail}
    kept = (groupby(name for name in link.trail if name not in names) for link in menu)
    return [
        link._replace(trail=tuple(name for name, _ in trail))
        for link, trail in zip(menu, kept, strict=True)
    ]


def _offers_versions(label: str, menu: list[MenuLink]) -> bool:
    """As "Acme version" does over "Acme 1.0" and "Acme 2.0", which each lead into a folder."""
    if not is_edition_name(label.rpartition(" ")[2]):
        return False
    links = [link for link in menu if label in link.trail]
    folders = {link.url.rstrip("/").rpartition("/")[0] for link in links}
    return len(folders) == len(links) > 1 and all(_A_RELEASE.search(k.label) for k in links)


def _whole_pages(menu: list[MenuLink]) -> list[MenuLink]:
    """A page's own headings, listed under it, neither name it nor make it a group."""
    inner = Counter(link.url for link in menu if link.is_inner)
    if not inner:
        return menu
    seen = {link.url for link in menu if not link.is_inner}
    kept: list[MenuLink] = []
    for link in menu:
        if not link.is_inner:
            kept.append(link)
        elif link.url not in seen:
            seen.add(link.url)
            kept.append(link if link.heads or inner[link.url] == 1 else link._replace(label=""))
    for n, link in enumerate(kept):
        is_alone = all(k.trail[: len(link.trail)] != link.trail for k in kept[n + 1 : n + 2])
        if link.heads and is_alone and link.url in inner and link.trail[-1:] == (link.label,):
            kept[n] = link._replace(trail=link.trail[:-1], heads=False)
    return kept


def _without_title(menu: list[MenuLink]) -> list[MenuLink]:
    """A label over a whole menu, such as "Navigation", groups nothing."""
    while len({link.trail[:1] for link in menu}) == 1 and menu[0].trail and not menu[0].heads:
        menu = [link._replace(trail=link.trail[1:]) for link in menu]
    return menu
