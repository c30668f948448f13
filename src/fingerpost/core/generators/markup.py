"""How docs generators mark up the parts of a page, and what they leave of its source."""

import re

# Parts of a page

#: Words that the build fills in: cross-references to a page or a heading, and notes of a version.
FILLED_IN = "a.reference > .doc, a.reference > .std-ref, a.reference > .std-doc, .versionmodified"
#: A formula that the build has drawn as a picture.
DRAWN_FORMULA = "mjx-container"
#: What holds a formula's TeX until a script draws it.
UNDRAWN_FORMULA = ":is(span, div, p):is(.math, .arithmatex, .math-container, .katex):not(:has(*))"
#: A drawing that only scales a slide, and holds its HTML.
SLIDE = "[data-marpit-svg]"
#: The empty element that an app's script would fill.
APP_ROOT = "#root:empty, #app:empty, #__next:empty, #__nuxt:empty, app-root:empty"
#: What one of an element's classes says that it is, in lower case with hyphens between its words.
#: Furniture always goes, a gutter if it is all digits, a widget if short, a menu if mostly links.
PARTS_BY_CLASS = {
    "furniture": re.compile(
        r"sr-only|visually-?hidden|screen-?reader(-text|-only)?|(.*-)?skip-(link|to-content).*"
        r"|twoslash-(popup|completion).*|mw-editsection|viewcode-link"
    ),
    "gutter": re.compile(r"linenos?|linenodiv|line-numbers?(-wrapper|-rows)?|lnt|ln|gutter"),
    "hidden": re.compile(r"hidden|d-none|is-hidden"),
    "permalink": re.compile(r"headerlink|(.*-)?(header-anchor|hash-link|anchor-link)|anchor"),
    "widget": re.compile(
        r"(.*-)?(breadcrumbs?|feedback|last-?(updated?|modified|mod)|git-revision-date"
        r"|edit-(this-)?(page|link|meta)|source-file|prev-next|pagination-nav|copy-(page|markdown)"
        r"|(lang|language|locale|version|theme)s?-(switch|select|pick|dropdown|menu|chooser)\w*"
        r"|search-?(box|bar|form|button|container|wrapper)|cookie-(banner|consent|notice)"
        r"|reading-time|doc-meta|(back|scroll)-?to-?top|page-context-menu|content-navigation"
        r"|tooltip-(content|text|body)|hover-group|popover|popup)(-.*)?|tooltiptext|modal"
    ),
    "code label": re.compile(r"lang"),
    "menu": re.compile(
        r"(?!(no|skip|hide-from|exclude-from)-toc$)"  # a heading that is kept out of the contents
        r"(.*-)?(side-?(bar|nav)|navbar|toc|table-of-contents|pagination|pager)"
        r"(-(?!include|exclude|ignore|skip|backref).*)?"
    ),
}
#: The same, among the spans of a line.
SPANS_THAT_ARE_NOT_TEXT = (
    ".sr-only, .visually-hidden, .screen-reader-text, .screen-reader-only, [class*=popup],"
    ".tooltiptext, .linenos, .lineno, .lnt, .ln, .line-number, .viewcode-link, .lang,"
    "[class*=copy-markdown], [class*=copy-page]"
)
#: All the attributes of a span that only colours code. `ln` is a line's number.
COLOURS_CODE = (
    r"""class=(?:"?(?!ln)[a-z]\w?"?|"(?:token |hljs-)(?!ln)[^"<>]*+"(?: style="[^"<>]*+")?)"""
    r'''|style="(?:color|--)(?![^"<>]*none)[^"<>]*+"'''
)
#: A class that shows a hidden element again on a wide screen.
SHOWN_AGAIN = re.compile(r"\b(sm|md|lg|xl|xxl)[:-](block|flex|grid|inline|table|contents)")
#: In the role, class or id of a hidden part that a reader can open, or of what holds it.
OPENS_ON_A_CLICK = re.compile(
    r"(?<![a-z])tab(?!le)|(?-i:Tab(?!le))|code-?group|accordion|collaps|\bregion\b|\bS:\d", re.I
)
#: How a page's date is introduced, in lower case.
LAST_UPDATED = (
    "last update",
    "last updated",
    "last modified",
    "last edited",
    "zuletzt aktualisiert",
    "dernière mise à jour",
    "última actualización",
    "última atualização",
    "последнее обновление",
    "最后更新",
    "上次更新",
    "最終更新",
    "마지막 업데이트",
)

# Parts of a page that our twins leave out, though they are in its main text

