"""The one way from a page to its Markdown."""

import re
from collections import Counter
from collections.abc import Iterator
from html import escape, unescape
from itertools import islice, takewhile
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fingerpost.core.hashes import sample_key
from fingerpost.formats.html import base_of, main_of, select, without_colours
from fingerpost.formats.main_text import words_of
from fingerpost.formats.markdown.writer import Style, markdown_of
from fingerpost.generation.markdown.blocks import (
    find_tables,
    is_callout,
    join_sublists,
    keep_asides,
    keep_letters,
    name_callouts,
    nest_folds,
    open_cards,
    plain_tables,
    quote_callouts,
)
from fingerpost.generation.markdown.check.doubts import Doubt, Repeats, is_field
from fingerpost.generation.markdown.check.shown import Shown, shown_on
from fingerpost.generation.markdown.check.things import name_of_file
from fingerpost.generation.markdown.check.trust import doubt_about
from fingerpost.generation.markdown.code import find_code, plain_code
from fingerpost.generation.markdown.code_labels import name_files, quote_noted_lines
from fingerpost.generation.markdown.controls import (
    drop_controls,
    drop_labels_of_controls,
    keep_attributions,
    keep_unspoken,
    keep_worded_buttons,
)
from fingerpost.generation.markdown.drawings import keep_drawings
from fingerpost.generation.markdown.footnotes import list_held_footnotes, mark_footnotes
from fingerpost.generation.markdown.formulas import VERBATIM, keep_formulas
from fingerpost.generation.markdown.inline import (
    drop_ornaments,
    fit_emphasis,
    join_numbers,
    mark_styles,
    name_icons_in_tables,
    plain_emphasis,
    set_apart,
)
from fingerpost.generation.markdown.links import (
    drop_own_contents,
    drop_own_twin,
    link_api_descriptions,
    link_covered_cards,
    link_frames,
    plain_images,
    plain_links,
)
from fingerpost.generation.markdown.nodes import (
    WRITTEN,
    ancestors,
    beside,
    children,
    is_within,
    letters,
    letters_outside,
    remove_all,
)
from fingerpost.generation.markdown.rendered import runs_of, squeezed
from fingerpost.generation.markdown.tabs import TAB, open_tabs
from fingerpost.generation.markdown.terms import join_signatures, list_names, mark_terms
from fingerpost.generation.markdown.theme import Theme, mark_written
from fingerpost.generation.markdown.titles import (
    article_of,
    drop_above_title,
    drop_logo,
    find_title,
    join_byline,
    lower_floated_links,
    lower_labels,
    mark_titles,
    take_in_hero,
    take_title,
)
from fingerpost.generation.menus import read_menus
from fingerpost.generation.titles import titles_of
from fingerpost.site.content import front_page
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

# Without its mark, 10⁶ would read 106.
_STYLE = Style(cell_break="<br>", marks=(("sup", "^"), ("mark", "")))
#: Stands for a backslash that the converter is not to double. Unicode keeps it free for such use.
_BACKSLASH = "\ufdd0"
#: Likewise for what it would change in code: a no-break space, a bracket within a link, and a space
#: at either end.
_NO_BREAK, _OPENS, _CLOSES, _SPACE = "\ufdd3", "\ufdd4", "\ufdd5", "\ufdd6"
_CONTROLS = re.compile(f"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f{_BACKSLASH}{_NO_BREAK}-{_SPACE}]")
#: Code and tags, which are passed over, or a character of prose that Markdown would act on.
_SPECIAL = re.compile(
    r"(?=[<&`*_(~])(?:"  # so that plain letters are passed at once
    rf"<(code|kbd|samp|{VERBATIM})[ >].*?</\1>|<[^>_*`\]&]*+[_*`\]&][^>]*>"
    r"|(&lt;(?=(?:</?span\b[^<>]*+>)*+[A-Za-z/!?])|&amp;(?=#?\w+;)|`|~(?=~)|\*(?=[^\s<])|(?<=\*)\*"
    r"|\*(?:(?=</?(?:strong|em|b|i)>)|(?<=strong>\*)|(?<=em>\*)|(?<=[</][bi]>\*))"
    r"|_(?<!\w_)_*(?=[^\s<])|(?<=\])\())",
    re.S,
)
#: Code that opens or ends with a space which parts it from nothing, as a separator's or a prefix's.
_SPACED = re.compile(
    r"(?<![\w>])(<code(?: [^<>]*)?>)(?= |[^<\n]* <)([^<\n]+)(?=</code>(?:\W(?<!<)|</(?:p|li|td)>))"
    r"|(?:(?<=<td>)|(?<=<li>)|(?<=<p>))(<code>)( +)(?=</code>(?!<code))"
)
#: The indent of a row's label, which shows the group that the row is in.
_INDENTED = re.compile(
    r"(<tr\b[^<>]*+>\s*+<t[dh]\b[^<>]*+>(?:<(?:span|div|p)\b[^<>]*+>)*+)"
    r"(&nbsp;(?:&nbsp;| )++)(?!\s|</|<br)"
)
_PAIRED = re.compile(r"(?:[^\[\]\\]++|\[[^\[\]\\]*+\])*+")
_FENCE = re.compile(r"(?:[ >]|- |\d+\. )*+(`{3,})([^`]*)$")
_STUB = re.compile(r"\n\n(#+ .*|[^\w\n`]+)\n\Z")
#: How many pages a site's theme is learned from.
_SAMPLE = 32
_BOXES = ":is(div, aside, section, a)[class]:not(:has(h1), p *, li *)"
_LEAVES = (
    ":is(p, div, li, h2, h3, h4, h5, h6, summary, label)"
    f":not(:has(p, div, li, pre, code, img, h1), p[{TAB}])"
)


