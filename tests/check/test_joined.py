"""Symptoms with one place to edit are one finding, and a fix claims only what was seen."""

from pathlib import Path

import pytest

from fingerpost.jobs.check.workflow import check
from tests.check.sites import ENTRIES, HEAD, OTHER, TEXTS, checked, problems_of, widget
from tests.sites import page, twin, write_site

SAMPLE = "def start(job):\n    return job.run(retries=3)"
BASE = "https://a.dev/kit/"


def with_sample(copied):
    return {
        "/install.html": page("Install", f"{TEXTS['install']}</p><pre>{SAMPLE}</pre><p>"),
        "/install.md": twin("Install", f"{TEXTS['install']}\n\n```\n{copied}\n```"),
    }


def built(folder=""):
    files = {f"{folder}{name}.html": page(name.title(), text) for name, text in TEXTS.items()}
    files[f"{folder}index.html"] = page("Widget", links=[f"{name}.html" for name in TEXTS])
    entries = (f"- [{n.title()}]({BASE}{folder}{n}.html): How to {n} it\n" for n in TEXTS)
    return files | {f"{folder}llms.txt": HEAD + "".join(entries)}


def check_files(files, base_url=BASE, **options):
    return check(write_site(Path("site"), files), base_url=base_url, **options)


def stub(target):
    return f'<html><head><meta http-equiv="refresh" content="0; url={target}"></head></html>'


@pytest.mark.parametrize(("copied", "expected"), [(SAMPLE, 0), (SAMPLE.replace("    ", ""), 1)])
def test_python_needs_the_indentation_of_its_page(copied, expected):
    found = checked(widget(with_sample(copied)))
    assert found.problems == [("code-damaged", "warning", 7)] * expected


def test_damage_to_two_twins_is_one_finding_and_a_changed_value_another():
    changes = with_sample(SAMPLE.replace("    ", ""))
    changes["/deploy.md"] = twin("Deploy", TEXTS["deploy"] + " Start {{ product }} now.")
    changes["/configure.md"] = twin("Configure", TEXTS["configure"].replace("8443", "9000"))
    found = checked(widget(changes))
    assert found.problems == [("code-damaged", "warning", 7), ("twin-drift", "warning", 8)]
    assert "never rendered [twin-raw-source]" in found.said("code-damaged")
    assert "For [twin-raw-source]: " in found.said("code-damaged")


def test_a_page_that_the_generator_skips_is_one_finding():
    head = '<link rel="alternate" type="text/markdown" href="/backup.md">'
    changes = {"/backup.html": page("Backup", OTHER, head=head)}
    found = checked(widget(changes, menu=["/backup.html"]))
    assert len(found.problems) == 1
    assert "is not in the index" in found.said(found.problems[0][0])


def test_a_redirect_that_the_base_path_mends_is_part_of_that_error():
    files = built("latest/") | {"index.html": stub("latest/")}
    files["llms.txt"] = built()["llms.txt"] + f"- [Home]({BASE}): Where to start\n"
    result = check_files(files, only="links")
    assert problems_of(result) == [("base-path", "error", 7)]
    assert "[redirect]" in result.findings[0].evidence


@pytest.mark.parametrize("is_behind", [True, False])
def test_a_root_index_may_be_left_from_before_the_versions(is_behind):
    files = built() | built("v2.0/") | {"index.html": stub("v2.0/")}
    if is_behind:
        files["v2.0/backup.html"] = page("Backup", OTHER)
        files["v2.0/llms.txt"] += f"- [Backup]({BASE}v2.0/backup.html): How to save it\n"
    found = [one for one in check_files(files).findings if one.severity != "note"]
    assert ["lists pages of no version" in one.message for one in found] == [True] * is_behind


@pytest.mark.parametrize("is_translated", [True, False])
def test_a_translations_bundle_is_in_its_language(is_translated):
    korean = [
        f"서버는 {n}번째 작업을 실행한 뒤에 그 결과를 저장하고 다음 작업을 기다립니다."
        for n in range(24)
    ]
    files = {
        "index.html": page("Widget", links=["jobs.html"]).replace('"en"', '"ko"'),
        "jobs.html": page("Jobs", "</p><p>".join(korean)).replace('"en"', '"ko"'),
        "llms.txt": HEAD + "- [Jobs](jobs.html): How they run\n",
        "llms-full.txt": twin("Jobs", "\n\n".join(korean) if is_translated else OTHER),
    }
    result = check_files(files, "https://a.dev/ko/", only="stale-bundle")
    said = [one.message.endswith("not in the language of the pages") for one in result.findings]
    assert said == [True] * (not is_translated)


def test_a_link_to_the_index_is_given_its_base_path():
    text = TEXTS["deploy"] + ' Agents read <a href="/llms.txt">the index</a>.'
    result = check_files(built() | {"deploy.html": page("Deploy", text)}, only="discovery-link")
    assert [one.fix for one in result.findings] == [f"Link to {BASE}llms.txt, which works."]


def test_a_download_is_named_without_the_ending_of_a_twin():
    text = twin("Deploy", TEXTS["deploy"] + " See [the audit](audit.pdf.md).")
    files = built() | {"deploy.md": text, "audit.pdf": b"%PDF-1.4"}
    (found,) = check_files(files, only="copy-link").findings
    assert found.fix == f"Have the copy link to {BASE}audit.pdf, which works."


@pytest.mark.parametrize(("href", "expected"), [("/.md", 0), ("/gone.md", 1)])
def test_a_logos_link_is_not_worth_a_warning(href, expected):
    text = twin("Deploy", f"[Widget]({href})\n\n{TEXTS['deploy']}")
    assert len(checked(widget({"/deploy.md": text}), only="copy-link").problems) == expected


def test_twins_under_raw_are_found():
    twins = {f"raw/{name}.md": twin(name.title(), text) for name, text in TEXTS.items()}
    result = check_files(built() | twins)
    assert "no Markdown twin" not in result.model_dump_json()
    assert "raw/install.md" in result.model_dump_json()


def test_a_go_template_may_leave_no_value_in_a_title():
    found = checked(widget({"/deploy.md": twin("Deploy<no value>", TEXTS["deploy"])}))
    assert found.problems == [("twin-raw-source", "warning", 9)]
    index = HEAD + ENTRIES.replace("[Deploy]", "[Deploy<no value>]")
    assert checked(widget({"/llms.txt": index})).problems == [("unrendered-template", "warning", 9)]


@pytest.mark.parametrize(("repeats", "expected"), [(3, 0), (12, 1)])
def test_many_repeats_under_another_heading_are_a_warning(repeats, expected):
    entries = [f"- [Part {n}](/p{n}.md): All about part {n}\n" for n in range(12)]
    index = HEAD + "".join(entries) + "\n## More\n\n" + "".join(entries[:repeats])
    assert len(checked(widget({"/llms.txt": index}), only="duplicate-link").problems) == expected
