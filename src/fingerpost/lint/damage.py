"""Copies that keep a page's words and lose what holds them together.

Each test starts with a cheap look at the copy or at the page's markup, and parses a page only
where that finds something.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from html import unescape
from itertools import chain, islice, pairwise
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from fingerpost.core import urls
from fingerpost.core.findings import Severity
from fingerpost.core.generators import markup
from fingerpost.core.wording import some
from fingerpost.formats.html import parse_tree, select
from fingerpost.formats.main_text import main_of, words_of
from fingerpost.formats.passages import fold
from fingerpost.lint.copies import Copy
from fingerpost.lint.parity import Haystack
from fingerpost.lint.prose import COLOUR_CODE, is_statement, sentences, word_count
from fingerpost.lint.rule import Fault
from fingerpost.lint.substance import code_lines
from fingerpost.lint.words import quote, spread
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

#: Pages that are searched for in one copy. A converter's fault shows on the first few.
_MOST_PAGES = 20
_LEAST_CODE = 30
_BLANK, _TAG = re.compile(r"[\s`]+"), re.compile(r"<[^<>]*>")
_OPENS_TAG, _UP_TO_ANGLE = re.compile(r"<[A-Za-z][^<>]{0,200}>"), re.compile(r"<[^>]{1,2000}>")
_PRE = re.compile(r"<pre[\s>].*?</pre>", re.S)
_RUN_IN_FENCE = re.compile(r"```(?:[\w+#-]{1,20} )?([^`\n][^\n]{20,20000}?)```")
_LEVEL = re.compile(
    r"\n( {0,40})(?:async )?(?:def|class|for|if|while|with) [^\n]{1,200}:\n{1,3}\1[^\s#][^\n]*"
)
_POP_UP_MARKS = (b"popup-co", b'role="tooltip"', b"role=tooltip", b"tooltiptext")
_POP_UP = re.compile("popup|tooltip")
_TERMINAL_MARKS = (b"data-termynal",)
#: Folding takes what is between these for a tag, which in a type it is not.
_ANGLES = str.maketrans("<>", "  ")
_TAB_MARKS = (b"tablist", b"tabbed-labels", b"vp-code-group")
#: A tab as a source has it, with a name of its own.
_TAB_TAG = re.compile(r"(?:<|\{\{[<%] ?|\{% ?)tab(?:item|panel?)?\s", re.I)
_LANGUAGE = re.compile(r"""(?:language-|highlight-|data-language=")([\w+#]{1,20})""")
#: Folded characters that find a panel's start and end, and how far ahead its label may be.
_OPENING, _ENDING, _NEAR = 80, 15, 60
_LINK_MARKS = ("](", "]: ", "href=", "<http", "`_")
_FEWEST_LINKS = 3
_NAMES_NOTHING = re.compile(r"\b(?:here|this|link|hier|ici|aqu[ií])\b|这里|此处|こちら", re.I)
_ANCHOR = re.compile(r"[\[{]#[^\s\]}]{1,200}[\]}]$")
_RUN_TOGETHER = "has code whose lines are run together"
_TABS_DETACHED = "does not say which text belongs to which tab"
#: What is said of one copy, as it is said of several.
_PLURAL = {"has": "have", "does": "do", "keeps": "keep", "drops": "drop", "its": "their"}
_VERB = re.compile(rf"\b(?:{'|'.join(_PLURAL)})\b")


class Damage(NamedTuple):
    copy: Copy
    #: To follow the copy's name in a sentence.
    said: str
    evidence: str
    #: False where a reader can most likely make out what was lost.
    is_sure: bool = True
    is_slight: bool = False

    def fault(self) -> Fault:
        return self.copy.place.fault(
            f"{self.copy.url} {self.said}",
            evidence=self.evidence,
            severity=None if self.is_sure else Severity.NOTE,
            cause=f"twins {_VERB.sub(lambda verb: _PLURAL[verb[0]], self.said)}",
            key=self.said,
            is_slight=self.is_slight,
        )


