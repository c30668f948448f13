"""The names that docs generators give to a site and its parts, and where its menus are."""

import re

#: What an API reference writes over a namespace's members, on each page that has any.
REFERENCE_HEADING = re.compile(
    r"defined under namespace|direct known subclasses|namespace listing.*", re.I
)
#: By this `generator`, every `<title>` ends in the reference's name, in brackets.
BRACKETS_ITS_NAME = "javadoc"
#: Folders that are named for how their files are made or kept, and not for what they say.
STORAGE_FOLDER = re.compile(r"_*(static|html|build|content|source|src|files|generated|autosummary)")
#: The same, unless the pages in them speak of such things.
ASSET_FOLDER = re.compile(r"assets|public|uploads|media|attachments|images|img|dist|out|output")
#: Folders that are named for the tool that wrote the API reference in them.
API_FOLDER = re.compile(r"_*(autoapi|apidocs?|autodocs?)")
#: The button that holds the links for which the menu at the top has no room, in PyData's theme.
OVERFLOW_BUTTON = "button[aria-controls*=more-links]"
#: In Sphinx's sidebars, in any language: the theme's heading over the menu, and "Related Topics".
#: In Antora's: the switcher between components and their versions.
SIDEBAR_FURNITURE = (
    ".sphinxsidebarwrapper > h3:has(+ ul > .toctree-l1), .sphinxsidebarwrapper > .relations, "
    ".nav-panel-explore"
)
#: The class of a chapter in mdBook's menu. One that is not written yet has no link.
MENU_CHAPTER = "chapter-item"
#: The class of one that stands ahead of the book's parts or after them, in none.
MENU_AFFIX = "affix"
#: What a generator or its starter project calls a site that its owner has not named.
STARTER_NAME = re.compile(
    r"(project name not set|my (docs|site|awesome project|new hugo site)|your awesome title"
    r"|create next app|site title|hello world)( v?\d[\w.+-]*)?( documentation)?",
    re.I,
)
_GENERATORS = (
    "nextra|docusaurus|vitepress|vuepress|rspress|starlight|fumadocs|mkdocs|sphinx|quarto|pkgdown"
    "|hugo|docsy|jekyll|just the docs|mdbook|docfx|gitbook|docsify|docus|dumi|mintlify"
)
#: Its own name, which a theme may add to each `<title>` of a site that has no other.
GENERATOR_NAME = re.compile(_GENERATORS, re.I)
#: A text that is about a generator or its starter project. The first group that is set names it.
OF_A_GENERATOR = re.compile(
    rf"({_GENERATORS})(?::| [-–—|] | is |$)"
    rf"|(?:an? |the |my )?({_GENERATORS}) (?:docs |documentation )?(?:site|starter|template)\.?$"
    rf"|(\w+) is an? (?:{_GENERATORS}) (?:theme|starter)\b"
    r"|(?:\w+ ){0,3}(?:built|made|generated|created|powered) (?:with|by|using) "
    rf"({_GENERATORS})\.?$",
    re.I,
)
#: The class of the line that stands under a site's name on its home page.
HERO_LINE = re.compile(r"tagline|description|subtitle")
#: The slogan that VitePress sets right after the name, in the heading or below it.
HERO_SLOGAN = "h1.name + p.text, h1 > .name + .text"
#: The class of the banner in which Quarto sets a page's title, above the main text.
TITLE_BANNER = "quarto-title-banner"
#: A box that tells the reader something in passing.
NOTICE_BOX = ".admonition, .theme-admonition, .alert, .callout, .custom-block, .markdown-alert"
#: The file that a page's menu is loaded from, as DocFX and mdBook name it.
MENU_FILE = re.compile(
    r"""(?:nav|toc)rel" content="([^"<>]{1,300})"|<iframe [^<>]{0,200}src="([./]{0,60}toc\.html)"""
)
#: A manual's link to the page above, as Sphinx, DocBook and Texinfo write it.
UP_LINK = re.compile(
    r"""<(?:a|link)\s[^<>]{0,500}?\b(?:accesskey=["']?[uU]|rel=["']?up)\b[^<>]*>"""
)
#: An icon as Markdown extensions spell it, where the build did not draw it.
ICON_SHORTCODE = re.compile(r"(?<!\S):[a-z][a-z0-9]*(?:[-_][a-z0-9]+)*:(?!\S)")
#: An icon that a font draws from its name, which is no part of the label beside it.
ICON_BY_NAME = "[class*=material-icons], [class*=material-symbols]"
#: What an API reference writes ahead of a name.
KIND_OF_A_NAME = re.compile(r"^(Class|Module|Exception): (?=[A-Z]\w*(::\w+)*$)")
#: How pkgdown spells the dot that a function's name opens with, in the name of its file.
FILE_OF_A_DOT = "dot-"
