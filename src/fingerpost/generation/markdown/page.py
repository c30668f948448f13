"""The one way from a page to its Markdown."""

from html import escape
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fingerpost.formats.html import base_of, main_of, select, without_colours
from fingerpost.generation.markdown.blocks import (
    find_tables,
    join_sublists,
    keep_asides,
    keep_letters,
    name_callouts,
    nest_folds,
    open_cards,
    plain_tables,
    quote_callouts,
)
from fingerpost.generation.markdown.check.doubts import Doubt, Repeats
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
from fingerpost.generation.markdown.conversion import converted
from fingerpost.generation.markdown.drawings import keep_drawings
from fingerpost.generation.markdown.footnotes import list_held_footnotes, mark_footnotes
from fingerpost.generation.markdown.formulas import keep_formulas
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
    drop_contents_panel,
    drop_own_contents,
    drop_own_twin,
    link_api_descriptions,
    link_covered_cards,
    link_frames,
    plain_images,
    plain_links,
)
from fingerpost.generation.markdown.nodes import (
    remove_all,
)
from fingerpost.generation.markdown.repeats import (
    drop_banners,
    drop_repeats,
    drop_surroundings,
    drop_usual_pictures,
    sample_of,
    without_stubs,
)
from fingerpost.generation.markdown.tabs import open_tabs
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
        return PageMarkdown(converted(f"<h1>{escape(title)}</h1>"), Doubt("no text"))
    if b"<main" not in page.response.body:
        drop_surroundings(main, site)
    drop_banners(main, repeats)
    drop_usual_pictures(main, repeats)
    drop_repeats(main, site, page)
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
    text = converted(f"<h1>{escape(title)}</h1>{main.inner_html}")
    text = without_stubs(text, repeats)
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
        drop_contents_panel(main, base, page.url)
        drop_logo(main, page.html.title)
        find_title(main, page.html.title)
        name_callouts(main)
        drop_above_title(main)
    return _MainText(main, base, shown, template)


def _theme_of(site: Site) -> tuple[Theme, Repeats, dict[Page, _MainText]]:
    """With the text that it repeats, and the sample, which need not be parsed again."""
    sample = {page: _main_text(site, page) for page in sample_of(site)}
    theme = Theme(each.node for each in sample.values() if each.node is not None)
    return theme, Repeats(each.shown for each in sample.values()), sample
