"""Code and the source of diagrams, as their authors wrote them."""

import re
import textwrap
from html import escape
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fingerpost.core.generators.markup import (
    CHANGED_LINES,
    CODE_AS_BLOCK,
    CODE_TITLES,
    CODE_WITHOUT_PRE,
    TERMINALS,
)
from fingerpost.formats.html import select
from fingerpost.formats.main_text import BREAK, words_of
from fingerpost.generation.markdown.nodes import (
    ancestors,
    beside,
    children,
    classes,
    is_within,
    letters,
    put_before,
    remove_all,
    rewrite,
)

_LANGUAGE = re.compile(
    r"(?:^|\s)(?:(?:language|lang|highlight(?:-source|-ipynb hl)?|src)-|sourceCode\s+|brush:\s*)"
    r"([\w+#.-]+)"
    r"|(?:^|\s)(mermaid)(?:\s|$)"
)
_NAME = re.compile(r"[\w+#.-]{1,30}")
_NO_LANGUAGE = ("default", "none", "plain", "plaintext", "text", "txt", "undefined", "fallback")
#: Highlighters' names for a notebook's cells and what they print.
_LEXERS = {"ipython": "python", "ipython3": "python", "myst-ansi": ""}
#: How many elements above a block of code may name its language.
_LEVELS = 4
_LINES = "div, p, li, span.line, span.token-line, span.code-line"
_STACKED = f"{CODE_AS_BLOCK}:has(+ code)"
_DIAGRAM = re.compile(r"\s*(flowchart|graph|gantt|pie|mindmap|timeline|\w+Diagram(-v2)?)\b")
_MAY_BE_CODE = (
    "div:is([class*=term], [class*=console], [class*=code], [class*=sample], [class*=-pre],"
    "[style*=white-space]):not(:has(pre, p, a))"
)
_MAY_BE_BLOCKS = "div > code:only-child, p:not(td *) > code:only-child:has(br)"
_TERMINAL = re.compile(
    r"\b(term|terminal|console|code|sample)(-\w+)?-(body|content|screen|output)\b|\bterminal(?!\S)"
    r"|whitespace-pre(?!-)|white-space: ?pre(?!-)"
)
#: What a label calls a language, where a fence calls it otherwise.
_ALIASES = {
    "javascript": "js",
    "typescript": "ts",
    "python": "py",
    "yaml": "yml",
    "markdown": "md",
    "c++": "cpp",
    "c#": "csharp",
    **dict.fromkeys(("bash", "shell", "shellscript", "zsh", "console"), "sh"),
    **dict.fromkeys(("code", "plain text", "text only", *_NO_LANGUAGE), ""),
}
#: Letters that the wrapper of a block may have beside its code: a file's name, and labels.
_TOOLBAR = 80
#: Precedes the sign of what follows it. Unicode keeps it free for such use.
_SIGN = "\ufdd1"


def find_code(tree: LexborHTMLParser) -> None:
    """Put in a `<pre>` the code that has none. A diagram's is hidden, so this precedes pruning."""
    for node in reversed(tree.css("div.mermaid:not(:has(svg, pre, div, img))")):
        for line_end in node.css("br"):  # within a label, where the source has it too
            line_end.replace_with("<br>")
        node.inner_html = f"<pre>{escape(node.text())}</pre>"
    for node in reversed(tree.css("object[data]")):
        if _DIAGRAM.match(node.text()) and "\n" in node.text().strip():
            rewrite(node, f"<pre class=mermaid>{escape(node.text())}</pre>")
        elif (node.attrs.get("type") or "").startswith("image/"):
            source, alt = escape(node.attrs["data"] or ""), escape(words_of(node))
            rewrite(node, f'<img src="{source}" alt="{alt}">', "span")
    for node in reversed(select(tree, f"{CODE_WITHOUT_PRE}, {_MAY_BE_BLOCKS}")):
        lines = select(node, _LINES)
        is_inline = node.tag == "code" and (
            words_of(node) != words_of(node.parent)
            or ("\n" not in node.text().strip() and not node.css_first("br") and len(lines) < 2)
        )
        if not (is_inline or is_within(node, "pre") or node.css_first("pre")):
            for prompt in node.css("span.prompt"):
                prompt.replace_with(f"{words_of(prompt)} ")
            rewrite(node, node.html or "", "pre")
    for node in reversed(tree.css(f"{TERMINALS}:not(:has(pre))")):
        for line in (
            node.css("[data-ty=input]") if node.css_first("[data-ty='']:not(:empty)") else ()
        ):
            line.inner_html = f"$ {line.inner_html}"  # or it would look like what it prints
        for line in children(node)[1:]:
            line.insert_before("\n")
        typed = filter(str.strip, _lines_of(node).split("\n"))
        rewrite(node, escape("\n".join(typed)), "pre")
    for title in reversed(tree.css(CODE_TITLES)):
        rewrite(title, f"<em>{escape(words_of(title))}</em>", "p")
    _drop_gutters(tree)
    for node in reversed(select(tree, _MAY_BE_CODE)):
        if _is_set_as_code(node) and not is_within(node, "pre", "code", "td", "button"):
            for line in node.css("div > div:not(:has(div))"):
                if not any(part.is_text_node for part in line.iter(include_text=True)):
                    _space_out(children(line))
            rewrite(node, escape(textwrap.dedent(_lines_of(node))), "pre")
    for node in reversed(tree.css("span[data-copy], span[data-clipboard-text]")):
        copied = node.attrs.get("data-copy") or node.attrs.get("data-clipboard-text")
        if copied == words_of(node) and not is_within(node, "pre", "code"):
            rewrite(node, escape(words_of(node)), "code")