class _MainText(NamedTuple):
    node: LexborNode | None
    #: What its relative links start from.
    base: str
    shown: Shown
    template: str


class PageMarkdown(NamedTuple):
    text: str
    #: Why it cannot stand for the page.
    doubt: Doubt | None
    #: The same for the pages that one generator made, as where a manual holds an API's reference.
    template: str = ""


def page_as_markdown(site: Site, page: Page) -> PageMarkdown:
    """Its main text. The first line is the heading that names it, or else its name in an index."""
    title, is_home = _name_of(site, page), page is front_page(site)
    theme, repeats, sample = site.derive("theme", lambda: _theme_of(site))
    main, base, shown, template = sample.pop(page) if page in sample else _main_text(site, page)
    if main is None:
        return PageMarkdown(_converted(f"<h1>{escape(title)}</h1>"), Doubt("no text"))
    if b"<main" not in page.response.body:
        _drop_surroundings(main, site)
    _drop_banners(main, repeats)
    _drop_usual_pictures(main, repeats)
    _drop_repeats(main, site, page)
    theme.remove_from(main)
    quote_noted_lines(main)
    name_files(main)
    find_tables(main)
    join_byline(main)
    plain_code(main)
    mark_footnotes(main)
    open_cards(main)
    list_names(main)
    mark_terms(main)
    join_signatures(main)
    join_sublists(main)
    keep_letters(main)
    mark_styles(main)
    set_apart(main)
    plain_emphasis(main)
    fit_emphasis(main)
    drop_ornaments(main)
    join_numbers(main)
    lower_labels(main)
    lower_floated_links(main)
    plain_images(main, base)
    link_frames(main, base, site)
    drop_own_twin(main, base, page.url)
    link_covered_cards(main)
    plain_links(main, base)
    quote_callouts(main)
    mark_titles(main)
    nest_folds(main)
    plain_tables(main)
    title = take_title(main, title, None if is_home else titles_of(site).name)
    text = _converted(f"<h1>{escape(title)}</h1>{main.inner_html}")
    text = _without_stubs(text, repeats)
    doubt = doubt_about(site, page, text, shown, repeats, is_home=is_home)
    return PageMarkdown(text, doubt, template)


def _name_of(site: Site, page: Page) -> str:
    """The menu has a say where the page has no `<h1>`, or only one further down."""
    titles = titles_of(site)
    first = next((text for kind, text in page.html.blocks if kind == "heading"), "")
    if page.html.heading and page.html.heading in first:
        return titles.options(page)[0]
    menus = read_menus(LexborHTMLParser(text_of(page.response)), page.url)
    own = (link for menu in menus for link in menu if site.pages.find(link.url) is page)
    return titles.options(page, next((link.label for link in own if not link.is_inner), ""))[0]


def _main_text(site: Site, page: Page) -> _MainText:
    """As far as one page alone can tell."""
    tree = site.tree_of(page.response, without_colours(text_of(page.response)))
    base = base_of(tree, page.url)
    if site.leave_out and tree.body:  # what the owner leaves out is not lost
        remove_all([node for node in select(tree.body, site.leave_out) if node.tag != "body"])
    shown = shown_on(tree, is_home=page is front_page(site))
    sheet = tree.css_first("link[rel~=stylesheet]:not([href*='//'])")
    template = name_of_file(sheet.attrs.get("href") or "") if sheet else ""
    # Pruning takes menus. Their branches may be most of the page, for each step until then to pass.
    for branch in tree.css("nav li ul:not(nav li ul ul)"):
        branch.remove()
    list_held_footnotes(tree)
    mark_written(tree)
    keep_formulas(tree)
    keep_drawings(tree)
    link_api_descriptions(tree)
    keep_asides(tree)
    keep_attributions(tree)
    keep_unspoken(tree)
    find_code(tree)
    open_tabs(tree)
    name_icons_in_tables(tree)
    keep_worded_buttons(tree)
    drop_labels_of_controls(tree)
    take_in_hero(tree)
    main = main_of(tree)
    if main is not None:
        main = article_of(main)
        drop_controls(main, page.url)
        drop_own_contents(main)
        drop_logo(main, page.html.title)
        find_title(main, page.html.title)
        name_callouts(main)
        drop_above_title(main)
    return _MainText(main, base, shown, template)


