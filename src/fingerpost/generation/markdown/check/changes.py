"""What a twin says otherwise than its page: in code, tabs, values and links."""

import re
from collections import Counter
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from fingerpost.generation.markdown.check.doubts import (
    FULL_ADDRESS,
    NUMBER,
    Doubt,
    Repeats,
    plain_address,
)
from fingerpost.generation.markdown.check.samples import (
    changed_spans,
    faults_of_blocks,
    repeated_as_prose,
)
from fingerpost.generation.markdown.check.shown import Shown
from fingerpost.generation.markdown.check.things import name_of_file
from fingerpost.generation.markdown.rendered import (
    SHORT,
    Rendered,
    next_element,
    only_words,
    runs_of,
    squeezed,
)

#: How many runs under a label are looked for in its panel.
_RUNS = 6
#: All that the picture on a control has for a name.
_SIGNS = frozenset("+-<>*^#¶×▶▼►")
_BOX = re.compile(r"\s*\[[ x]\]")
_FUSED = re.compile(r"(?<!\S)\$[^\s$][^$]*(?<!\s)\$\$[^\s$][^$]*\$")


def damaged_code(shown: Shown, twin: Rendered, repeats: Repeats) -> Iterator[Doubt]:
    for reason, evidence in faults_of_blocks(shown.code, shown.runs, twin):
        yield Doubt(reason, evidence)
    for span in changed_spans(shown.spans, set(shown.unlinked), twin):
        if squeezed(span) not in repeats.nearly_all or twin.has(squeezed(span)):  # or a banner's
            yield Doubt("inline code changed", span)
    for code in repeated_as_prose(twin):
        yield Doubt("code repeated as prose", code)


def misplaced_labels(shown: Shown, twin: Rendered) -> Iterator[Doubt]:
    """What stands under a label must be of a panel that the page shows to be that label's."""
    by_label: dict[str, list[str]] = {label: [] for c in shown.choices for label in c.labels}
    for choice in shown.choices:
        for label, text in choice.own.items():
            by_label[label].append(_letters(text))
    for label, line in twin.lines:
        if label not in by_label or line.text(deep=False) or not line.css_first("p > strong"):
            continue
        under = next_element(line)
        if under is not None and _names_a_file(under):  # which the page may hold in an attribute
            under = next_element(under)
        if under is not None and under.tag == "blockquote":  # its kind may be our word
            under = next(iter(under.css(":is(p, pre):not(:has(> strong:only-child))")), under)
        said = [_letters(run)[: 2 * SHORT] for run in runs_of(under)[:_RUNS]] if under else []
        panels = by_label[label]
        if label not in shown.stressed and not any(all(t in p for t in said) for p in panels):
            yield Doubt("a tab's label over other text", " ".join([label, *said]))


def _names_a_file(line: LexborNode) -> bool:
    after = next_element(line)
    is_code = line.css_first("p > code:only-child") is not None and not line.text(deep=False)
    return line.tag == "p" and is_code and after is not None and after.tag == "pre"


def _letters(text: str) -> str:
    """Without the numbers that a page may give to the lines of its code."""
    return NUMBER.sub("", only_words(text))


def unnamed_panels(shown: Shown, twin: Rendered) -> Iterator[Doubt]:
    """Each of several panels needs its label, and no label may stand over another."""
    left = Counter(text for text, _ in twin.lines)
    for labels, panels, _ in shown.choices:
        named = [label for label in labels if left[label] > 0]
        is_row = panels and re.search("\n" + "\n?".join(map(re.escape, labels)) + "\n", twin.blocks)
        if is_row or (panels > 1 and len(named) < panels):
            yield Doubt("tabs without their labels", " ".join(labels))
        left.subtract(named if panels > 1 else ())
    # As the titles of two columns, which a style sheet puts over their blocks.
    for second in twin.tree.css("p:has(> strong) + p:has(> strong):has(+ pre + pre)"):
        text = squeezed(second.text())
        if text in shown.boxed and not any(text in choice.labels for choice in shown.choices):
            yield Doubt("tabs without their labels", text)


def damaged_values(shown: Shown, twin: Rendered) -> Iterator[Doubt]:
    if "](" in twin.text:
        prose = "".join(node.text(deep=False) for node in twin.tree.css("p, li, td, a"))
        if "](" in prose and not any("]" in run for run in shown.runs):
            yield Doubt("a link that does not render")
    if shown.has_odd_numbers:
        yield Doubt("a list's numbers")
    if shown.tasks and shown.tasks > sum(bool(_BOX.match(i.text())) for i in twin.tree.css("li")):
        yield Doubt("a checkbox lost")
    if shown.has_intricate_formula:
        yield Doubt("a formula with no source")
    for line in twin.tree.css("p, li, td") if "$$" in twin.text else ():
        if found := _FUSED.search(line.text(deep=False)):
            yield Doubt("formulas run together", found[0])
    filled: dict[str, int] = {}
    for row in twin.tree.css("tr") if shown.icon_rows else ():
        texts = [text for cell in row.iter() if (text := squeezed(cell.text()))]
        filled[texts[0] if texts else ""] = len(texts)
    for name, count in shown.icon_rows:
        if filled.get(name, count) < count:
            yield Doubt("icons lost from a table", name)


def changed_links(shown: Shown, twin: Rendered) -> Iterator[Doubt]:
    """Of those that the page gives in full."""
    for link in twin.tree.css("a[href]"):
        address = link.attrs.get("href") or ""
        written = shown.targets.get(text := squeezed(link.text()), ())
        is_other = (
            text and written and address not in written and all(map(FULL_ADDRESS.match, written))
        )
        if is_other and plain_address(address) not in map(plain_address, written):
            yield Doubt("a link's target changed", address)


def joined_words(shown: Shown, twin: Rendered) -> Iterator[Doubt]:
    for joint in sorted(shown.joints):
        if joint in twin.spaced and not any(joint.lower() in run for run in shown.runs):
            yield Doubt("words run together", joint)


def odd_markdown(twin: Rendered, repeats: Repeats) -> Iterator[Doubt]:
    for item in twin.tree.css("li:is(:empty, :has(> :is(ul, ol):first-child))"):
        if not item.text(deep=False).strip():
            yield Doubt("an empty bullet", squeezed(item.text())[:SHORT])
    for image in twin.tree.css("img"):
        name = name_of_file(image.attrs.get("src") or "")
        if image.attrs.get("alt") in _SIGNS or name in repeats.nearly_all:
            yield Doubt("a theme's picture", name)
    for cell in twin.tree.css("td + td") if "(" in twin.runs else ():
        if cell.text().strip() == "(" and cell.css_first("code") is None:
            yield Doubt("a signature set as a table")
