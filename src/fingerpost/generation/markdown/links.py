"""Links and images, with addresses that hold wherever the text is served."""

import re
from html import escape

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fingerpost.core import urls
from fingerpost.core.generators.markup import API_DESCRIPTION, API_VIEWERS, NO_ALT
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
from fingerpost.generation.markup import href
from fingerpost.generation.menus import clean_label
from fingerpost.site.site import Site

_ORNAMENT = re.compile(r"\b(logo|icon|avatar)\b")
_FOR_THE_DARK = re.compile(r"\b(only-dark|dark-(mode-)?only|themed-\w+-+dark|dark:block)\b")
_FILE_ICON = re.compile("^[📄🗃🔗]\ufe0f? ?(?=.)")
_LEADS_ON = re.compile(r"\b(link|more|cta|arrow)\b")
_FOR_AN_APP = re.compile(
    r"(mailto|tel|vscode[\w-]*):|(?!https?:|file:|javascript:)[a-z-]+://", re.I
)
_HAS_USER = re.compile(r"https?://[^/?\s]*@\S*\Z", re.I)
_LONGEST_LABEL = 30
#: An address that holds a picture, and is longer than this, holds more than an icon.
_ICON_ADDRESS = 4000


def plain_images(main: LexborNode, base: str) -> None:
    for large in reversed(main.css("a + a > img:only-child")):  # shown on a click on the small one
        link = beside(large.parent or large, before=True)
        small = link.css_first("a[href^='#'] > img") if link and link.is_element_node else None
        if small is not None and small.attrs.get("src") == large.attrs.get("src"):
            (large.parent or large).remove()
    for node in reversed(select(main, "img, video, audio, source, embed")):
        attrs = node.attributes
        # An image that loads late has a blank in `src` until it does.
        written = attrs.get("data-src") or attrs.get("src") or ""
        target, alt = absolute(base, written), " ".join((attrs.get("alt") or "").split())
        alt = "" if alt == NO_ALT else alt
        if node.tag != "img":
            if node.tag in ("video", "audio"):  # its words are for browsers that cannot play it
                node.inner_html = "".join(source.html or "" for source in node.css("source"))
            if target:
                node.attrs["src"] = target
            elif node.tag not in ("video", "audio"):
                node.remove()
        elif _is_needless(node, alt, written):
            node.remove()
        elif target and "emoji" not in classes(node):
            alt = alt.replace("[", "").replace("]", "")  # within a link, they would end it
            rewrite(node, f'<img src="{escape(target)}" alt="{escape(alt)}">', "span")
        elif not alt and len(written) > _ICON_ADDRESS and not is_within(node, "a"):
            node.replace_with("(Image)")
        else:
            node.replace_with(alt if not alt or "emoji" in classes(node) else f"(Image: {alt})")


def _is_needless(image: LexborNode, alt: str, address: str) -> bool:
    """An ornament with no name, or the same picture again in dark colours."""
    names, before = classes(image), beside(image, before=True)
    if not alt and (_ORNAMENT.search(names) or image.attrs.get("role") == "presentation"):
        return True
    is_dark = _FOR_THE_DARK.search(f"{names} {address.partition('#')[2]}")
    return bool(is_dark) and before is not None and before.tag == "img"


def link_frames(main: LexborNode, base: str, site: Site) -> None:
    """As a link to what each shows, unless that is a scrap of the site that is no page."""
    for node in reversed(main.css("iframe")):
        target = urls.resolve(base, node.attrs.get("src") or "") if node.attrs.get("src") else None
        if target and (not site.scope.on_host(target) or site.pages.find(target)):
            name = escape(node.attrs.get("title") or urls.host_of(target))
            rewrite(node, f'<a href="{escape(target)}">{name}</a>', "p")
        else:
            node.remove()


def link_api_descriptions(tree: LexborHTMLParser) -> None:
    """A reference that a script draws becomes a link to its source. Pruning takes scripts."""
    places = [place for place in select(tree, API_VIEWERS) if not words_of(place)]
    for place in reversed(places):
        scripts = (script.text() for script in tree.css("script:not([src])"))
        own = (text for text in scripts if len(places) == 1 or (place.id and place.id in text))
        if found := API_DESCRIPTION.search(" ".join((place.html or "", *own))):
            name = found[1].partition("?")[0].rstrip("/").rpartition("/")[2]
            rewrite(place, f'OpenAPI: <a href="{escape(found[1])}">{escape(name)}</a>', "p")


def drop_own_contents(main: LexborNode) -> None:
    """A list that only links to the page's own headings says nothing without its links."""
    lists = select(main, ":is(ul, ol):not(li *):has(a[href^='#'])")
    headings = {clean_label(node.text()) for node in main.css(HEADINGS)} if lists else set()
    found: list[LexborNode] = []
    for node in lists:
        links = [words_of(link) for link in node.css("a[href^='#']")]
        is_all = "".join(words_of(node).split()) == "".join("".join(links).split())
        known = sum(clean_label(link) in headings for link in links)
        if is_all and known >= 0.8 * len(links):
            found += _with_its_label(node, main)
    remove_all(found)


def drop_contents_panel(main: LexborNode, base: str, page_url: str) -> None:
    """The same as a box of links, which may each spell out the page's address."""
    boxes = select(main, "div:not(li *, td *):has(> a[href*='#'] + a[href*='#'])")
    headings = {clean_label(node.text()) for node in main.css(HEADINGS)} if boxes else set()

    def leads_to_heading(link: LexborNode) -> bool:
        address, _, fragment = (link.attrs.get("href") or "").partition("#")
        if not fragment or clean_label(link.text()) not in headings:
            return False
        target = urls.resolve(base, address) if address else page_url
        return (target or "").rstrip("/") == page_url.rstrip("/")

    found: list[LexborNode] = []
    for box in boxes:
        is_bare = not letters_outside(box, "a") and box.css_first(f"img, {HEADINGS}") is None
        if is_bare and all(map(leads_to_heading, box.css("a"))):
            found += _with_its_label(box, main)
    remove_all(found)