def code_damage(copy: Copy) -> Iterator[Damage]:
    """One of each kind at most."""
    escaped = (code for code in copy.cut.code if "\x1b[" in code)
    coloured = next((code for code in escaped if code not in copy.cut.coloured), None)
    if coloured and (found := COLOUR_CODE.search(coloured)):
        line = coloured[coloured.rfind("\n", 0, found.start()) + 1 :].partition("\n")[0]
        shown = quote(line.replace("\x1b", "␛"), 120)
        yield Damage(copy, "has a terminal's colour codes in its code", shown, is_slight=True)
    yield from islice(chain(_run_together(copy), _flattened_code(copy), _terminals(copy)), 1)
    yield from islice(_unindented(copy), 1)
    yield from islice(_pop_ups(copy), 1)
    if stripped := list(islice(_stripped_of_tags(copy), 10 * _MOST_PAGES)):
        # A tag with a name ahead of it, as a generic has, shows the harm best.
        best = min(stripped, key=lambda one: one.evidence.startswith("“<"))
        more = f", and so on in at least {len(stripped):,} samples" if len(stripped) > 1 else ""
        yield best._replace(evidence=best.evidence + more)


def _stripped_of_tags(copy: Copy) -> Iterator[Damage]:
    """A sample that is the page's, less all that a step which strips HTML would take for a tag."""
    if not copy.cut.code or (len(copy.pages) == 1 and any(map(_OPENS_TAG.search, copy.cut.code))):
        return
    held: set[str] = set()
    for page in spread(copy.pages, 10 * _MOST_PAGES):
        for code in _samples([page]):
            if not (tag := _OPENS_TAG.search(code)):
                continue
            held = held or set(map(_unspaced, copy.cut.code))
            if (whole := _unspaced(code)) in held:
                continue
            for bare in (_TAG.sub("", whole), _UP_TO_ANGLE.sub("", whole)):
                is_held = len(bare) >= _LEAST_CODE and bare in held
                # A page may show the sample in both forms, as for JavaScript and TypeScript.
                if is_held and bare not in map(_unspaced, _samples(copy.pages)):
                    before = re.split(r"\s", code[: tag.start()])[-1][-40:]
                    evidence = (
                        f"{quote(before + tag[0], 120)} on {page.url} has lost {quote(tag[0], 60)}"
                    )
                    yield Damage(copy, "has code that lacks what stood between < and >", evidence)
                    break


def _samples(pages: Sequence[Page]) -> Iterator[str]:
    return (text for page in pages for kind, text in page.html.blocks if kind == "code")


def _unspaced(code: str) -> str:
    return "".join(code.split())


def _unindented(copy: Copy) -> Iterator[Damage]:
    """The body of a Python block that stands level with its head, and is indented on the page."""
    found = (pair for code in copy.cut.code if ":\n" in code for pair in _LEVEL.finditer(code))
    pairs = {_BLANK.sub("", pair[0]) for pair in islice(found, _MOST_PAGES)}
    for page in spread(copy.pages, 10 * _MOST_PAGES) if pairs else ():
        code = _BLANK.sub("", "".join(_samples([page])))
        if not any(pair in code for pair in pairs):
            continue
        forms: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for pre in parse_tree(text_of(page.response)).css("pre"):
            for head, body in pairwise(code_lines(pre)):
                if (key := _BLANK.sub("", head + body)) in pairs:
                    forms[key].append((head, body))
        for shown in forms.values():
            # A page about indentation may show the wrong form beside the right one.
            if all(_indent(body) > _indent(head) for head, body in shown):
                head, body = (quote(line.strip(), 80) for line in shown[0])
                evidence = f"{body} is indented under {head} on {page.url}"
                yield Damage(copy, "has Python code whose indentation is lost", evidence)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _run_together(copy: Copy) -> Iterator[Damage]:
    one_liners = [code.strip() for code in copy.cut.code if "\n" not in code.strip()]
    for text in copy.cut.paragraphs:
        if "```" in text:
            one_liners += _RUN_IN_FENCE.findall(text)
        elif text[0] == "`" == text[-1] and "\n" not in text:
            one_liners.append(text)
    suspects = {_BLANK.sub("", code): code for code in one_liners if len(code) >= _LEAST_CODE}
    # Data means the same on one line, and another page may have written the sample so.
    suspects = {key: code for key, code in suspects.items() if key[:1] not in "{["}
    for code in copy.cut.code if suspects else ():
        if "\n" in code.strip():
            suspects.pop(_BLANK.sub("", code), None)
    for page in copy.pages if suspects else ():
        if not any(_BLANK.sub("", text) in suspects for text in _samples([page])):
            continue
        forms: dict[str, list[list[str]]] = defaultdict(list)
        for written in _PRE.findall(text_of(page.response)):
            suspect = suspects.get(_BLANK.sub("", unescape(_TAG.sub("", written))))
            if suspect and (pre := parse_tree(written).css_first("pre")):
                forms[suspect].append(code_lines(pre))
        for code, found in forms.items():
            # The page may have it on one line too, or wrap one command with backslashes.
            if not any(all(line.rstrip().endswith("\\") for line in form[:-1]) for form in found):
                evidence = f"{quote(code, 160)} is {len(found[0]):,} lines on {page.url}"
                yield Damage(copy, _RUN_TOGETHER, evidence)


