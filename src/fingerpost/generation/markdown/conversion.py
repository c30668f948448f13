"""From plain HTML to Markdown, with what Markdown would act on escaped."""

import re
from collections.abc import Iterator
from html import unescape

from selectolax.lexbor import LexborHTMLParser

from fingerpost.formats.markdown.writer import Style, markdown_of
from fingerpost.generation.markdown.formulas import VERBATIM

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


def converted(html: str) -> str:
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
