"""What a page shows and its twin lacks."""

import re
from collections import Counter
from collections.abc import Iterator

from fingerpost.core import urls
from fingerpost.core.generators.markup import READ_MORE
from fingerpost.generation.markdown.check.doubts import (
    FULL_ADDRESS,
    ICON_NAME,
    LEVELS,
    SENTENCE,
    YEAR,
    Doubt,
    Repeats,
    is_control,
    is_field,
    missing_runs,
    names_a_page,
    plain_address,
)
from fingerpost.generation.markdown.check.shown import Shown
from fingerpost.generation.markdown.check.things import lost_things, name_of_file
from fingerpost.generation.markdown.rendered import (
    LETTER,
    SHORT,
    Rendered,
    next_element,
    only_words,
    squeezed,
)
from fingerpost.site.site import Site

#: Over a list of the page's own headings, and over code in no language.
_LABELS = ("contents", "tableofcontents", "text", "plaintext")
#: When the page was last changed, to the second.
_TIMESTAMP = re.compile(r"[\d/.,-]{6,11}\D{0,2}\d\d?:\d\d:\d\d\D{0,2}")


def lost_examples(shown: Shown, twin: Rendered) -> Iterator[Doubt]:
    for address in sorted(shown.wordless):
        if plain_address(address) not in (
            plain_address(a.attrs.get("href") or "") for a in twin.tree.css("a")
        ):
            yield Doubt("a link lost", address)
    for text in filter(READ_MORE.fullmatch, sorted(shown.prose & shown.targets.keys())):
        kept = {name_of_file(link.attrs.get("href") or "") for link in twin.tree.css("a")}
        if {*map(name_of_file, shown.targets[text])} - kept - {"", ".", ".."}:
            yield Doubt("a link lost", text)


def lost_cards(page_url: str, shown: Shown, twin: Rendered) -> Iterator[Doubt]:
    """Headings that lead to the pages below this one. A pager has one at most, with a label."""
    folder = page_url.removesuffix(".html").removesuffix("/index").rstrip("/") + "/"
    lost = {
        text
        for text, address in shown.cards.items()
        if not twin.has(text) and (urls.resolve(page_url, address) or "").startswith(folder)
    }
    if len(lost) > 1 or lost & shown.targets.keys():
        yield Doubt("a link lost", min(lost))


def lost_though_repeated(shown: Shown, twin: Rendered, repeats: Repeats) -> Iterator[Doubt]:
    """That other pages have it too does not make a part of the author's text the theme's."""
    for text, other in shown.pairs:
        is_lost = text in repeats.some and not (twin.has(text) or _is_furniture(text))
        if is_lost and other not in repeats.most and twin.has(other):
            yield Doubt("text lost", text)
    for text, other, are_items in shown.ends:
        is_telling = are_items or len(other) > ICON_NAME
        is_lost = is_telling and text not in shown.contents and not twin.has(text)
        if is_lost and other in twin.runs[1:] and not _is_furniture(text):
            yield Doubt("text lost at an end", text)
    for text in sorted(repeats.most & shown.written & shown.unlinked.keys()):
        if is_field(text) and not twin.has(text):
            yield Doubt("text lost", text)
    # Two legal pages may have one date, where the theme gives none.
    for text in shown.runs[:3]:
        is_date = text.startswith("last") and YEAR.search(text) and not twin.has(text)
        if is_date and text not in repeats.most and not repeats.has_form_of(text):
            yield Doubt("text lost", text)


def unfilled(shown: Shown, twin: Rendered, repeats: Repeats) -> Iterator[Doubt]:
    for title in shown.empty_folds - repeats.some:
        if twin.has(title):
            yield Doubt("a fold that a script fills", title)
    if shown.empty_tabs:
        yield Doubt("a tab that a script fills")
    # Its label may be a word of the text too, so only a line of its own shows that a tab is there.
    for labels, panels, _ in shown.choices:
        lost = [label for label in labels if f"\n{label}\n" not in twin.blocks]
        if 0 < panels < len(labels) and 0 < len(lost) < len(labels):
            yield Doubt("a tab that a script fills", lost[0])
    if shown.is_a_shell:
        yield Doubt("a page that a script fills")
    for text in Counter(shown.slots) - Counter(twin.runs) if shown.slots else ():
        yield Doubt("text that a script places", text)
    for markup in (*shown.blanks, *sorted(text for text in shown.values if text not in twin.text)):
        yield Doubt("words that a style sheet or a script supplies", markup)
    for text in (shown.templates - repeats.some) | shown.diagrams:
        if not twin.has(text):
            yield Doubt("text that a script places", text)