def sample_of(site: Site) -> list[Page]:
    """What its theme is learned from. A new page takes the place of one other, at most."""
    return sorted(site.pages, key=lambda page: sample_key(page.path))[:_SAMPLE]


def _theme_of(site: Site) -> tuple[Theme, Repeats, dict[Page, _MainText]]:
    """With the text that it repeats, and the sample, which need not be parsed again."""
    sample = {page: _main_text(site, page) for page in sample_of(site)}
    theme = Theme(each.node for each in sample.values() if each.node is not None)
    return theme, Repeats(each.shown for each in sample.values()), sample


def _without_stubs(text: str, repeats: Repeats) -> str:
    """A rule, a sign or a heading at the end, that set off what the theme had put below.

    And a rule right under the title.
    """
    while found := _STUB.search(text, max(0, len(text) - 200)):
        if found[1] != "---" and squeezed(found[1].lstrip("#")) not in repeats.most:
            break
        text = text[: found.start() + 1]
    title, _, rest = text.partition("\n")
    return f"{title}\n{rest[5:]}" if rest.startswith("\n---\n") else text


def _converted(html: str) -> str:
    safe = _CONTROLS.sub(" ", html)
    if " </code>" in safe or "<code> " in safe:
        safe = _SPACED.sub(_with_its_spaces, safe)
    if "&nbsp;" in safe:
        safe = _INDENTED.sub(lambda row: row[1] + _NO_BREAK * len(unescape(row[2])), safe)
    safe = _SPECIAL.sub(_escaped, safe)
    text = markdown_of(LexborHTMLParser(safe).body, _STYLE).replace(_BACKSLASH, "\\")
    text = text.replace(_NO_BREAK, "\xa0").replace(_OPENS, "[").replace(_CLOSES, "]")
    return "\n".join(_spaced(text.replace(_SPACE, " ").split("\n"))) + "\n"


def _with_its_spaces(found: re.Match[str]) -> str:
    """Around a word, a space on each side is only padding. Markdown takes one such pair away."""
    tag, code = filter(None, found.groups())
    is_padded = code[0] == code[-1] == " " and not code.isspace()
    if "`" in code or (code[0] == " " and any(map(str.isalnum, unescape(code)))):
        return found[0]
    return tag + (f" {code} " if is_padded else code).replace(" ", _SPACE)


def _escaped(found: re.Match[str]) -> str:
    if special := found[2]:
        return f"{_BACKSLASH}_" * len(special) if special[0] == "_" else _BACKSLASH + special
    if found[1] == VERBATIM:
        return found[0].replace("\\", _BACKSLASH)
    code = found[0].replace("&nbsp;", _NO_BREAK) if found[1] else found[0]
    if "[" in code or "]" in code:
        is_paired = "\n" in code or not found[1] or _PAIRED.fullmatch(code)
        return code if is_paired else code.replace("[", _OPENS).replace("]", _CLOSES)
    return code


def _spaced(lines: list[str]) -> Iterator[str]:
    """One blank line between blocks, a quotation included. Code keeps its own."""
    fence, before = "", ""
    for line in lines:
        if line[:1] not in " >" and "```" not in line:  # as most are
            yield (before := line)
            continue
        found = _FENCE.match(line) if "```" in line else None
        is_blank = not line.strip(" >")
        if not fence and is_blank and line.strip() == before.strip():
            continue
        if not fence and line.startswith(">") and before[:1] not in ("", ">"):
            yield ""
        if found and (not fence or (found[1].startswith(fence) and not found[2])):
            fence = "" if fence else found[1]
        yield (before := line.rstrip() if is_blank and not fence else line)


def _drop_banners(main: LexborNode, repeats: Repeats) -> None:
    """A box above the title that most pages have, word for word."""
    node = main.css_first("h1")
    above = []
    while node is not None and (node := beside(node, before=True)) is not None:
        if node.tag in ("div", "aside") and {*runs_of(node)} <= repeats.most:
            above.append(node)
    remove_all(above)