#: What the theme itself keeps from print, from search, or from all but small screens and readers.
NOT_FOR_READING = (
    "[data-pagefind-ignore], [data-nosnippet], [role=toolbar], [role=progressbar], .d-print-none,"
    ".no-print, .noprint, .hidden-print, .d-md-none, .d-lg-none, .sphx-glr-signature,"
    "[class*=':hidden'], [class*=sr-only], [class*=visuallyhidden i], [class*=assistive-text]"
)
#: The classes that have that meaning, of those that are only looked for in part.
UNREAD_CLASS = re.compile(
    r"(?<!\S)(\w+[:-])?(print|sm|md|lg|xl):hidden(?!\S)|(?<!not-)sr-only(?!\S)"
    r"|visuallyhidden|assistive-text|print-none|no-?print|hidden-print|d-(md|lg)-none|-signature",
    re.I,
)
#: Fonts that draw a word as a picture.
ICON_FONTS = "[class*=material-icons], [class*=material-symbols], .google-symbols, mat-icon"
#: What may be all that a table's cell shows.
ICONS = "svg, i[class], [icon], span:is([class*=icon], [class*=dot], [class*=status]):empty"
#: The links to the pages before and after.
NEIGHBOUR_LINKS = "a[rel~=next], a[rel~=prev], a[accesskey=n], a[accesskey=p]"
#: The address at which a page's source is edited.
EDIT_ADDRESS = re.compile(r"/_?edit/.*\.(mdx?|markdown|rst|[qr]md|adoc|ipynb|html)$", re.I)
#: The address that hands a page or a sample to another site, to be shared or run there.
SHARE_ADDRESS = re.compile(
    r"/(intent/\w+|share(r|Article|-offsite|/url)?|submit(link)?)(\.php)?/?\?(.*&)?(url|u|text)="
    r"|/sandboxes/define\?"
)
#: The address of a file in a repository.
SOURCE_ADDRESS = re.compile(r"/(blob|tree|raw|commits?|_sources)/")
#: A page's foot, where it has no element for its main text.
FOOTERS = "#footer, .footer, .site-footer, .page-footer, .copyright"
#: A profile, a hint to scroll and a plea for money, on a page with no element for its main text.
AROUND_A_POST = (
    ":is(div, span, a):is([class*=sidebar], [class*=scroll-hint], [class*=scroll-down],"
    "[class*=reward], [class*=donate], [class*=next-prev], [class*=prev-next])"
)
#: A page's title, where it has no heading for one.
TITLE_WITHOUT_HEADING = ".headertitle > .title, .page-title:is(div, h2), #page-title:is(div, h2)"
#: The label of a fold that says only that it can be opened, and a page's source file and history.
#: Also a version's banner, a notebook's prompts and timing, and the text that a button copies.
#: And a footnote's way back, a reading time with its row, and the place for a search's results.
#: And the pages that link here, a jump to the top or to a download, and a figure's dark copy.
#: And a docstring's source, a button that is switched off, a feed's, and a tab's hidden anchor.
#: And a package's links and authors, in the margin beside its home page's title.
#: And a signature's tooltip, a notice that a page is untranslated, and a label over child pages.
#: And the links to edit a member's docs and to see its source, which float beside its heading.
#: And the data that a reference was made from, folded below it, and a label of contents.
#: And the heading over the comments that a script brings.
THEME_PARTS = (
    "summary.hideme, .toggle-details__summary, .page-header > .dont-index, .md-source-file,"
    "#doc-contributors, .vp-contributors, #doc-changelog, .vp-changelog-wrapper, .doc-backlinks,"
    ".v-popper__popper, .theme-doc-version-badge, .code-tools-button + .dropdown-menu,"
    ".quarto-title > .quarto-categories, .clipboard-copy-txt,"
    ":is(div, aside, p):is([class*=version-banner]:not(h1 ~ p ~ *), [class*=version-warning],"
    ".versionwarning, [id*=version-warning], [class*=outdate-], [class*=outdated-])"
    ":not(:has(h1, h2, pre)),"
    "code > span.boring, .rightside > a.src, a[data-footnote-backref],"
    ":is(.vp-page-title, .page-title) > :is(.page-info, hr), .search-results:has(> .has-results),"
    ".jp-InputPrompt, .jp-OutputPrompt, .sphx-glr-timing, span:has(+ iframe[srcdoc]),"
    "pre > :is(div, a)[class*=copy]:not(:has(code, span)), .sphx-glr-download-link-note,"
    "div[id$=backlinks], p[align] > a[href='#top']:only-child,"
    "figure:has(.only-light) + figure:has(.only-dark), a.docs-sourcelink,"
    "li:has(> a.btn.disabled:only-child:not([href])),"
    "a.btn.disabled:not([href], p *), a[class*=rss]:not(p *, li *),"
    "main > .column-margin:has(section#links):has(+ section > h1), #pkgdown-sidebar,"
    "div.fsdocs-tip, h1 + p.sl-flex, hr + h2.text-delta:not([id]),"
    "[role=tabpanel] > h3:first-child[style*='visibility:hidden'], span.pull-right.mobile-hide,"
    "div[class^=repositoryDetails] > a[class^=sourceButton],"
    "main div:has(article) + details:has(> pre[style]), h2#__comments,"
    "h2.no_toc.text-delta:is(#table-of-contents, :has(+ #markdown-toc, + h1))"
)
#: The place of a diagram, a formula or a video, which a script fills.
DRAWN_BY_SCRIPT = (
    ":is(div, pre).mermaid:empty, :is(div, span).math:empty, [videoid]:empty,asciinema-player:empty"
)
#: The place where a script draws an API's reference from its description.
API_VIEWERS = (
    ":is(redoc, rapi-doc, elements-api, [spec-url], div[id^=swagger], div[id^=redoc],"
    "div.swagger-ui):not(:has(*))"
)
#: The address of that description, in the place's markup or in the script.
API_DESCRIPTION = re.compile(
    r"""(?:(?:spec-url|apidescriptionurl)=|SwaggerUI\w*\(\s*\{[^{}]{0,500}?\burl["']?:|Redoc\.init\()"""
    r"""\s*["']([^"'\s]+)["'](?!\s*\+)"""
)
#: The data of a table, a chart or a map, which a script draws in the box that it names.
WIDGET_DATA = "script[data-for][type*=json]"
#: A script that writes a sample or a recording where it stands.
EMBEDS = "script:is([src*='//gist.'], [src*=asciinema], [src*='/embed'][src*='?target='])"
#: What may be a link to a footnote, and what holds the notes.
FOOTNOTE_LINKS = "a[href^='#']:is(sup > *, :has(> sup), .footnote-reference, [role=doc-noteref])"
FOOTNOTES = "[class*=footnote], [role=doc-endnotes], [data-footnotes]"
#: A footnote's number that holds the note, for a script to show.
HELD_FOOTNOTES = "a.footnote-ref:is([data-bs-content], [data-content])"
#: The names that a class inherits or implements, each in a box under their heading.
LISTS_OF_NAMES = "div:is(.inheritance, .inheritedMembers, .implements, [classs=implements])"
#: Those, and the names that close its page. Many classes have the same, each as its own.
RELATED_NAMES = f"{LISTS_OF_NAMES}, h3#extensionmethods, h3#implements, h3 ~ div:has(> a.xref)"
#: A list that was made from the author's source, whatever class it has been given.
WRITTEN_LISTS = ":is(ul, ol):is(.simple, :has(> li:not([class]) > p:not([class])))"
#: A signature that has a box for each of its lines.
SIGNATURES_IN_BOXES = "div[class^=memberString]:has(> code + div)"
#: The term of a definition in an API's reference.
SIGNATURES = "dt:has(.sig-name, .descname, > code.name)"
#: A file's name over its code, which is set as a block of its own.
CODE_TITLES = "div:first-child:has(+ div pre) > pre:only-child:has(> strong:only-child)"
#: The keys of a shortcut, which a script writes for the reader's system.
KEYS_BY_SYSTEM = {"data-mac": "macOS", "data-windows": "Windows", "data-linux": "Linux"}
#: What an app's script takes over.
APP = "body > :is(#root, #app, #__next)"
#: A note on a line of code, which names the block and the line.
CODE_NOTES = "dt + dd > [data-code-cell][data-code-lines]"
#: The number of a note in a line of code. It is hidden, and a badge is drawn in its place.
CODE_NOTE_NUMBERS = "pre i.conum + b"
#: The name of an attribute from which a style sheet or a script writes a file's name over code.
CODE_TITLE_ATTRIBUTE = re.compile(r"(.*-)?(title|file(-?name)?|caption|label)|rel")
#: A prompt's input and what it printed may each be a `<code>` that is set as a block.
CODE_AS_BLOCK = "code[style*=block]:not([style*=inline])"
#: A line of code that is shown as added or removed.
CHANGED_LINES = (
    ".diff:is(.add, .remove), .ec-line:is(.ins, .del), .code-line:is(.inserted, .deleted),"
    ".token-line:is([class*=diff-add], [class*=diff-remove]), .line:is(.diff-add, .diff-remove),"
    ".hl-addition, .hl-deletion, .line-add, .line-remove, pre ins, pre del"
)
#: What a notebook's export gives as the words of a picture that has none.
NO_ALT = "No description has been provided for this image"
#: Code that is set line by line with no `<pre>`.
CODE_WITHOUT_PRE = "div.fragment:has(> div.line), div.cm-content, div:has(> span.prompt + span)"

