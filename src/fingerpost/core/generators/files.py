"""How docs generators name twins, bundles and lists of versions."""

import re

# Twins

#: How a twin's address ends.
TWIN_SUFFIX = re.compile(r"(\.llms\.md|\.(md|rst)\.txt|\.mdx?|\.markdown)$", re.I)
#: What follows `/a` in the address of the twin of `/a.html`, likeliest first.
TWINS_OF_A_FILE = (".md", ".html.md", ".llms.md", "/index.md", ".mdx")
#: And of `/a/`.
TWINS_OF_A_FOLDER = (".md", "/index.md", "/index.html.md", "/index.llms.md", ".mdx")
#: Twins in a tree of their own, or named like an index: what comes before a page's path, and after.
TWINS_APART = (("llms.mdx/", "/content.md"), ("llms.mdx/", ""), ("", "/llms.txt"), ("raw/", ".md"))
TWIN_TREE = re.compile(r"/llms\.mdx(/.*?)(/content\.md)?$")
#: One of a bundle's numbered parts.
BUNDLE_PART = re.compile(r"/llms[-_]full(\.txt)?[-_./]?(part[-_]?)?\d{1,4}(\.txt|\.md)?$")
#: A tree of the pages' sources, as Sphinx publishes it.
SOURCE_FOLDER = "/_sources/"

# Editions

#: The files that version switchers read, which lie beside the versions' folders.
VERSION_LISTS = ("versions.json", "switcher.json", "versions.js")
