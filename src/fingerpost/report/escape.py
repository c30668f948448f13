"""A site's words stay words: they never steer a terminal or become markup."""

import re

from fingerpost.formats.invisible import mark_invisible

# Control characters, lone surrogates, and the marks that reorder text on screen.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
#: What GitHub Actions, Azure Pipelines and TeamCity obey in a log, up to where a space disarms it.
_LOG_COMMAND = re.compile(r"##(?:vso|teamcity)?(?=\[)|^[^\S\n]*+:(?=:[\w-]+(?: .*)?::)", re.M)
_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]|(?<=^\d)[.)](?= )")


def plain(text: str) -> str:
    """Control characters are spelled out, as `\\x1b`. Line ends and tabs stay.

    Text that only a machine could read is taken out, since agents read logs and comments too.
    """
    text = mark_invisible(text)
    return inert(_UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text))


def inert(text: str) -> str:
    """With nothing that a CI runner would take for a command, such as `##[error]`."""
    may_hold = "::" in text or any(mark in text for mark in ("##[", "##vso[", "##teamcity["))
    return _LOG_COMMAND.sub(r"\g<0> ", text) if may_hold else text


def json_text(written: str) -> str:
    """The same JSON, spelled so that neither a terminal nor a CI runner acts on its strings."""
    if "##" in written:
        written = re.sub(r"#(#(?:vso|teamcity)?\[)", r"\\u0023\1", written)
    if written.isascii():
        return written
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", written)


def one_line(text: str) -> str:
    return " ".join(plain(text).split())


def markdown(text: str) -> str:
    """For a paragraph, a list item or a table cell."""
    escaped = _MARKUP.sub(lambda found: "\\" + found[0], one_line(text))
    escaped = escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    # In a pull request comment, @name would notify a stranger.
    return re.sub(r"(?<!\w)@(?=\w)", "@<!-- -->", escaped)