def _drop_gutters(tree: LexborHTMLParser) -> None:
    """The numbers of lines, and the table that is there only to set them beside the code."""
    for table in reversed(tree.css("table")):
        if table.css_first("pre") is None or len(cells := table.css("td")) != 2:
            continue
        numbers = cells[0].text().split()
        is_gutter = numbers and all(map(str.isdecimal, numbers)) and cells[0].css_first("pre")
        if is_gutter and cells[1].css_first("pre") and len(titles := table.css("th, caption")) < 2:
            head = "".join(f"<div>{title.inner_html}</div>" for title in titles)
            rewrite(table, f"{head}{cells[1].inner_html}")
    for number in reversed(tree.css("pre span > span[style*=user-select]:first-child")):
        if number.text().strip().isdecimal():
            number.remove()


def _is_set_as_code(node: LexborNode) -> bool:
    """A drawn terminal: named as one, with nothing in it but several lines of spans."""
    is_named = _TERMINAL.search(f"{classes(node)} {node.attrs.get('style') or ''}")
    if not is_named or node.css_first("code, button, svg") is not None:
        return False
    if all(part.tag in ("span", "b", "i", "br") for part in children(node)):
        return sum(bool(line.strip()) for line in node.text().split("\n")) > 1
    return sum(part.tag == "div" and "line" in classes(part) for part in children(node)) > 1


def _space_out(parts: list[LexborNode]) -> None:
    """Where no part of a line brings its own spaces, a style sheet gives them."""
    if all(part.text() == part.text().strip() for part in parts):
        for part in parts[1:]:
            part.insert_before(" ")


def plain_code(main: LexborNode) -> None:
    """Each block as bare lines and a language, whatever the highlighter made of it."""
    has_changes = main.css_first(CHANGED_LINES) is not None
    for block in reversed(main.css("pre:not(pre *)")):
        language = _language_of(block)
        _lift_toolbar(block)
        _drop_toolbar(block, language)
        _drop_margin(block)
        for plot in reversed(block.css("span > img:only-child:not([src^='data:'], [class])")):
            block.insert_after(block.parser.create_node("p"))  # a fence cannot hold it
            (block.next or block).insert_child(plot)
        changed = select(block, CHANGED_LINES) if has_changes else []
        code = _as_diff(block, changed) if changed else _lines_of(block)
        language = "diff" if changed else language
        code = textwrap.dedent(code).lstrip() if language == "mermaid" else code
        named = f' class="language-{language}"' if language else ""
        block.inner_html = f"<code{named}>{escape(code)}</code>"
        if "class" in block.attrs:
            del block.attrs["class"]
        if not code:
            block.remove()
    # What a button copies may follow its block, hidden by a style sheet.
    for copy in reversed(main.css(":is(pre, div:has(> pre)) + :is(div, span):not(:has(*))")):
        before = beside(copy, before=True)
        if before is not None and words_of(copy) == words_of(before):
            copy.remove()
    # One for the light colours, and one for the dark.
    remove_all(
        [
            block
            for block in main.css("pre + pre")
            if (before := beside(block, before=True)) and before.text() == block.text()
        ]
    )


def _lift_toolbar(block: LexborNode) -> None:
    """A title that is set inside the block would be read as its first line."""
    parts = children(block)
    if [part.tag for part in parts] == ["div", "code"] and letters(parts[0]) < _TOOLBAR:
        put_before(block, parts[0].html or "")
        parts[0].remove()


