"""What tells a page from a stub, a sample or another by-product of the build."""

import re

#: A script that sends the reader to another address.
SCRIPTED_MOVE = re.compile(r"""location(\.href)?\s*=\s*["'`]|location\.(replace|assign)\(""")
#: A redirect that Next.js has exported as a page, and the path that it leads to.
EXPORTED_REDIRECT = re.compile(r"NEXT_REDIRECT;\w+;/([^;\"\\]+);")
#: The address that a script's redirect leads to: written out, or first in Quarto's table of them.
SCRIPTED_TARGET = re.compile(
    r"""(?:location(?:\.href)?\s*=|location\.(?:replace|assign)\(|var redirects = \{"":)"""
    r"""\s*["']([^"'\s]+)["'](?!\s*\+)"""
)
#: On each page of a Next.js site, whose scripts hold the data that the page is drawn from.
PAGE_DATA = "self.__next_f"
#: In that data, the path of an entry in Fumadocs' menu. A folded group has no links in the HTML.
MENU_ENTRY_IN_DATA = re.compile(
    r'\\"type\\":\\"page\\",\\"name\\":.{0,1000}?\\"url\\":\\"/([^"\\]*)\\"'
)
#: `<meta>` names whose content is the address of a menu that a script loads into the page.
MENU_METAS = re.compile(r".*\b(toc|nav)rel")

# Pages that are not content

