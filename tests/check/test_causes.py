"""A finding names the true cause, once, and claims no more than a folder can show."""

from pathlib import Path

import pytest

from fingerpost.jobs.check.workflow import check
from fingerpost.lint.prose import cut
from tests.check.sites import BUNDLE, ENTRIES, HEAD, OTHER, TEXTS, checked, problems_of, widget
from tests.sites import page, twin, write_site


def folder(base="/", add="", files=None):
    index = HEAD + "".join(f"- [{n.title()}]({base}{n}.html): How to {n} it\n" for n in TEXTS)
    built = {f"{name}.html": page(name.title(), text) for name, text in TEXTS.items()}
    built["index.html"] = page("Widget", links=[f"{name}.html" for name in TEXTS])
    return write_site(Path("site"), built | {"llms.txt": index + add} | (files or {}))


@pytest.mark.parametrize(
    "add",
    [
        "- [Home](/): Runs on [Cloud](https://cloud.dev/install.html)\n",
        "- [Source](https://forge.dev/acme/widget): The code\n",
    ],
)
def test_an_outside_link_is_not_where_the_folder_lives(add):
    result = check(folder(add=add))
    assert problems_of(result) == []
    assert "does not say where it will live" in result.model_dump_json()


def test_a_dot_file_is_neither_read_nor_dead():
    add = "- [Rules](/.rules): For editors\n- [More](/.gone): For linters\n"
    result = check(folder(add=add, files={".rules": "Use tabs."}), only="links")
    assert problems_of(result) == [("dead-link", "error", 11)]
    assert any("dot file" in found.message and found.line == 10 for found in result.findings)


@pytest.mark.parametrize(("path", "expected"), [("fr", "note"), ("kit", "error")])
def test_a_translation_may_link_to_the_language_above_it(path, expected):
    home = page("Widget", links=["install.html"]).replace('"en"', '"fr"')
    site = folder("https://a.dev/", files={"index.html": home})
    (found,) = check(site, base_url=f"https://a.dev/{path}/", only="base-path").findings
    assert found.severity == expected


def test_an_indented_fence_inside_code_closes_nothing():
    parts = cut("```\ndef f():\n    ```python\n    f()\n    ```\n```\n\n1. ```\n   x\n   ```\n")
    assert (parts.open_fence, len(parts.code)) == (None, 2)


@pytest.mark.parametrize(("language", "expected"), [("ansi", 0), ("sh", 1)])
def test_colour_codes_are_meant_in_an_ansi_fence(language, expected):
    text = twin("Install", TEXTS["install"]) + f"\n```{language}\n\x1b[32mdone\x1b[0m\n```\n"
    assert (
        len(checked(widget({"/install.md": text}), only="code-damaged").result.findings) == expected
    )


def test_an_empty_twin_is_not_also_untitled():
    index = HEAD + ENTRIES.replace("[Install]", "[Untitled]")
    found = checked(widget({"/llms.txt": index, "/install.md": "---\nlayout: home\n---\n"}))
    assert found.problems == [("twin-empty", "error", 7)]


def test_a_placeholder_in_the_index_and_a_twin_is_one_finding():
    index = HEAD + ENTRIES.replace("install it", "install {{ product }}")
    text = twin("Install", TEXTS["install"] + " Start {{ product }} now.")
    found = checked(widget({"/llms.txt": index, "/install.md": text}))
    assert len(found.problems) == 1
    assert "Same fix" in found.said(found.problems[0][0])


def test_a_replaced_page_is_one_finding():
    text = OTHER + " Old snapshots are moved to cold storage, where they stay for one more year."
    text += " Each snapshot is signed with the key of the machine that took it."
    text += " A restore checks that signature before it writes a single file to the disk."
    changes = {"/deploy.html": page("Backups", text), "/llms-full.txt": BUNDLE}
    changes["/deploy.md"] = twin("Backups", text)
    found = checked(widget(changes), only="stale-title stale-bundle")
    assert found.problems == [("stale-title", "warning", 9)]


def described(*more):
    entries = "".join(f"- [Part {n}](/p{n}.md): All about part {n}\n" for n in range(12))
    index = HEAD + entries + "".join(f"{line}\n" for line in more)
    return checked(widget({"/llms.txt": index}), only="description-missing")


def test_a_leaked_comment_is_named():
    found = described("- [Run](/run.md): <!-- reword this -->")
    assert found.problems == [("description-missing", "warning", 19)]
    assert "has an HTML comment in place of a description" in found.said("description-missing")


@pytest.mark.parametrize(("href", "expected"), [("03-deploy.md", 1), ("../kit/deploy.md", 0)])
def test_a_bundles_link_to_a_numbered_source_works_from_nowhere(href, expected):
    replies = widget({"/llms-full.txt": f"{BUNDLE}\nSee [the steps]({href}).\n"})
    assert len(checked(replies, only="copy-link").problems) == expected


@pytest.mark.parametrize(("older", "expected"), [(f"{BUNDLE}\n{OTHER}\n", 0), (BUNDLE, 1)])
def test_versions_in_a_bundle_are_no_repeats(older, expected):
    changes = {"/llms-full.txt": f"{BUNDLE}\n{older}"}
    old = [f"/{version}/{name}.html" for version in ("v1.0", "v0.9") for name in TEXTS]
    changes |= {path: page("Old " + path) for path in old}
    assert len(checked(widget(changes, menu=old), only="bundle-repeats").problems) == expected


def test_a_translations_twin_may_link_to_the_language_above_it():
    home = page("Widget", links=["install.html", "deploy.html"]).replace('"en"', '"fr"')
    text = twin("Install", TEXTS["install"] + " See [more](/deploy.html).")
    site = folder("", "- [Twin](install.md): As text\n", {"index.html": home, "install.md": text})
    assert problems_of(check(site, base_url="https://a.dev/fr/", only="copy-link")) == []
    assert len(problems_of(check(site, base_url="https://a.dev/kit/", only="copy-link"))) == 1