def _drop_margin(block: LexborNode) -> None:
    """A template's own indent, between `<pre>` and `<code>`, would move the first line alone."""
    first = block.first_child
    if first is None or not first.is_text_node or block.text(deep=False).strip():
        return
    if [part.tag for part in children(block)] == ["code"]:
        first.remove()


def _drop_toolbar(block: LexborNode, language: str) -> None:
    """The name of its language, which the fence has, and a button to copy it."""
    wrapper, most = None, letters(block) + _TOOLBAR
    for above in islice(ancestors(block), _LEVELS):
        if above.tag not in ("div", "figure") or not _is_wrapper(above) or letters(above) > most:
            break
        if len(above.css("pre")) > 1:
            break
        wrapper = above
    if wrapper is None or letters(wrapper) == letters(block):
        return
    names = {language, _ALIASES.get(language, language)}
    remove_all(
        [
            node
            for node in wrapper.css(":is(div, span, a, figcaption):not(pre *):not(:has(pre))")
            if _ALIASES.get(label := words_of(node).lower(), label) in names
            or re.search(r"\b(copy|copied|clipboard)\b", classes(node))
        ]
    )


def _lines_of(block: LexborNode) -> str:
    for line in reversed(block.css(f":is(br, {_LINES}, {_STACKED})")):
        if line.tag == "br":
            line.replace_with("\n")
            continue
        if line.tag == "div" and line.parent and line.parent.tag == "span" and _shares_line(line):
            continue
        after = line.next
        is_ended = after is not None and after.is_text_node and after.text().startswith("\n")
        if not is_ended and not line.text().endswith(("\n", f"\n{_SIGN}=")):
            line.insert_child("\n")
    return _plain_spaces(block.text().replace(BREAK, "")).strip("\n").rstrip()


def _plain_spaces(code: str) -> str:
    """A highlighter indents with no-break spaces, or has no others. Amid plain ones they count."""
    if "\xa0" not in code or not re.search(r"\S \S", code):
        return code.replace("\xa0", " ")
    return re.sub(r"(?m)^[ \t\xa0]+|\xa0+$", lambda edge: edge[0].replace("\xa0", " "), code)


def _shares_line(box: LexborNode) -> bool:
    """A word that has a note may be boxed, within a line that a span holds."""
    return any("line" in classes(above).split() for above in islice(ancestors(box), _LEVELS))


def _as_diff(block: LexborNode, changed: list[LexborNode]) -> str:
    """Colour alone says which lines to add and which to take out."""
    signs = ["-" if re.search("remove|del", f"{n.tag} {classes(n)}") else "+" for n in changed]
    if all(line.text().startswith(sign) for line, sign in zip(changed, signs, strict=True)):
        return _lines_of(block)
    for part, sign in reversed(list(zip(changed, signs, strict=True))):
        part.inner_html = f"{_SIGN}{sign}{part.inner_html}{_SIGN}="
    lines: list[str] = []
    sign = " "
    for line in _lines_of(block).removesuffix(f"\n{_SIGN}=").split("\n"):
        first, *rest = line.split(_SIGN)
        parts = [(sign, first), *((part[0].replace("=", " "), part[1:]) for part in rest)]
        sign = parts[-1][0]
        signed = {mark for mark, text in parts if text.strip()} or {max(m for m, _ in parts)}
        if len(signed) == 1:
            lines.append(signed.pop() + "".join(text for _, text in parts))
        else:  # a part of the line has changed: as it was, and as it is
            lines += (
                own + "".join(text for mark, text in parts if mark in (own, " ")) for own in "-+"
            )
    return "\n".join(line.rstrip() for line in lines)


def _language_of(block: LexborNode) -> str:
    holders, above = [*block.css("code")[:1], block], block.parent
    # Only the block's own wrappers: a section's `lang-de` is about its prose.
    while above and len(holders) <= _LEVELS + 1 and _is_wrapper(above):
        holders.append(above)
        above = above.parent
    for node in holders:
        found = _LANGUAGE.search(node.attrs.get("class") or "")
        declared = node.attrs.get("data-language") or node.attrs.get("data-lang")
        name = (declared or (found and (found[1] or found[2])) or "").lower()
        if _NAME.fullmatch(name):
            return "" if name in _NO_LANGUAGE else _LEXERS.get(name, name)
    return ""


def _is_wrapper(node: LexborNode) -> bool:
    is_part_of_prose = any(child.tag in ("p", "h1", "h2", "h3") for child in children(node))
    return node.tag not in ("main", "article", "body", "section") and not is_part_of_prose