def _flattened_code(copy: Copy) -> Iterator[Damage]:
    """A copy that is only the page's words has no fences, and its samples are part of the prose."""
    pages = () if copy.cut.code else _marked(copy.pages, (b"<pre",))
    texts = list(copy.slabs()) if pages else []
    for page in pages:
        for written in _PRE.findall(text_of(page.response))[:3]:
            pre = parse_tree(written).css_first("pre")
            lines = code_lines(pre) if pre else []
            code = " ".join(" ".join(lines).split())
            if len(lines) > 2 and len(code) >= _LEAST_CODE and any(code in text for text in texts):
                evidence = f"{quote(code, 160)} is {len(lines):,} lines on {page.url}"
                yield Damage(copy, _RUN_TOGETHER, evidence)


def _terminals(copy: Copy) -> Iterator[Damage]:
    """A converter that goes by tags sees no break between a drawn terminal's lines."""
    pages = _marked(copy.pages, _TERMINAL_MARKS)
    texts = [text.replace("\\", "") for text in copy.slabs()] if pages else []
    for page in pages:
        for terminal in select(parse_tree(text_of(page.response)), markup.TERMINALS):
            lines = [line for node in terminal.iter() if (line := node.text().strip())]
            for joined in map("".join, pairwise(lines)):
                if len(joined) >= _LEAST_CODE and any(joined in text for text in texts):
                    evidence = f"{quote(joined, 160)} is 2 lines on {page.url}"
                    yield Damage(copy, _RUN_TOGETHER, evidence)


class CutRow(NamedTuple):
    line: str
    #: The longest cell that the row lacks, as the page has it.
    lost: str
    words_lost: int


def cut_rows(copy: Copy, page: Page) -> Iterator[CutRow]:
    """Each row of the copy that a pipe in a cell has cut short."""
    if not any("|" in text for kind, text in page.html.blocks if kind == "cell"):
        return
    tables = (text for text in copy.cut.paragraphs if "|" in text)
    lines = (line.strip() for text in tables for line in text.split("\n"))
    rows = {fold(line.translate(_ANGLES)): line for line in lines if line.startswith("|")}
    for row in parse_tree(text_of(page.response)).css("tr") if rows else ():
        cells = [words_of(cell) for cell in row.iter() if cell.tag == "td"]
        shown = " ".join(cells).translate(_ANGLES)
        before, pipe, _ = shown.partition("|")
        whole, start = fold(shown), fold(before)
        if not (pipe and start) or whole in rows:
            continue
        for end in (found.start() for found in re.finditer(r"[|\s]", shown)):
            line = rows.get(kept := fold(shown[:end]), "") if end >= len(before) else ""
            is_split = line.count("|") == len(cells) + 1 and "\\|" not in line
            if is_split and kept != whole:
                lost = [cell for cell in cells if fold(cell.translate(_ANGLES)) not in kept]
                yield CutRow(line, max(lost, key=len, default=cells[-1]), word_count(shown[end:]))
                break


def _pop_ups(copy: Copy) -> Iterator[Damage]:
    haystack = copy.haystack()
    for page in _marked(copy.pages, _POP_UP_MARKS) if copy.cut.code else ():
        samples = [m for m in _PRE.findall(text_of(page.response)) if _POP_UP.search(m)]
        tree = parse_tree("".join(samples[:3]))
        for node in select(tree, f"pre :is({markup.POP_UPS})")[:_MOST_PAGES]:
            # The word, with its pop-up before or after it.
            said, with_word = words_of(node), words_of(node.parent)
            is_telling = len(fold(with_word)) > len(fold(said)) >= 12
            if is_telling and haystack.contains(with_word):
                evidence = f"{quote(said, 120)} shows on {page.url} only under the pointer"
                yield Damage(copy, "has the text of pop-ups inside its code", evidence)


