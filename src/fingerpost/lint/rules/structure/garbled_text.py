"""Text was damaged on its way into the file.

A byte that is not in the file's encoding, UTF-8 that was read as Windows-1252 and saved again (`Ã©`
for `é`), a control character, an entity such as `&#8217;`, or a `\\u00e9` escape left over from
JSON. Markers from an unfinished merge are an error. Entities are valid Markdown, and are a note
unless they were escaped twice. So is a stray byte-order mark, unless several lines have one.

Fix: correct the text, and save it as UTF-8.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from fingerpost.core.findings import Severity
from fingerpost.core.wording import clip
from fingerpost.formats.llms_txt import LlmsTxt
from fingerpost.lint.prose import INLINE_CODE
from fingerpost.lint.rule import Fault
from fingerpost.lint.subject import entry_rule

_TAIL = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_DAMAGE = (
    (re.compile("\ufffd"), "a byte that is not valid in the file's encoding"),
    (
        re.compile(
            f"[ÂÃ][\x80-\xbf‰œŸ–]|â€|[á-ï]{_TAIL}{{2}}(?<![\xa0»…’”“])|ðŸ|(?:[ÐÑÎÏ]{_TAIL}){{2}}"
        ),
        "UTF-8 that was decoded as Windows-1252",
    ),
    (re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f\ufeff\u202d\u202e]"), "a control character"),
)
#: Valid Markdown, but an agent reads the raw file. `&amp;`, `&lt;` and `&gt;` may be needed.
_ENTITY = re.compile(r"&(?:#\d{2,6}|#x[0-9a-fA-F]{2,5}|nbsp|quot|hellip|[lr][sd]quo|[mn]dash);")
#: Looked for in what a reader sees, which is after one round of unescaping and outside code.
_ESCAPES = re.compile(r"&(?:amp|quot|lt|gt|nbsp|#\d{2,6}|#x[0-9a-fA-F]{2,5});|\\u[0-9a-fA-F]{4}")


@entry_rule("garbled-text", Severity.WARNING)
def check(index: LlmsTxt) -> Iterator[Fault]:
    for number, line in enumerate(index.text.split("\n"), 1):
        if line.startswith("<<<<<<< "):
            fix = "Finish the merge."
            yield Fault("A merge conflict starts here", number, fix=fix, severity=Severity.ERROR)
        elif not (line.isascii() and line.isprintable()):
            for pattern, damage in _DAMAGE:
                if found := pattern.search(line):
                    yield _found(damage, number, line, found.start())
                    break
        is_entry = "&" in line and ("](" in line or line.startswith(("#", ">")))
        if is_entry and (found := _ENTITY.search(INLINE_CODE.sub("", line))):
            yield _found("an HTML entity", number, found.string, found.start(), Severity.NOTE)
    for passage in index.passages:
        if passage.kind != "html" and (found := _ESCAPES.search(passage.prose)):
            number = passage.line + passage.prose.count("\n", 0, found.start())
            yield _found("an escape that was never undone", number, passage.text, found.start())


def _found(damage: str, line: int, text: str, at: int, severity: Severity | None = None) -> Fault:
    around = clip(text[max(0, at - 40) : at + 40])
    cause = f"lines have {damage}"
    fault = Fault(f"The line has {damage}", line, evidence=around, severity=severity, cause=cause)
    return replace(fault, is_slight=text[at : at + 1] == "\ufeff")