def lost_text(site: Site, shown: Shown, twin: Rendered, repeats: Repeats) -> Iterator[Doubt]:
    """What is missing must be shown to be the theme's: other pages have it, or it is a control."""
    missing = missing_runs(shown, twin) - repeats.most
    missing -= {label for choice in shown.choices for label in choice.labels}  # judged as tabs
    missing -= _themes_links(shown, repeats)
    missing = {run for run in missing if not (is_control(run) or repeats.has_form_of(run))}
    for text in missing & shown.outside - repeats.some:
        yield Doubt("text lost at an end", text)
    for markup, runs in shown.menus.items():
        # An overview's cards may be marked as a menu. A pager describes two pages at most.
        told = (run for run in runs if len(run) > SHORT and run not in repeats.some)
        if markup not in repeats.some or sum(not twin.has(run) for run in told) > 2:
            for run in (run for run in runs if run not in repeats.some and not twin.has(run)):
                if not (is_control(run) or names_a_page(site, run) or _TIMESTAMP.fullmatch(run)):
                    yield Doubt("text lost at an end", run)
    if not missing:
        return
    if len(cards := [run for run in missing - repeats.some if len(run) > SHORT]) > 2:
        yield Doubt("text lost", min(cards))  # more than a pager has
    headings = squeezed(" ".join(node.text() for node in twin.tree.css("h1, h2, h3, h4")))
    kept = [
        number
        for number, run in enumerate(shown.runs)
        if len(run) >= SENTENCE and run in shown.unlinked
        if run not in missing and run not in headings and twin.has(run)
    ]
    for number, run in enumerate(shown.runs):
        if run not in missing:
            continue
        if kept and kept[0] < number < kept[-1]:
            if len(run) >= SENTENCE or run not in repeats.some:
                yield Doubt("text lost", run)
        elif run in shown.unlinked and run not in repeats.some and not names_a_page(site, run):
            yield Doubt("text lost at an end", run)


def lost_folded(shown: Shown, twin: Rendered, repeats: Repeats) -> Iterator[Doubt]:
    """What takes a click to see: hidden text, and the tabs whose panels a script makes."""
    labels = {label for choice in shown.choices for label in choice.labels}
    tabs = (
        label
        for row, panels, _ in shown.choices
        if panels and (any(f"\n{t}\n" in twin.blocks for t in row) or not repeats.some & {*row})
        for label in row
    )
    for text in (*sorted(shown.hidden - labels), *tabs):
        if not (text in repeats.most or twin.has(text) or is_control(text)):
            yield Doubt("hidden text lost", text)


def lost_prose(shown: Shown, twin: Rendered, repeats: Repeats) -> Iterator[Doubt]:
    """Each run needs a place of its own in the twin: the same words elsewhere do not stand in."""
    own, theirs = Counter(shown.runs), Counter(twin.runs)
    if not (unmatched := own - theirs):
        return
    spare = only_words("".join((theirs - own).elements()))
    for heading, under, is_written in shown.headings:
        is_kept = heading in theirs or only_words(heading) in spare or heading in _LABELS
        is_over_text = not under or (
            (is_written or under in theirs) and under not in shown.contents
        )
        is_themes = is_control(heading) or {heading, under or heading} <= repeats.most
        if not is_kept and is_over_text and (is_written or not is_themes):
            yield Doubt("text lost", heading)
    found = [n for n, run in enumerate(shown.runs) if len(run) >= SENTENCE and run in theirs]
    amid = Counter(shown.runs[found[0] : found[-1]] if found else ()) & shown.unlinked
    excused = shown.contents.union(
        _themes_links(shown, repeats),
        twin.languages,
        twin.runs[:1],
        *(c.labels for c in shown.choices),
    )
    for run in unmatched:
        if run in excused or run in repeats.nearly_all or not LETTER.search(run):
            continue
        if (run in shown.prose or _leads_away(run, shown, repeats)) and not twin.has(run):
            is_lost = True
        else:
            needed = 0 if run in repeats.most else amid[run] - theirs[run]
            is_lost = needed > 0 and spare.count(only_words(run)) < needed
            if is_lost and amid[run] == 1 and len(run) >= SENTENCE:  # a formula may split it
                is_lost = not twin.has(run)
        if is_lost and not (_is_furniture(run) or repeats.has_form_of(run)):
            yield Doubt("text lost", run)


def _themes_links(shown: Shown, repeats: Repeats) -> set[str]:
    """A box that closes many pages is the theme's, though each has its own links in it."""
    boxes = (runs for markup, runs in shown.closing.items() if markup in repeats.many)
    return {run for runs in boxes for run in runs if run not in shown.unlinked}


def _leads_away(text: str, shown: Shown, repeats: Repeats) -> bool:
    """A link of this page alone that is no pager's, and not to its own Markdown."""
    is_own = text not in repeats.some and not text.endswith(".md")
    return is_own and any(map(FULL_ADDRESS.match, shown.targets.get(text, ())))


def _is_furniture(text: str) -> bool:
    return text in _LABELS or is_control(text)


def lost_pictures(shown: Shown, twin: Rendered, repeats: Repeats) -> Iterator[Doubt]:
    for thing in sorted(lost_things(shown.things, twin), key=lambda thing: not thing.is_word):
        if thing.markup not in repeats.most:
            yield Doubt("a frame, a picture or an icon lost", thing.markup, not thing.is_word)
    for heading in twin.tree.css("h2, h3, h4") if shown.over_widgets else ():
        after, text = next_element(heading), only_words(squeezed(heading.text()))
        is_bare = after is None or (after.tag in LEVELS and str(after.tag) <= str(heading.tag))
        if is_bare and text in shown.over_widgets:
            yield Doubt("an example that a script draws", text, has_all_text=True)
