"""Formulas as TeX: their source where the page has it, or else read back from their markup."""

import re
from html import escape
from unicodedata import name, normalize

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fingerpost.core.generators.markup import DRAWN_FORMULA, UNDRAWN_FORMULA
from fingerpost.formats.html import select
from fingerpost.formats.main_text import words_of
from fingerpost.generation.markdown.nodes import children, is_within, put_before, rewrite

#: The element whose text is not escaped, though it is no code.
VERBATIM = "data"

_TEX = "annotation[encoding='application/x-tex']"
_DELIMITED = re.compile(r"\\[(\[](.*)\\[)\]]|\$\$?(.*?)\$\$?", re.S)
_IN_PROSE = re.compile(
    r"\\\((.{1,2000}?)\\\)|\\\[(.{1,2000}?)\\\]|\$\$(.{1,2000}?)\$\$"
    r"|\$(?<![\w$]\$)(?=\S)([^$\n]{1,300}+)(?<=\S)\$(?!\w)",
    re.S,
)
#: What only TeX has: a command, a set's brace, or an index in braces.
_SURELY_TEX = re.compile(r"\\[A-Za-z]{2}|[\\_^]\{")
_TYPESETTER = "script:is([src*=mathjax i], [src*=katex i])"
#: How MathML's elements are spelled, from their parts.
_SPELLINGS = {
    **dict.fromkeys(("msub", "munder"), "{0}_{{{1}}}"),
    **dict.fromkeys(("msup", "mover"), "{0}^{{{1}}}"),
    **dict.fromkeys(("msubsup", "munderover"), "{0}_{{{1}}}^{{{2}}}"),
    "mfrac": r"\frac{{{0}}}{{{1}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
}
_FONTS = {"double-struck": "mathbb", "bold": "mathbf", "script": "mathcal", "fraktur": "mathfrak"}
_FUNCTIONS = ("sin", "cos", "tan", "log", "ln", "exp", "lim", "min", "max", "det")
_CODE_POINT = re.compile("(?!D[89A-F]..$)1?[0-9A-F]{2,4}")
_DEEPEST = 40


def keep_formulas(tree: LexborHTMLParser) -> None:
    """A formula's source is hidden from people, so this comes before pruning."""
    whole = f".katex, {DRAWN_FORMULA}, math:not(.katex *, {DRAWN_FORMULA} *)"
    for node in reversed(select(tree, f"{whole}, script[type^='math/tex']")):
        source = node if node.tag == "script" else node.css_first(_TEX)
        tex = words_of(source) or node.attrs.get("alttext")
        if not tex and (markup := node.css_first("math") or node.css_first("g[data-mml-node]")):
            tex = markup.attrs.get("data-latex") or _tex_of(markup)
        if tex:
            marks = (node.parent and node.parent.attrs.get("class"), *node.attributes.values())
            stands_alone = any(re.search("-display|=display|^block$", m or "") for m in marks)
            formula = _formula(tex, stands_alone or node.attrs.get("display") == "true")
            if node.prev is not None and node.prev.tag == node.tag:  # or their marks would meet
                node.insert_before(" ")
            rewrite(node, formula, "span")
    for number in reversed(tree.css("div.math > .eqno")):
        if number.parent is not None:
            put_before(number.parent, number.inner_html or "", "p")
            number.remove()
    for node in reversed(select(tree, UNDRAWN_FORMULA)):
        text = words_of(node)
        found = _DELIMITED.fullmatch(text)
        stands_alone = node.tag != "span" or text.startswith(("\\[", "$$"))
        node.inner_html = _formula((found[1] or found[2] or "") if found else text, stands_alone)
    if main := tree.css_first("main") or tree.body:
        _keep_in_prose(main, is_typeset=tree.css_first(_TYPESETTER) is not None)


def _keep_in_prose(main: LexborNode, *, is_typeset: bool) -> None:
    """Those with only their brackets to mark them. With no script for them, TeX must be evident."""

    def is_formula(found: re.Match[str]) -> bool:
        return (is_typeset and not found[4]) or bool(_SURELY_TEX.search(found[0]))

    def has_formula(text: str) -> bool:
        return ("$" in text or "\\" in text) and any(map(is_formula, _IN_PROSE.finditer(text)))

    def marked(found: re.Match[str]) -> str:
        mark = "$" if found[1] or found[4] else "$$"
        tex = " ".join(next(filter(None, found.groups())).split())
        return f"<{VERBATIM}>{mark}{tex}{mark}</{VERBATIM}>" if is_formula(found) else found[0]

    if not has_formula(main.text()):
        return
    texts = [node for node in main.traverse(include_text=True) if node.is_text_node]
    for node in (node for node in texts if has_formula(node.text())):
        if not is_within(node, "pre", "code", "script", "style", "textarea", "svg", VERBATIM):
            rewrite(node, _IN_PROSE.sub(marked, escape(node.text(), quote=False)), "span")


def _formula(tex: str, stands_alone: bool) -> str:
    mark = "$$" if stands_alone else "$"
    return f"<{VERBATIM}>{mark}{escape(tex.strip())}{mark}</{VERBATIM}>" if tex.strip() else ""


def _tex_of(node: LexborNode, depth: int = 0) -> str:
    """Of MathML, or of a drawing that names the MathML element and the letter of each shape."""
    tag = node.attrs.get("data-mml-node") or node.tag or ""
    if tag.startswith("annotation") or depth > _DEEPEST:
        return ""
    if tag in ("mi", "mn", "mo", "ms", "mtext"):
        text = re.sub(r"[{}_%#&$]", r"\\\g<0>", _letters_of(node))
        if text.isascii() and (font := _FONTS.get(node.attrs.get("mathvariant") or "")):
            return rf"\{font}{{{text}}}"
        if tag == "mi" and len(text) > 1 and text.isascii() and text.isalpha():
            return rf"\{text}" if text in _FUNCTIONS else rf"\operatorname{{{text}}}"
        return rf"\text{{{text}}}" if tag == "mtext" and text else text
    if tag == "mspace":
        return r"\quad" if re.match("[1-9]", node.attrs.get("width") or "") else ""
    inner = [child for child in children(node) if child.tag != "rect"]
    parts = [_tex_of(child, depth + 1) for child in inner]
    spelling = _SPELLINGS.get(tag, "")
    if spelling and len(parts) == 2 + ("{2}" in spelling):
        if tag == "msubsup" and node.tag == "g":  # the upper one is drawn first
            parts[1:] = parts[:0:-1]
        return spelling.format(*parts)
    if tag == "msqrt":
        return rf"\sqrt{{{' '.join(part for part in parts if part != '√')}}}"
    if tag == "mfenced":
        attrs = {"open": "(", "close": ")", "separators": ","} | node.attributes
        between = f" {(attrs['separators'] or '')[:1]} "
        return f"{attrs['open'] or ''}{between.join(parts)}{attrs['close'] or ''}"
    if tag == "mtable":
        return r"\begin{matrix}" + r" \\ ".join(filter(None, parts)) + r"\end{matrix}"
    return (" & " if tag == "mtr" else " ").join(filter(None, parts))


def _letters_of(node: LexborNode) -> str:
    codes = (shape.attrs["data-c"] or "" for shape in node.css("[data-c]"))
    drawn = "".join(chr(int(code, 16)) for code in codes if _CODE_POINT.fullmatch(code))
    # Italic letters have code points of their own, and so has the unseen sign of multiplication.
    plain = (
        normalize("NFKC", c) if "ITALIC" in name(c, "") else c for c in drawn or words_of(node)
    )
    return re.sub("[\u2061-\u2064]", "", "".join(plain))