# Parts of a page that a faithful copy may have in other words, or not at all

#: Within a sentence or a line of code: formulas, keys, icons, and the marks of notes.
RESPELLED = (
    "math, mjx-container, .katex, .math, .arithmatex, .MathJax, kbd, .keys, img, sup, .conum,"
    ".conum + b, .versionmodified, .code-annotation-anchor, .md-annotation, .gp,"
    ":is(span, small):is([class*=badge i], [class*=emoji], [class*=icon])"
)
#: Captions, the titles of callouts, what a sample printed, diagrams, embeds and live widgets.
INCIDENTAL = (
    "figcaption, caption, summary, legend, label, form, output, [role=status], [aria-live],"
    ".caption, [class$=-caption], [class*=admonition-title], [class*=admonitionHeading],"
    "[class*=callout-title], [class*=custom-block-title], [class*=container-title],"
    "[class*=aside__title], [class*=alert-title], .cell-output, .cell_output, .nboutput,"
    ".jp-OutputArea, .sphx-glr-script-out, .sphx-glr-timing, .sphx-glr-download-link-note,"
    ".twitter-tweet, .instagram-media, .tiktok-embed, .bluesky-embed, .mastodon-embed,"
    ".mermaid, [class*=demo i], [class*=preview i], [class*=playground i], [class*=empty i],"
    "[class*=no-result], [class*=loading i], [class*=contributor i], [class*=newsletter i],"
    "object"
)
#: What appears over a word of code when the pointer rests on it.
POP_UPS = "[class*=popup-container], [class*=popup-code], [role=tooltip], .tooltiptext"
#: A terminal that is drawn with an element for each line, and no <pre>.
TERMINALS = "[data-termynal]"
#: The class of a terminal's screen in SVG, where each colour of a line is a text of its own.
DRAWN_SCREEN = "rich-terminal"
#: What a compiler says of a sample, drawn between its lines.
CODE_REMARKS = ".twoslash-meta-line, .twoslash-tag-line, .twoslash-completion-list"
#: A set of tabs' row of labels, and its panels.
TAB_ROWS = "[role=tablist], .tabbed-labels, .vp-code-group > .tabs"
TAB_PANELS = "[role=tabpanel], .tabbed-block, .vp-code-group > .blocks > div"
#: The classes of what a generator puts around a sample, a table, a callout or a set of tabs.
AROUND_MARKDOWN = re.compile(
    r"code|highlight|language-|shiki|table|tab(?:s|bed|-|item|panel)|^blocks$|admonition|callout"
    r"|alert|custom-block|aside|hint|^(?:section|cell|input)|docutils|nbinput|input_area",
    re.I,
)
#: What a click opens. Where it is empty, a script fetches its text.
OPENED_BY_SCRIPT = "[role=tabpanel], [role=region][hidden], [data-state=closed][hidden]"

