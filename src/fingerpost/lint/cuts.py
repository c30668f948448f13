"""Descriptions that a generator cut off in mid-phrase."""

import re
from typing import Literal

#: No phrase ends on one of these.
_DANGLING = re.compile(
    r"(?:\s(?:a|an|the|and|or|but|of|its|your|their|whose|than|such as)|[,(]|\([^()]*)$"
)
_DOTS = re.compile(r" ?(?:\.\.\.|…|\[…\]|\[\.\.\.\])$")
_LEAST_CHARS = 30


def how_cut(notes: str, page_text: str) -> Literal["", "marked", "unmarked"]:
    """`page_text` shows whether the sentence goes on. It may be empty."""
    kept = _DOTS.sub("", notes)
    if len(kept) < _LEAST_CHARS or (kept == notes and notes.endswith(tuple('.!?:。！？：)"”'))):
        return ""
    if kept != notes:
        return "marked"
    tail = kept[-_LEAST_CHARS:]
    found = [m.end() for m in re.finditer(re.escape(tail), page_text)]
    after = [page_text[end : end + 3] for end in found]
    if after and tail[-1].isalnum() and all(re.match("[A-Za-z]", text) for text in after):
        return "unmarked"  # in the middle of a word
    # Only a cut leaves a description that starts as a sentence of the page and ends sooner.
    goes_on = bool(after) and all(re.match(r" [a-z]", text) for text in after)
    return (
        "unmarked"
        if _DANGLING.search(tail) or (goes_on and kept[:_LEAST_CHARS] in page_text)
        else ""
    )
