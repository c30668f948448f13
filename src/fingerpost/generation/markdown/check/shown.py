"""What a page shows, read before the converter touches it and with none of its code."""

from collections import Counter
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

from fingerpost.core.generators import markup
from fingerpost.formats.html import select
from fingerpost.generation.markdown.check import flow, pressed, waiting
from fingerpost.generation.markdown.check.choices import Choice, choices_in
from fingerpost.generation.markdown.check.samples import Code, code_in
from fingerpost.generation.markdown.check.things import (
    Thing,
    below_title,
    name_of_file,
    scripts_in,
    things_in,
)
from fingerpost.generation.markdown.rendered import (
    LETTER,
    SHORT,
    as_inline,
    runs_of,
    squeezed,
)

_NOT_TEXT = ["script", "style", "template", "math", "mjx-container"]
#: What a click brings up, or a browser that runs no scripts shows.
_ON_REQUEST = ":is(dialog, noscript, [popover], [role=menu]):not(pre *, code *)"
_NOT_PROSE = ["svg", "button", "select", "textarea", "video", "audio", "object", "iframe"]
_OUTSIDE = (
    ":is(h1, p, pre):not(main *, [role=main] *, nav *, footer *, dialog *, aside *, noscript *,"
    "[role=navigation] *, [role=dialog] *, .modal *, [hidden] *, [aria-hidden=true] *,"
    "[data-markdown-ignore] *, :has(> a))"
)
_HERO = ":is(div, section, header):is([class*=hero i], .jumbotron)"
_CARDS = (
    "a:is([class*=btn], [class*=button i], [class*=card i], :has(p, div, h2, h3, h4)),"
    ":is(div, ul, section, article):is([class*=card i], [class*=feature i], [class*=grid])"
)
_BUTTONS = "a:is([class*=btn], [class*=button i]):not(p *, td *, :has(p, div, code))"
_PROSE = "p li dl table summary figcaption label strong em h1 h2 h3 h4 h5 h6".split()  # noqa: SIM905
_IN_LINES = ":is(p, td, th, dt, h2, h3, h4) button, li > button:not(:first-child:has(+ ul))"
_TASKS = "li input[type=checkbox]:is([disabled], [class*=task]):not(pre *)"
#: MathML that has no TeX beside it, and says more than is read back from it.
_INTRICATE = (
    "math:not([alttext], [data-latex], :has(annotation))"
    " :is(menclose, mmultiscripts, mphantom, mlabeledtr, merror, mfrac[linethickness^='0'])"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Shown:
    """All text is without its spaces, which a style sheet decides, and in lower case."""

    #: Each stretch of text between two tags, in order. Code and controls are not among them.
    runs: list[str]
    #: How often each run stands in no link.
    unlinked: Counter[str]
    #: The short runs that are in no paragraph, item, cell, heading or link.
    boxed: set[str]
    #: The lines that are an author's paragraphs, items or cells, and not boxes of a layout.
    written: set[str]
    #: What only a screen reader says.
    spoken: set[str]
    #: The texts that the author has put in bold, or made a title.
    stressed: set[str]
    code: list[Code]
    #: The code within lines, as it is spelled.
    spans: set[str]
    #: The links that name a part of the page itself.
    contents: set[str]
    #: The runs of each menu or footer beyond the text, by its markup.
    menus: dict[str, list[str]]
    #: The titles, paragraphs and code that stand outside the main element.
    outside: set[str]
    #: As spelled: the words of two boxes that only a style sheet keeps apart, run together.
    joints: set[str]
    has_hero: bool
    #: On the home page: the longest run of each card, grid, or link that is drawn as a button.
    home_cards: set[str]
    #: Below the title: the words on buttons that choose no panel, and the name of each field.
    controls: set[str]
    #: Those of them that stand on a block of code, or end the page.
    tools: set[str]
    #: Those that are words of a sentence or a cell.
    in_lines: set[str]
    #: The runs among the text that are hidden, and seem to be no answer or panel.
    hidden: set[str]
    #: The runs of the author's plain paragraphs, items, cells and headings.
    prose: set[str]
    headings: list[flow.Heading]
    things: list[Thing]
    #: The names of the images' files.
    pictures: set[str]
    #: The words and signs that act on a click, and are no links or buttons.
    switches: set[str]
    choices: list[Choice]
    #: For each row with an icon for a value: its text, and how many of its cells say something.
    icon_rows: list[tuple[str, int]]
    #: The text that waits for a script, which alone knows whether and where to show it.
    templates: set[str]
    #: How each diagram opens whose source a script has.
    diagrams: set[str]
    #: The titles of the folded parts that get their text only on a click.
    empty_folds: set[str]
    #: How many tabs' panels do.
    empty_tabs: int
    #: The markup of what is empty, and is given its words by a style sheet or a script.
    blanks: list[str]
    #: Whether a list is numbered in a way that Markdown has no form for.
    has_odd_numbers: bool
    #: A fold's or a box's title, or the item at an end of a list, with the text beside it.
    pairs: list[tuple[str, str]]
    #: The longest run of the last part of a list, a table or a box, with that of the part before,
    #: and whether they are a list's items.
    ends: list[tuple[str, str, bool]]
    #: How many items have a box to tick.
    tasks: int
    has_intricate_formula: bool
    #: Where the links lead, as written, by their text.
    targets: dict[str, set[str]]
    #: The same for the headings that stand within a link.
    cards: dict[str, str]
    #: The addresses of the links with no text that stand in a sentence, or cover a post's excerpt.
    wordless: set[str]
    #: The headings with only a drawing or buttons under them.
    over_widgets: set[str]
    #: The short lines that open a box, each with the heading that follows it there.
    overlines: list[tuple[str, str]]
    #: The text of each box after the author's last part, by its markup and its opening.
    closing: dict[str, list[str]]
    #: The words that custom elements are given, and the data of the parts of empty cells.
    slots: list[str]
    values: set[str]
    is_a_shell: bool
    #: The runs of the links that are drawn as buttons, outside the author's paragraphs.
    buttons: set[str]
    #: The markup of what holds its title, which pages of one kind have in common.
    layout: str


def shown_on(tree: LexborHTMLParser, *, is_home: bool = False) -> Shown:
    """The tree is left as it is."""
    main = tree.css_first("main, [role=main]")
    if main is None or main.css_first("h1, p, pre") is None:
        main = tree.body
    has_rest = main is not None and main.tag != "body"
    outside = {squeezed(node.text()) for node in tree.css(_OUTSIDE)} if has_rest else set()
    templates = waiting.templates_in(main) if main else set()  # a copy has none of their content
    embeds = [node.html or "" for node in main.css(markup.EMBEDS)] if main else []
    scripts = scripts_in(main) if main else []
    slots = waiting.slots_in(main) if main else []
    main = main.clone() if main else tree.create_node("main")
    is_intricate = main.css_first("math") is not None and main.css_first(_INTRICATE) is not None
    main.strip_tags(_NOT_TEXT, recursive=True)
    asides = flow.among_text(main, _ON_REQUEST) if main.css_first(_ON_REQUEST) else []
    on_request = {run for n in asides if n.tag not in ("p", "pre", "h2") for run in runs_of(n)}
    main.strip_tags(["dialog", "noscript"], recursive=True)
    menus = flow.take_menus(main)
    spoken = {squeezed(node.text()) for node in main.css(markup.FOR_SCREEN_READERS)}
    for node in reversed(select(main, markup.NOT_SHOWN)):
        if node.mem_id != main.mem_id and node.css_first("h1") is None:
            node.remove()
    for title in reversed(main.css(markup.CODE_TITLES)):
        title.unwrap()
    values = waiting.values_in(main)
    choices, icon_rows = choices_in(main), waiting.icon_rows_in(main)
    empty_tabs = sum(map(waiting.is_empty, below_title(main, "[role=tabpanel]")))
    folds, samples = waiting.empty_folds(main), waiting.held_samples(main)
    pictures = {name_of_file(node.attrs.get("src") or "") for node in main.css("img")} - {""}
    switches, tasks = pressed.switches_in(main), len(main.css(_TASKS))
    things, hidden = things_in(main) + scripts, waiting.take_hidden(main)
    (controls, tools), blanks = (
        pressed.controls_in(main, choices),
        waiting.blanks_in(main) + samples + embeds,
    )
    in_lines = {squeezed(node.text()) for node in main.css(_IN_LINES)} if controls else set()
    over_widgets, wordless = pressed.headings_over_widgets(main), flow.wordless_links(main)
    main.strip_tags(_NOT_PROSE, recursive=True)
    closing = flow.closing_boxes(main)
    code = [code_in(block) for block in main.css("pre:not(pre *)")]
    main.strip_tags(["pre"], recursive=True)
    spans = {as_inline(node.text()) for node in main.css("code:not(:has(br, div, p, sup, .line))")}
    contents = {run for link in main.css("a[href^='#']") for run in runs_of(link)}
    buttons = {run for link in main.css(_BUTTONS) for run in runs_of(link)}
    joints = flow.joints_in(main)
    stressed = flow.stressed_in(main) if choices else set()
    has_hero = main.css_first(_HERO) is not None
    boxes = main.css(_CARDS) if is_home else []
    in_cards = (runs_of(node) for node in boxes if node.css_first("h1") is None)
    home_cards = {max(runs, key=len) for runs in in_cards if runs}
    with_anchors = flow.anchored_headings(main)
    written, runs, prose = flow.written_in(main), runs_of(main), flow.prose_in(main, with_anchors)
    headings, ends = flow.headings_in(main, with_anchors), flow.ends_in(main)
    is_odd = main.css_first("ol[reversed], ol > li + li[value]") is not None
    pairs, targets, overlines = flow.pairs_in(main), flow.targets_in(main), flow.overlines_in(main)
    cards = flow.cards_in(main)
    main.strip_tags(["a"], recursive=True)
    unlinked = Counter(runs_of(main))
    main.strip_tags(_PROSE, recursive=True)
    return Shown(
        runs=runs,
        unlinked=unlinked,
        boxed={run for run in runs_of(main) if len(run) <= SHORT and LETTER.search(run)},
        written=written,
        spoken=spoken,
        stressed=stressed,
        code=code,
        spans=spans,
        contents=contents,
        menus=menus,
        outside=outside,
        joints=joints,
        has_hero=has_hero,
        home_cards=home_cards,
        controls=controls,
        tools=tools,
        in_lines=in_lines,
        hidden=set(filter(LETTER.search, hidden | on_request)),
        prose=prose,
        headings=headings,
        things=things,
        pictures=pictures,
        switches=switches,
        choices=choices,
        icon_rows=icon_rows,
        templates=templates,
        diagrams=waiting.diagrams_in(tree),
        empty_folds=folds,
        empty_tabs=empty_tabs,
        blanks=blanks,
        has_odd_numbers=is_odd,
        pairs=pairs,
        ends=ends,
        tasks=tasks,
        has_intricate_formula=is_intricate,
        targets=targets,
        cards=cards,
        wordless=wordless,
        over_widgets=over_widgets,
        overlines=overlines,
        closing=closing,
        slots=slots,
        values=values,
        is_a_shell=waiting.is_a_shell(tree),
        buttons=buttons,
        layout=flow.layout_of(tree.css_first("h1")),
    )