def detached_tabs(copy: Copy) -> Iterator[Damage]:
    """For each page, one set of tabs whose panels the copy has, but not under their labels."""
    haystack, pages = copy.haystack(), _marked(copy.pages, _TAB_MARKS)
    if pages and any(map(_TAB_TAG.search, copy.cut.paragraphs)):
        return
    for page in pages:
        found: list[Damage] = []
        for row in select(parse_tree(text_of(page.response)), markup.TAB_ROWS):
            labels = [words_of(tab) for tab in row.css("[role=tab]") or row.css("label")]
            panels = _panels_of(row)
            if len(labels) == len(panels) > 1 and _are_detached(labels, panels, haystack):
                evidence = f"Tabs on {page.url}: {some([quote(label, 40) for label in labels])}"
                opening, label = quote(words_of(panels[1]), 100), quote(labels[1], 40)
                evidence += f"\nIn the copy, {opening} has no label {label} ahead of it"
                is_sure = sum(map(_is_mostly_prose, panels)) > 1
                is_sure = is_sure and not _can_be_paired(labels, panels, haystack)
                found.append(Damage(copy, _TABS_DETACHED, evidence, is_sure))
                if is_sure:
                    break
        yield from found[-1:]


def _can_be_paired(labels: list[str], panels: list[LexborNode], haystack: Haystack) -> bool:
    """Whether the copy lists the labels in order, and a reader can tell where each panel starts."""
    listed = fold(" ".join(labels))
    if not any(listed in reading for reading in haystack.readings()):
        return False
    openings = {words_of(panel).partition(" ")[0] for panel in panels}
    is_one_block_each = all(len(panel.css("p, pre, ul, ol, table")) == 1 for panel in panels)
    return len(panels) == 2 or len(openings) == 1 or is_one_block_each


def _is_mostly_prose(panel: LexborNode) -> bool:
    """A sample shows what it is for. An instruction does not show whom it is for."""
    first = panel.css_first("pre, p, li")
    if first is not None and first.tag == "pre":  # what follows only remarks on the sample
        return False
    code = sum(len(words_of(pre)) for pre in panel.css("pre"))
    said = " ".join(map(words_of, panel.css("p, li:not(:has(p))")))
    return len(said) > code and any(map(is_statement, sentences(said)))


def _panels_of(row: LexborNode) -> list[LexborNode]:
    """Those of the nearest element that holds any, less the panels of tabs within them."""
    holder = row.parent
    for _ in range(3):
        if holder is None:
            break
        if panels := select(holder, markup.TAB_PANELS):
            beside = panels[0].parent
            return [p for p in panels if p.parent and beside and p.parent.mem_id == beside.mem_id]
        holder = holder.parent
    return []


def _are_detached(labels: list[str], panels: list[LexborNode], haystack: Haystack) -> bool:
    texts = [fold(" ".join(map(words_of, panel.css("p, pre, td, li")[:1]))) for panel in panels]
    wholes = [fold(words_of(panel)) for panel in panels]
    languages = {tuple(_LANGUAGE.findall(panel.html or "")[:1]) for panel in panels}
    is_code = all(panel.css_first("pre") and not panel.css_first("p") for panel in panels)
    # A fence names its language, and `yarn add` needs no label.
    if not all(texts) or (is_code and len(languages) == len(panels)):
        return False
    words = [[fold(word) for word in re.findall(r"\w+", label)] for label in labels]
    needed = [
        not any(word in whole for word in own if not all(word in other for other in words))
        for own, whole in zip(words, wholes, strict=True)
    ]
    if 2 * sum(needed) <= len(needed):
        return False
    if not _run_on(texts, wholes, next(haystack.readings())):
        return False
    later = list(zip(labels[1:], texts[1:], wholes, strict=False))
    return not any(_is_labelled(*tab, reading) for reading in haystack.readings() for tab in later)


