"""A guess that two texts should be the same is a warning only where the site's habit agrees."""

from pathlib import Path

import pytest

from fingerpost.jobs.check.workflow import check
from tests.check.sites import ENTRIES, HEAD, OTHER, TEXTS, checked, problems_of, widget
from tests.check.test_drift import without_twins
from tests.check.test_meant import built, severities
from tests.sites import page, twin, write_site

MORE = {
    "install": "Mirrors of the archive are listed in the release notes for each version.",
    "configure": "Secrets are read from the environment before any file is opened.",
    "deploy": "Rollbacks need the old bundle to be left on each of the machines.",
}


@pytest.mark.parametrize(
    ("title", "expected"),
    [("Billing", "warning"), ("billing.md", "note"), ("Everything as Markdown", "note")],
)
def test_a_title_that_is_a_label_or_a_file_name_is_not_stale(title, expected):
    index = HEAD + ENTRIES.replace("[Deploy]", f"[{title}]")

    assert severities(checked(widget({"/llms.txt": index})).result, "stale-title") == [expected]


def test_an_index_with_titles_of_its_own_has_no_stale_ones():
    index = HEAD + ENTRIES.replace("[Deploy]", "[Going live]").replace("[Install]", "[First steps]")

    assert checked(widget({"/llms.txt": index})).problems == []


@pytest.mark.parametrize(("names", "expected"), [(["deploy"], "warning"), (list(TEXTS), "note")])
def test_a_line_that_many_twins_add_is_the_generators_own(names, expected):
    twins = {f"/{n}.md": twin(n.title(), f"{TEXTS[n]}\n\n{MORE[n]}") for n in names}

    assert severities(checked(widget(twins)).result, "twin-drift") == [expected]


@pytest.mark.parametrize(("names", "expected"), [(["deploy"], "warning"), (list(TEXTS), "note")])
def test_a_bundle_that_is_a_loose_copy_throughout_is_not_stale(names, expected):
    parts = (twin(n.title(), TEXTS[n] + f" {MORE[n]}" * (n in names)) for n in TEXTS)

    found = checked(without_twins({"/llms-full.txt": "\n".join(parts)}))

    assert severities(found.result, "stale-bundle") == [expected]


@pytest.mark.parametrize(("indent", "expected"), [("  ", "note"), ("", "warning")])
def test_a_plain_address_under_a_linked_entry_is_a_detail(indent, expected):
    lines = (
        f"- [{n.title()}]({{origin}}/{n}.html): How\n{indent}- More: {{origin}}/more/{n}.md\n"
        for n in TEXTS
    )

    found = checked(widget({"/llms.txt": HEAD + "".join(lines)}))

    assert severities(found.result, "bare-url") == [expected]


def test_a_page_that_one_text_links_to_is_not_in_the_menu():
    links = [*(f"/{name}.html" for name in TEXTS), "/beta.html"]
    changes = {"/beta.html": page("Beta", OTHER, links)}
    changes["/deploy.html"] = page("Deploy", TEXTS["deploy"], links)
    for name in ("backup", "restore"):
        changes[f"/{name}.html"] = page(name.title(), f"{OTHER} Then {name}.", links[:3])
    add = "- [Backup](/backup.html): Copies\n- [Restore](/restore.html): Undo\n"

    found = checked(widget(changes, add=add))

    assert severities(found.result, "page-not-listed") == ["note"]


def test_a_placeholder_for_a_table_is_named():
    found = checked(widget({"/deploy.md": twin("Deploy", f"{TEXTS['deploy']}\n\n[TABLE]")}))

    assert found.problems == [("twin-drift", "warning", 9)]
    assert "`[TABLE]` in place of a table" in found.said("twin-drift")


def test_a_twin_of_headings_alone_has_lost_its_body_even_in_a_changelog():
    body = "".join(f"</p><h2>1.{n}</h2><p>Release {n} adds {n + 2} workers." for n in range(12))
    changes = {
        "/changelog.html": page("Changelog", body),
        "/changelog.md": "".join(f"## 1.{n}\n\n" for n in range(12)),
    }

    found = checked(widget(changes, add="- [Changelog](/changelog.md): Releases\n"))

    assert severities(found.result, "twin-drift") == ["warning"]


@pytest.mark.parametrize(("label", "expected"), [("Guides", ["warning"]), ("Default value", [])])
def test_undefined_after_a_label_was_never_filled_in(label, expected):
    found = checked(widget(add=f"- {label}: undefined\n"))

    assert severities(found.result, "unrendered-template") == expected


def test_a_listed_error_page_is_reported_on_any_host():
    found = checked(widget(add="- [Page Not Found](https://b.dev/404.html): Sorry\n"))

    assert found.problems == [("soft-404", "warning", 10)]


def test_an_index_of_this_sites_pages_on_a_host_that_it_never_names():
    found = built(widget({"/llms.txt": HEAD + ENTRIES.replace("{origin}", "https://b.dev/old")}))

    assert problems_of(found) == [("wrong-origin", "warning", 7)]


def test_a_repair_is_offered_only_for_the_links_that_it_mends():
    text = f"{TEXTS['deploy']}\n\n[a](install.mdx) [b](configure.mdx) [c](gone.md)"

    said = checked(widget({"/deploy.md": twin("Deploy", text)})).said("copy-link")

    first = "For one of them: have the copy link to /install.md, which works."
    assert f"{first} Do the same for 1 more." in said
    assert "For 1 of them: make the link lead to an address that exists" in said


def folder(home, index):
    files = {f"/{name}.html": page(name.title(), text) for name, text in TEXTS.items()}
    files |= {"/index.html": home, "/llms.txt": index, "/app.css": "p {}"}
    return write_site(Path("site"), files)


def listing(base):
    return HEAD + "".join(f"- [{n.title()}]({base}{n}.html): How to {n} it\n" for n in TEXTS)


@pytest.mark.parametrize(
    ("base", "expected"), [("/kit/", []), ("/", [("base-path", "error", 7)])], ids=["index", "home"]
)
def test_the_pages_links_decide_between_the_canonical_link_and_the_index(base, expected):
    head = '<link rel="canonical" href="https://a.dev/">'
    home = page("Widget", links=[f"{base}{name}.html" for name in TEXTS], head=head)

    assert problems_of(check(folder(home, listing("https://a.dev/kit/")))) == expected


def test_a_base_url_under_which_the_assets_work_is_obeyed():
    head = '<link rel="stylesheet" href="/kit/app.css">'
    home = page("Widget", links=[f"/{name}.html" for name in TEXTS], head=head)

    found = check(folder(home, listing("/")), base_url="https://a.dev/kit/")

    assert problems_of(found) == [("base-path", "error", 7)]


def test_plain_addresses_say_where_a_folder_will_live():
    names = [f"{name}.html" for name in TEXTS] + ["app.css", "index.html"]
    index = HEAD + "".join(f"- Page: https://a.dev/kit/{name}\n" for name in names)

    found = check(folder(page("Widget", links=names[:3]), index))

    assert "https://a.dev/kit/" in [f.url for f in found.findings if f.rule == "discovery-missing"]
    assert any('href="/kit/llms.txt"' in finding.fix for finding in found.findings)
