"""Pages that have an address and a title, and as yet nothing to read."""

import re
from collections import Counter
from collections.abc import Sequence

from fingerpost.core import urls
from fingerpost.formats.html import main_of, parse_tree
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page

_NOT_YET = re.compile(
    r"\b(TODO|TBD|TBA|WIP)\b|^(?i:todo|tbd|wip|placeholder)\W*$"
    r"|(?i:work.in.progress|coming soon|under[ _-]construction|lorem ipsum|is a (placeholder|stub)"
    r"|to be (written|added|done|documented|completed)|not (yet |been )+(written|documented)"
    r"|en construcci[oó]n|en construction|em construção|próximamente|в разработке"
    r"|contenu [àa] venir|em breve|in arbeit|inhalt folgt|in costruzione|goes here\W*$)"
    r"|敬请期待|敬請期待|待补充|待完善|建设中|施工中|编写中|準備中|工事中|준비 ?중"
    r"|近日公開|即[将將](推出|上线|上線)"
)
_NAMED_SO = re.compile(r"/(under.?construction|coming.?soon)$", re.I)
_DATED = re.compile(r"(?<!\d)(19|20)\d\d(?!\d)")
#: A blank to fill in, such as `[Recipe title]` or `<name>`.
_BLANK = re.compile(r"\[[^\[\]]+\]|<[^<>]+>|\{+[^{}]+\}+|\b(N{3,4}|X{3,4}|YYYY-MM-DD)\b")
_TEMPLATE = re.compile(r"/(0+[-_]|_)[\w-]*template$|/TEMPLATE$")
_NAMED_TEMPLATE = re.compile(r"/([\w-]+[-_])?template$", re.I)
_AFTER_TITLE = re.compile(r"</h1>(.*?)(?:</article>|</main>|<footer|\Z)", re.S | re.I)
_ARTICLE = re.compile(r"<article\b(.*?)</article>", re.S | re.I)
_ONE_HEADING = re.compile(r"[^<>]*>\s*<(h[12])\b(?:(?!</h\d).)*</\1>\s*", re.S | re.I)
_MAIN = re.compile(r"<(?:article|main)\b(.*?)(?:</article>|</main>|\Z)", re.S | re.I)
_DRAWN = re.compile(r"<(iframe|video|canvas|object|embed)\b|swagger|redoc|mermaid", re.I)
#: In characters: a date or a label, and a sentence or two.
_A_LABEL, _A_REMARK = 60, 120
_FEW_BLOCKS = 8
#: In bytes: a word or two.
_A_WORD = 12
_SEVERAL = 3


def stubs(pages: Sequence[Page]) -> list[Page]:
    """Those with nothing of their own, in whatever language.

    They have a word or two, only headings, or the remark that several others have as well. A
    picture, a frame or a link is something, unless those others have the same one.
    """
    remarks = {page: said for page in pages if (said := _remark(page)) is not None}
    # One page may stand in several places, and counts once.
    distinct = {page.html.blocks: page for page in remarks}.values()
    times = Counter(remarks[page] for page in distinct)
    bare = [p for p, said in remarks.items() if len(said) < _A_WORD or times[said] >= _SEVERAL]
    shown = {page: _shown(page) for page in bare}
    showers = Counter(each for own in shown.values() for each in own)
    return [
        page for page in bare if all(each and showers[each] >= _SEVERAL for each in shown[page])
    ]


def _remark(page: Page) -> bytes | None:
    """All that it says below its headings, where that is a sentence or two."""
    blocks = page.html.blocks
    if len(blocks) > _FEW_BLOCKS or any(kind in ("code", "cell", "item") for kind, _ in blocks):
        return None
    said = " ".join(text for kind, text in blocks if kind != "heading").encode()
    # Beside an article that is one heading, a line of text is the theme's.
    if len(said) < _A_LABEL and _is_a_bare_article(text_of(page.response)):
        return b""
    return said if len(said) <= 2 * _A_REMARK else None


def _is_a_bare_article(html: str) -> bool:
    articles = _ARTICLE.findall(html)
    return len(articles) == 1 and _ONE_HEADING.fullmatch(articles[0]) is not None


def _shown(page: Page) -> set[str]:
    """The addresses in its main text, with "" for what a script draws."""
    main = main_of(parse_tree(html := text_of(page.response)), "")
    if main is None:
        return {""}
    nodes = main.css("[src], a[href]:not([href^='#'])")
    named = (node.attrs.get("src") or node.attrs.get("href") or "" for node in nodes)
    found = {urls.resolve(page.url, each) or each for each in named if not _NOT_YET.search(each)}
    body = _body(html)
    return found - {page.url} | ({""} if body is None or _DRAWN.search(body) else set())


def _body(html: str) -> str | None:
    found = _AFTER_TITLE.search(html) or _ARTICLE.search(html) or _MAIN.search(html)
    return found[1] if found else None


def is_empty(page: Page) -> bool:
    """It has its title, and at most the dates and the way to the next page that a theme adds."""
    blocks = page.html.blocks
    return len(blocks) <= _FEW_BLOCKS and all(
        (text == page.html.heading and (kind == "heading" or len(blocks) == 1))
        or (kind == "other" and len(text) < _A_LABEL and _DATED.search(text))
        or (text.startswith("←") and len(text) < _A_REMARK)
        for kind, text in blocks
    )


def shows_something(page: Page) -> bool:
    """A picture, or a frame that a script fills."""
    if (body := _body(html := text_of(page.response))) is None:
        return re.search(r"<(?!/|!|html\b)", html, re.I) is not None
    return "<img" in body.lower() or _DRAWN.search(body) is not None


def is_placeholder(page: Page) -> bool:
    """It says that its text is still to come, and little else."""
    blocks = page.html.blocks
    if len(blocks) > _FEW_BLOCKS or any(kind == "code" for kind, _ in blocks):
        return False
    body = [text for _, text in blocks if text != page.html.heading]
    rest = [text for text in body if len(text.encode()) > _A_REMARK or not _NOT_YET.search(text)]
    is_named = _NAMED_SO.search(urls.page_stem(page.path)) or page.html.heading == "PLACEHOLDER"
    says_so = len(rest) < len(body) or bool(is_named)
    return says_so and sum(len(text.encode()) for text in rest) <= _A_REMARK


def is_template(page: Page) -> bool:
    """One for authors to copy. A page about templates has no blank in its title."""
    stem = urls.page_stem(page.path)
    is_named = _NAMED_TEMPLATE.search(stem) and _BLANK.search(page.html.heading)
    return bool(is_named or _TEMPLATE.search(stem))