def _run_on(openings: list[str], panels: list[str], copy: str) -> bool:
    """Whether the copy has the panels, one after another. All are folded."""
    at = copy.find(openings[0][:_OPENING])
    for opening, before in zip(openings[1:], panels, strict=False):
        if at >= 0:
            at = copy.find(opening[:_OPENING], at + len(before) // 2, at + 3 * len(before) + 1000)
    return at >= 0


def _is_labelled(label: str, opening: str, before: str, copy: str) -> bool:
    """Whether its label, or the tag of a tab, comes just ahead of a panel anywhere in the copy."""
    name = fold(label)
    for found in islice(re.finditer(re.escape(opening[:_OPENING]), copy), _MOST_PAGES):
        ahead = copy[max(0, found.start() - _NEAR - len(name)) : found.start()]
        ahead = ahead.rpartition(before[-_ENDING:])[2]  # past the panel before it
        if name in ahead or "tabtab" in ahead:  # `</Tab><Tab>`
            return True
    return False


def links_without_address(site: Site, copies: Sequence[Copy]) -> Iterator[Damage]:
    """Where nearly all of the copies have next to no links, and their pages' sentences do."""
    copies = spread(copies, 10 * _MOST_PAGES)
    bare = [copy for copy in copies if copy.pages and _has_no_links(copy)]
    if 3 * len(bare) < 2 * len(copies):
        return
    sample = spread([(copy, page) for copy in bare for page in copy.pages], _MOST_PAGES)
    found = [(copy, page, link) for copy, page in sample for link in _lost_links(site, copy, page)]
    if len(found) >= _FEWEST_LINKS:
        is_slight = len({page.url for _, page, _ in found}) == 1 < len(sample)
        # Plain text may be meant, and a name can be looked up. "Here" cannot.
        found.sort(key=lambda one: bool(_NAMES_NOTHING.search(one[2][0])))
        is_sure = bool(_NAMES_NOTHING.search(found[-1][2][0]))
        for copy, (page, (words, href)) in {c: (p, link) for c, p, link in found}.items():
            evidence = f"On {page.url}, {quote(words, 60)} leads to {href}"
            said = "keeps the words of links and drops their addresses"
            yield Damage(copy, said, evidence, is_sure, is_slight)


def flattened_headings(copy: Copy) -> Iterator[Damage]:
    """A copy with no mark of a section, whose page's headings stand in it as plain lines."""
    if any(text.startswith("##") or "\n##" in text for text in copy.cut.paragraphs):
        return
    lines = (text for text in copy.cut.paragraphs if len(text) < 200 and "\n" not in text)
    plain = {fold(_ANCHOR.sub("", text)): text for text in lines if text[0].isalnum()}
    for page in spread(copy.pages, _MOST_PAGES) if plain else ():
        headings = [fold(text) for kind, text in page.html.blocks if kind == "heading"][1:]
        found = [plain[heading] for heading in headings if heading in plain]
        if len(found) >= max(2, len(headings) / 2):
            evidence = f"{quote(found[0])} is a heading on {page.url}"
            yield Damage(copy, "has headings that are not marked as such", evidence)


def _has_no_links(copy: Copy) -> bool:
    texts = (text for text in copy.cut.paragraphs if ("]" in text or "<" in text or "`_" in text))
    own = (text for text in texts if "llms.txt" not in text and "llms-full.txt" not in text)
    links = sum(sum(map(text.count, _LINK_MARKS)) - text.count("![") for text in own)
    return not copy.cut.is_source and 10 * links < len(copy.pages)


def _lost_links(site: Site, copy: Copy, page: Page) -> Iterator[tuple[str, str]]:
    main = main_of(parse_tree(text_of(page.response)), site.leave_out)
    haystack = copy.haystack()
    # A name in code that the build links by itself says what it is, with or without an address.
    for link in main.css(":is(p, li) > a[href]:not([href^='#'], :has(code))")[:10] if main else ():
        words, around = words_of(link), words_of(link.parent)
        url = urls.resolve(page.url, link.attrs.get("href") or "")
        is_named = not url or fold(words) in ("", fold(url), fold(url.partition("//")[2]))
        is_in_text = around != words and not is_named and haystack.contains(around)
        if url and is_in_text and "/llms" not in url and not haystack.contains(words + url):
            yield words, url


def controls_in(site: Site, copies: Sequence[Copy]) -> list[str]:
    """The paragraphs that nearly every page's copy has, and that are its buttons and menus."""
    pages = [page for copy in copies for page in copy.pages]
    times = Counter(
        text
        for copy in copies
        for text in (
            copy.cut.paragraphs if len(copy.pages) > 1 else dict.fromkeys(copy.cut.paragraphs)
        )
        if len(text) < 2000
    )
    usual = [text for text, count in times.items() if count >= max(3, 0.7 * len(pages))]
    if not pages or not (usual := [t for t in usual if word_count(t) and "llms" not in t]):
        return []
    page = pages[len(pages) // 2]
    tree = parse_tree(text_of(page.response))
    buttons = [fold(words_of(node)) for node in select(tree, "button, [role=button]")]
    tree.strip_tags(["script", "style", "head"])
    whole = fold(tree.text())
    content = fold(site.inspect(page.response).text)
    around = [t for t in usual if len(fold(t)) >= 4 and fold(t) in whole and fold(t) not in content]
    has_button = any(len(label) >= 8 and label in fold(t) for label in buttons for t in around)
    return around if has_button or len(around) >= 3 else []


def _marked(pages: Sequence[Page], marks: Sequence[bytes]) -> Sequence[Page]:
    sample = spread(pages, 10 * _MOST_PAGES)
    found = [page for page in sample if any(map(page.response.body.__contains__, marks))]
    return spread(found, _MOST_PAGES)