#: What only a screen reader says, whichever prefix a theme gives to its classes.
FOR_SCREEN_READERS = "[class*=sr-only]:not([class*=not-sr-only])"
#: What a person with a screen does not see as text, or sees as a formula or an icon.
NOT_SHOWN = (
    ".sr-only, .visually-hidden, .visuallyhidden, .screen-reader-only, .screen-reader-text, .katex,"
    f"span.lang, .sd-hide-link-text, {FOR_SCREEN_READERS}, {THEME_PARTS}, {CODE_NOTE_NUMBERS},"
    f"[data-markdown-ignore], [popover], [role=menu], {POP_UPS}, {ICON_FONTS}"
)
_UNFOLDS = (
    r"(click(here)?to)?(expand|collapse|(show|hide|show/hide|view|see|toggle|expand|collapse)"
    r"(the)?(all|more|less|code|source(code)?|details))|点击(展开|查看)(代码|详情)?"
    r"|(展开|收起|显示|隐藏|查看)(代码|源代?码|全部)|展开|收起"
)
#: The whole label of a fold that says nothing of what is in it, in the same form as the next.
FOLD_LABEL = re.compile(rf"\W*({_UNFOLDS}|code|details)\W*")
#: What a theme adds to a link for screen readers, in the same form as the next.
LINK_NOTICE = re.compile(r"\W*(opens?(in)?a?new(tab|window)|externallink|linkisexternal)\W*")
#: A link after a summary that leads on to the rest, in the same form as the next.
READ_MORE = re.compile(
    r"\W*((read|learn|see)more|more|continuereading|weiterlesen|lirelasuite|leermás|leiamais"
    r"|читатьдалее|подробнее|阅读(更多|全文)|更多|続きを読む|詳解|더보기)\W*"
)
#: A whole line that is a control's label, in lower case and without its spaces.
INTERFACE_WORDS = re.compile(
    r"\W*(cop(y|ied)(code|page|link|toclipboard|(page)?(as)?markdown)?|(view|open)(as)?markdown"
    rf"|{_UNFOLDS}|{LINK_NOTICE.pattern}|loading|(show|expand)\w{{0,12}}lines|run(code)?|tryit(out)?"
    r"|(edit|improve|print|share)(this)?(page|doc)(ongit\w+)?|editongit\w+|(back|scroll|return)totop"
    r"|scrolldown|onthispage|skipto\w*content|(previous|next)(page)?|(was|is)this\w*helpful"
    r"|share(on\w*|this(post|article)?)|(open|edit)(in|on)?(code)?sandbox|(item|slide)\d+of\d+"
    r"|(or)?report(an?)?(issue|problem)|replyviae-?mail|.*\d+words\W+\d+min\w*"
    r"|(previous|next)(page)?:.*|.*(©|allrightsreserved).*|.*阅读需.*"
    r"|ask(ai|chatgpt|claude)|openin(chatgpt|claude)|.*min(ute)?s?read|last(updated|modified).*"
    r"|复制(代码|页面|markdown)?|已复制|显示|隐藏|[上下]一[页篇]|(返回|回到)顶部|编辑此页|加载中"
    r"|コピー(しました)?|[前次](へ|のページ)|このページを編集(する)?|読み込み中|복사(됨|하기)?|(이전|다음)(페이지)?"
    r"|(с)?копировать|скопировано|предыдущая|следующая|редактировать(эту)?страницу|наэтойстранице"
    r"|kopieren|kopiert|(diese)?seitebearbeiten|aufdieserseite|copi(er|é|ar|ado)|précédent|suivant"
    r"|modifiercettepage|surcettepage|editar(esta)?página|(en|n)estapágina|siguiente)\W*"
)