def _drop_usual_pictures(main: LexborNode, repeats: Repeats) -> None:
    """Pictures alone that open or end nearly every page, such as a banner or codes to scan."""
    closing = takewhile(lambda box: not letters(box), reversed(children(main)))
    opening = (box for box in main.css("h1 + *, p:has(+ h1)")[:2] if not letters(box))
    found = []
    for box in (*closing, *opening):
        names = {name_of_file(image.attrs.get("src") or "") for image in box.css("img")}
        if names and names <= repeats.nearly_all:
            found.append(box)
    remove_all(found)


def _drop_surroundings(main: LexborNode, site: Site) -> None:
    """A page with no main element takes in the boxes that the others have outside theirs."""
    if around := site.derive("around the main element", lambda: _surroundings(site)):
        boxes = (box for box in main.css(_BOXES) if box.attrs["class"] in around)
        remove_all([box for box in boxes if letters(box) and {*runs_of(box)} <= around])


def _surroundings(site: Site) -> set[str]:
    """The texts and the classes that three pages all have outside their main elements."""
    found = []
    for page in islice((page for page in sample_of(site) if b"<main" in page.response.body), 3):
        tree = LexborHTMLParser(text_of(page.response))
        tree.strip_tags(["main", "script", "style"], recursive=True)
        if tree.body:
            names = (box.attrs["class"] or "" for box in tree.css(_BOXES))
            found.append({*runs_of(tree.body), *names})
    return set.intersection(*found) if len(found) == 3 else set()


def _is_authors(node: LexborNode, repeated: set[int]) -> bool:
    """Many pages may have one status, one first item, or one title over a text of their own."""
    if node.tag == "summary" or WRITTEN in node.attrs or is_within(node, "dd", "td", "blockquote"):
        return True
    if node.tag not in ("li", "p") or node.attrs.get("class"):
        return False
    if is_field(squeezed(node.text())) and node.css_first("a") is None:
        return True
    item = node.parent if node.tag == "p" else node
    if item is None or item.tag != "li" or item.parent is None:
        return False
    return any(part.mem_id not in repeated for part in item.parent.css(_LEAVES) if letters(part))


def _without_leads(main: LexborNode, repeated: list[LexborNode]) -> list[LexborNode]:
    """A heading or a plain paragraph stays if what stands under it does."""
    going = {node.mem_id: node for node in repeated}
    for node in reversed(repeated):
        if node.tag in ("div", "li", "label") or node.attrs.get("class"):
            continue
        boxes = takewhile(lambda box: box.mem_id != main.mem_id, (node, *ancestors(node)))
        under = next(filter(None, map(_next_with_words, boxes)), None)
        if under is None or under.css_first("h1") is not None:
            continue
        lost = sum(letters(part) for part in under.css(_LEAVES) if part.mem_id in going)
        # The links after a paragraph may be a pager's.
        if (letters_outside(under, "a") if node.tag == "p" else letters(under)) > lost:
            del going[node.mem_id]
    return list(going.values())


def _next_with_words(node: LexborNode) -> LexborNode | None:
    after = beside(node)
    while after is not None and not (after.is_element_node and letters(after)):
        after = beside(after)
    return after


def _drop_repeats(main: LexborNode, site: Site, page: Page) -> None:
    """Those that the site's reading found around the title, and at the end."""
    whole, kept = site.inspect(page.response).blocks, page.html.blocks
    if len(whole) == len(kept):
        return
    gone = Counter(text for _, text in whole) - Counter(text for _, text in kept)
    last = max((n for n, block in enumerate(whole) if block.text not in gone), default=-1)
    closing = Counter(text for _, text in whole[last + 1 :]) & gone
    leaves = [(node, words) for node in main.css(_LEAVES) if (words := words_of(node)) in gone]
    chosen = set()
    for texts, nodes in ((closing, leaves[::-1]), (gone - closing, leaves)):
        for node, words in nodes:
            if texts[words] > 0:
                texts[words] -= 1
                chosen.add(node.mem_id)
    found = [node for node, _ in leaves if node.mem_id in chosen and not _is_authors(node, chosen)]
    found = _without_leads(main, found)
    # A callout's title may be the same on many pages, over a text that is not.
    for box in filter(is_callout, main.css("div[class], aside") if found else ()):
        inside = {node.mem_id: letters(node) for node in box.css(_LEAVES)}
        if letters(box) > sum(size for key, size in inside.items() if key in chosen):
            found = [node for node in found if node.mem_id not in inside]
    # A fold that has lost all of its text would leave the links beside its title.
    for fold in main.css("details"):
        held = {node.mem_id for node in fold.css(_LEAVES)}
        if held and held <= chosen and fold.css_first("pre, code, table, img") is None:
            found.append(fold)
    remove_all(found)
