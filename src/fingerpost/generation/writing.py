"""The language that a text shows by its letters and commonest words, whatever a theme declares."""

import re
from collections import Counter
from collections.abc import Sequence

from fingerpost.site.pages import Page

#: Each is frequent in its own language, and rare in the others of this table.
_COMMON_WORDS = {
    "en": "the and of to for with that is are from your you this on by it its",
    "de": "der die das und ist für mit von nicht eine werden auf zu den",
    "es": "el los las y con una del es puede cómo",
    "fr": "le les et des est pour une dans du avec vous sur qui",
    "id": "yang dan untuk dengan ini dari pada anda",
    "it": "il di che per della sono gli è questo",
    "nl": "het een van voor niet zijn wordt worden",
    "pl": "się jest nie oraz dla że przez w",
    "pt": "não uma em os são você ao é pode",
    "sv": "och att är för som på",
    "tr": "ve bir için bu ile olarak",
    "vi": "của và các là được cho trong",
}
_LANGUAGE_OF = {word: code for code, words in _COMMON_WORDS.items() for word in words.split()}
#: In this order, since Japanese has Chinese characters too, and Ukrainian most Russian letters.
_LETTERS = {
    "ja": re.compile("[\u3040-\u30ff]"),
    "ko": re.compile("[\uac00-\ud7af]"),
    "zh": re.compile("[\u4e00-\u9fff]"),
    "uk": re.compile("[іїє]"),
    "ru": re.compile("[ыэ]"),
}
#: The same common characters, in the two ways of writing Chinese.
_TRADITIONAL = re.compile("[設開關數時發與為說應資統單總覽環]")
_SIMPLIFIED = re.compile("[设开关数时发与为说应资统单总览环]")
_WORD = re.compile(r"[^\W\d_]+")
_OTHER_SCRIPT = re.compile("[\u0370-\u1cff\u3040-\u9fff\uac00-\ud7af]")
_PAGES, _CHARS = 15, 600


def language_shown_by(pages: Sequence[Page]) -> str:
    """That of two in three of the pages that show any. Else ""."""
    asked = pages[:: len(pages) // _PAGES + 1]
    texts = (" ".join(t for kind, t in p.html.blocks[:30] if kind == "paragraph") for p in asked)
    shown = Counter(filter(None, (_language_of(text[:_CHARS], 5) for text in texts)))
    best, count = next(iter(shown.most_common(1)), ("", 0))
    return best if 3 * count >= max(2 * shown.total(), len(asked)) else ""


def is_foreign(text: str, language: str) -> bool:
    """Whether a sentence is surely not in a language: only between English and another."""
    if language in _LETTERS:
        return not has_other_script(text)
    shown = _language_of(text, 2)
    return bool(language and shown) and (shown == "en") != (language == "en")


def is_traditional(chinese: str) -> bool:
    return len(_TRADITIONAL.findall(chinese)) > len(_SIMPLIFIED.findall(chinese))


def has_other_script(text: str) -> bool:
    """Other than Latin."""
    return _OTHER_SCRIPT.search(text) is not None


def _language_of(text: str, fewest: int) -> str:
    """`fewest` is the number of its common words that make a language sure."""
    if 5 * (others := len(_OTHER_SCRIPT.findall(text))) > len(text):
        told = (code for code, its in _LETTERS.items() if 100 * len(its.findall(text)) > others)
        return next(told, "")
    words = (word for word in _WORD.findall(text.casefold()) if word in _LANGUAGE_OF)
    counts = Counter(_LANGUAGE_OF[word] for word in words)
    best, count = next(iter(counts.most_common(1)), ("", 0))
    return best if count >= fewest and 3 * count > 2 * counts.total() else ""