def _with_its_label(contents: LexborNode, main: LexborNode) -> list[LexborNode]:
    size = letters(contents)
    for above in ancestors(contents):
        is_more = letters(above) > size + _LONGEST_LABEL or above.css_first("h1, pre, img")
        if above.mem_id == main.mem_id or is_more:
            break
        contents = above
    label, after = beside(contents, before=True), beside(contents)
    if letters(contents) > size or label is None or letters(label) > _LONGEST_LABEL:
        return [contents]
    # A heading is the list's own only if nothing else stands under it.
    is_alone = after is None or after.tag in ("hr", "section", label.tag, "h1", "h2")
    is_heading = label.tag in ("h2", "h3", "h4") or label in main.css("h1")[1:]
    is_named = words_of(label).lower() == "table of contents"
    is_label = label.tag == "p" or (is_heading and (is_alone or is_named))
    if label.tag == "p" and re.search(r" \S+ .*:\Z", words_of(label)):
        return []  # the author's sentence, which the list completes
    is_sentence = words_of(label).endswith((".", "。")) or label.css_first("img, a[href^=http]")
    return [label, contents] if is_label and not is_sentence else [contents]


def drop_own_twin(main: LexborNode, base: str, page_url: str) -> None:
    """A button that offers the Markdown would lead the twin to itself. In a sentence it stays."""
    own = urls.twin_spellings(page_url)
    for node in reversed(main.css("a[href$='.md']:not(:is(p, li, td) a)")):
        if urls.resolve(base, node.attrs.get("href") or "") in own:
            node.remove()


def link_covered_cards(main: LexborNode) -> None:
    """An empty link that is stretched over a card goes to the name that it has as its own."""
    for cover in main.css("div > a[href]:empty:is([title], [aria-label])"):
        name = cover.attrs.get("title") or cover.attrs.get("aria-label")
        parts = (cover.parent or cover).css(f":is(div, p, span, {HEADINGS}):not(:has(*), a *)")
        for part in [part for part in parts if name and words_of(part) == name][:1]:
            address = escape(cover.attrs.get("href") or "")
            part.inner_html = f'<a href="{address}">{part.inner_html}</a>'
    for cover in reversed(main.css("div > a[href][class*=hide-link-text]")):
        if title := (cover.parent or cover).css_first("[class*=title]:not(:has(a))"):
            address = escape(cover.attrs.get("href") or "")
            title.inner_html = f'<a href="{address}">{title.inner_html}</a>'
            cover.remove()


def plain_links(main: LexborNode, base: str) -> None:
    for node in reversed(main.css("a")):
        written = (node.attrs.get("href") or "").strip()
        is_address = _FOR_AN_APP.match(written)
        target = written if is_address else absolute(base, written)
        if target and node.child is None and _is_left_blank(node):
            node.insert_child(target)
        if not (clean_label(node.text()) or node.css_first("img")) and (
            not target or not words_of(node)
        ):
            node.remove()  # a permalink, or an icon
        elif not target:  # within the page: a twin has no anchors, and is read whole
            node.unwrap(delete_empty=True)
        elif name := node.css_first(HEADINGS) or _first_of_several(node):
            # A card is one link around a name and a text.
            words = _FILE_ICON.sub("", words_of(name))
            name.inner_html = f'<a href="{escape(target)}">{escape(words)}</a>'
            _drop_invitation(node)
            node.unwrap()
        else:
            node.attrs["href"] = target
            if node.next is not None and node.next.tag == "a":  # a style sheet sets them apart
                node.insert_after(" ")
            if "title" in node.attrs:
                del node.attrs["title"]


def _is_left_blank(link: LexborNode) -> bool:
    """In a word's place in a sentence. An icon or an anchor has a class or a name."""
    before = link.prev
    is_bare = not {"class", "id", "name", "aria-hidden"} & link.attributes.keys()
    return is_bare and before is not None and before.is_text_node and bool(before.text().strip())


def _drop_invitation(card: LexborNode) -> None:
    """Its closing "Read more" leads nowhere once the link is on the name."""
    parts = [node for node in card.css(":is(p, div, span)[class]") if words_of(node)]
    for last in parts[-1:]:
        invites = _LEADS_ON.search(classes(last)) or words_of(last).endswith(("→", "»", "›"))
        is_last = words_of(card).endswith(words_of(last)) and last.css_first("a") is None
        if invites and is_last and letters(last) < _LONGEST_LABEL:
            last.remove()


def _first_of_several(link: LexborNode) -> LexborNode | None:
    lines = link.css(":is(p, div, div > span:first-child:has(+ div)):not(:has(p, div))")
    parts = [node for node in lines if words_of(node)]
    if len(parts) < 2 and not link.text(deep=False).strip():  # a style sheet may stack spans
        parts = [node for node in children(link) if words_of(node) and node.tag != "code"]
        if len(parts) < 2 or in_a_sentence(link) or max(map(letters, parts[1:])) < _LONGEST_LABEL:
            return None
        for part in reversed(parts):
            rewrite(part, part.html or "")
        parts = [node for node in children(link) if node.tag == "div"]
    return parts[0] if len(parts) > 1 else None


def absolute(base: str, written: str) -> str:
    address, mark, fragment = written.partition("#")
    target = urls.resolve(base, address) if address else None
    if target and _HAS_USER.match(address):  # which is no part of a page's name, but of a link's
        target = address
    return href(target) + mark + fragment.replace(" ", "%20") if target else ""