#: Other sites' pages may have the names below, so they count only where this is the `generator`.
FLAT_REFERENCE = "Doxygen"
#: Its legend, and its lists of a folder's files or of members.
FLAT_REFERENCE_LISTS = re.compile(
    r"/(graph_legend|dir_\w+|[\w-]+-members|\w+_8md|classes|inherits|doxygen_crawl"
    r"|(functions|globals|namespacemembers)(_\w+)?)$"
)
#: It keeps all pages in one folder, and says in a file's name what kind of page that is.
FLAT_REFERENCE_KINDS = {
    "Topics": re.compile(r"group__.+|modules|topics"),
    "Namespaces": re.compile(r"namespace.+"),
    "Classes": re.compile(r"(class|struct|union|interface).+|annotated|hierarchy"),
    "Files": re.compile(r"(?!md_).+_8[a-z]\w{0,4}|files"),
    "Related Pages": re.compile(r"md_.+|pages|deprecated|todo"),
}
#: Indexes, source listings and print views that the build adds, and the page that follows a form.
MACHINERY = re.compile(
    r"/(genindex[\w-]*|\w+-modindex|http-routingtable|bookindex|print_page|_(modules|print)(/.*)?)$"
    r"|/(sg_execution_times|blog/(authors|archive)|(htmlcov|lcov-report|jacoco)(/.*)?"
    r"|\w+_8\w+_source|src/.*\.rs|src-html/.*)$"
    r"|/(class-use/.*|(package|overview)-tree|package-use|index-all|allclasses-\w+|help-doc)$"
    r"|/(\w+_files|site_libs|node_modules)/[^/]*\d\.\d"  # a bundled library's own pages
    r"|/thank(s|-?you)-for-(download|subscrib|sign|register|purchas|order|contact)[\w-]*$"
    r"|/((allclasses|package|overview)-frame|allpackages-index|legal/(jquery|jqueryui|dejavufonts))$"
)
#: A list of the posts that have a tag, whatever it says above them.
TAGGED_POSTS = re.compile(r"/(blog|news|posts)/tags/[^/]+$")
#: The frames and lists of an API reference. A function may have such a name, so the text decides.
REFERENCE_LISTS = re.compile(
    r"/((class|file|method)_list|_index|frames|table_of_contents|index-files/index-\d+)$"
)
#: The sample pages of a starter project, by path and by title.
STARTER_PATH = re.compile(
    r"/(markdown-page|tutorial-(basics|extras)/.*|(first|long|mdx)-blog-post|(markdown|api)-examples"
    r"|(guides|reference)/example|welcome-to-jekyll)$"
)
#: How their sample posts open.
STARTER_POST = re.compile(
    r"Docusaurus blogging features are|This is the summary of a very long blog post"
    r"|Blog posts support Docusaurus Markdown|Welcome to (Hexo!|WordPress\.) This is your"
    r"|You.ll find this post in your _posts directory"
    r"|This page demonstrates (usage of some of the runtime APIs|some of the built-in markdown)"
    r"|Use blog posts to communicate product updates|Guides lead a user through a specific task"
    r"|Reference pages are ideal for outlining how things work"
    r"|You don.t need React to write simple standalone pages|This is the base Jekyll theme"
)
#: The text that a theme's demo pages are filled with.
FILLER = re.compile(r"Lorem (ipsum|markdownum)")
#: How the path of a folder ends that a build takes pieces from, or the name of one such piece.
BUILD_INPUT = re.compile(
    r"(?<!/api)(?<!/reference)/(assets|static|includes|snippets|partials|overrides)/$"
    r"|^(/docs)?/scripts/$|/_[a-z][\w-]*/?$"
)
#: On a topic of an R package, whose reference must list each one that is not marked internal.
INDEXED_TOPIC = "template-reference-topic"
#: What a report of test coverage says at its top.
COVERAGE_REPORT = re.compile(
    r"Press n or j to go to the next uncovered block|coverage\.py v\d|\S+ coverage - [\d.]+%$"
    r"|LCOV - code coverage report"
)
#: A build's report on itself, or its search form: a page's path, a space and its `<title>`.
BUILD_REPORT = re.compile(
    r"/qa[\w.-]* .*(Validation Results|Dependent IGs Analysis|IP Review|Terminology Server Report)$"
    r"|/searchform Search "
)
#: In the `<title>` of a page that only shows another page's data in some format.
DATA_VIEW = re.compile(r" - (JSON|XML|TTL) Representation\b")
#: A tab of a FHIR profile's page, by path, with the path of that page.
PROFILE_TAB = re.compile(r"(.*/StructureDefinition-.+)-(definitions|mappings|examples|testing)")
#: How an R package's LICENSE file opens, which only fills in the blanks of its licence.
LICENCE_STUB = re.compile(r"YEAR: \d{4}")
#: How the `<title>` of a page with no heading opens.
NO_TITLE = "<no title>"
#: The list of a folder's pages that a theme makes where the folder has no front page.
FOLDER_CATALOGUE = 'class="vp-catalog"'
#: Folders for apps that show a project at work.
DEMO_FOLDER = re.compile(r".*?/(demos?|demo-?site|playground|storybook(-static)?)(?=/|$)", re.I)
STARTER_TITLES = ("Tutorial Intro",)
#: What a starter's first page tells its reader to run, whatever language it was translated into.
STARTER_COMMAND = "npm init docusaurus@latest my-website"
#: A list of a folder's files that a tool has made: its `generator`, a space and its `<title>`.
FILE_LISTING = re.compile(r"tree v\d| (Index of|Directory listing for) /")
#: Files among the sources that are for tools, and that the build made pages of all the same.
TOOL_FILE = re.compile(
    r"/(SUMMARY|_sidebar|_navbar|_footer|toc|(?i:(issue|pull_request)_template))$"
)
#: What a team keeps beside its docs for its own use, by path.
WORKING_NOTES = re.compile(
    r"(?<!/api)(?<!/reference)/(_prompts|_?(internal|ideas|plans|superpowers|brainstorms))(/|$)"
    r"|/([A-Z]+\d*(_[A-Z]+\d*)+|RELEASING|TODOS?|NOTES)$"
    r"|^/([A-Z]{3,}\d*(-[A-Z]{2,})+|IDEAS|PLAN|MAINTENANCE)$"
)
#: A repository's instructions to coding agents.
AGENT_RULES = re.compile(
    r"^(/[^/]+)?/(CLAUDE|AGENTS|GEMINI)$|/(copilot-instructions|\.?(cursor|windsurf|cline)rules)$"
)
#: The `<meta>` names whose content may be `draft`.
DRAFT_METAS = ("quarto:status", "status")
DRAFT_PATH = re.compile(r"^/(\w+/)?_?drafts/.")
DRAFT_TITLE = re.compile(r"[\[(]draft[\])]|^draft: ", re.I)
#: What builders call a page that has no title, folded.
UNTITLED = frozenset({"", "na", "undefined", "untitled", "untitleddocument", "notitle", "document"})