# Source that was not rendered

#: What a Go template writes for a value that it was not given.
NO_VALUE = "<no value>"

TEMPLATE_SYNTAX = re.compile(
    r"\{\{[<%][^{}\n]{1,200}\}\}"  # Hugo and Quarto shortcodes
    r"|\{\{-?\s{0,4}[\w.$#][^{}\n]{0,200}\}\}"  # Liquid, Jinja, Handlebars, Go, mdBook
    r"|\{%-?\s{0,4}/?\w[^{}\n]{0,200}%\}"  # their tags, and Markdoc's
    r"|<%[=-]?\s[^<>\n]{1,200}%>|<\?(?:php|=)\s"  # ERB, EJS, PHP
    r"|\$\{[A-Za-z_][\w.]{0,80}\}"
    r"|\{(?:props|frontMatter|frontmatter)\.[\w.]{1,80}\}"
    r"|%[A-Z]{2,20}_[A-Z_]{2,40}%|%%[a-z_]{2,40}%%"
    r"|\[object (?:Object|Promise)\]"
)
SOURCE_SYNTAX = re.compile(
    r"^import [^\n]{1,200} from ['\"][^\n]{1,200}|^export (?:const|default|function) [^\n]{1,80}"
    r"|<[A-Z][a-z]\w{0,60}(?:\s[^<>]{0,500})?/>"  # a component with no text of its own
    r"|<!--\s{0,4}@include:[^\n]{1,200}|^<<< [@./][^\n]{1,200}"  # VitePress
    r"|^--8<-- [^\n]{1,200}|^::: [a-z_]\w{0,60}\.[\w.]{1,200}$"
    r"|^\.\. (?:(?:literal)?include|auto\w{1,20})::.{0,200}",
    re.M,
)
#: Every match of the patterns above holds one of these, and most paragraphs hold none.
SYNTAX_MARKS = ("{", "%", "<", "::", "[object", "import ", "export ")
