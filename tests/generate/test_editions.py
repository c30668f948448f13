"""Each language and version gets an index of its own, and the root links to them all."""

import pytest

from fingerpost.formats.llms_txt import parse_llms_txt
from fingerpost.jobs.check.workflow import check
from fingerpost.jobs.generate.workflow import generate
from tests.generate.helpers import files_in
from tests.generate.kinds import built, html, links, prose
from tests.sites import BASE, write_site

NOINDEX = '<meta name="robots" content="noindex">'
PATHS = ("", "install/", "upgrade/", "queues/")


def edition(folder, lang="en", head=""):
    menu = f"<nav>{links((path or 'Home', folder + path) for path in PATHS)}</nav>"
    pages = {}
    for path in PATHS:
        title = f"{path.strip('/').title() or 'Welcome'} {lang}"
        main = f"<h1>{title}</h1>{prose(folder + path, 2)}"
        pages[folder + path] = html(f"{title} | Acme", main, menu=menu, head=head, lang=lang)
    return pages


@pytest.fixture
def site(tmp_path):
    pages = edition("/") | edition("/zh/", "zh") | edition("/es/", "es")
    return write_site(tmp_path / "site", built(BASE, pages))


def targets(text):
    return [link.url.removeprefix(BASE) for link in parse_llms_txt(text, BASE).links]


def test_each_language_has_its_index_and_its_twins_link_back_to_it(site):
    root = generate(site, out=site, twins=True).text
    assert root.endswith(f"- [Español]({BASE}es/llms.txt)\n- [中文]({BASE}zh/llms.txt)\n")
    assert not any(url.startswith(("zh/", "es/")) for url in targets(root)[:-2])
    chinese = (site / "zh/llms.txt").read_text()
    assert chinese.startswith("# Acme (中文)\n")
    assert sorted(targets(chinese)) == sorted(f"zh/{path}index.md" for path in PATHS)
    assert f"({BASE}zh/llms.txt)" in (site / "zh/install/index.md").read_text()
    assert [f.message for f in check(site).findings if f.severity != "note"] == []


def test_all_languages_are_never_mixed(site, tmp_path):
    generate(site, out=tmp_path / "usual")
    generate(site, out=tmp_path / "all", language="all")
    assert files_in(tmp_path / "all") == files_in(tmp_path / "usual")
    sections = parse_llms_txt(generate(site, language="all").text, BASE).sections
    assert {s.title: {e.title[-2:] for e in s.entries[1:]} for s in sections[1:]} == {
        "Español": {"es"},
        "中文": {"zh"},
    }


def test_one_file_says_which_editions_it_lacks(site):
    assert "Not listed: Español, 中文." in " ".join(generate(site).notes)


def test_a_translation_with_no_folder_gets_an_index_too(tmp_path):
    pages = edition("/") | edition("/francais-", "fr")
    pages["/"] = pages["/"].replace("</nav>", "<a href='/francais-install/'>Français</a></nav>")
    result = generate(write_site(tmp_path / "site", built(BASE, pages)), out=tmp_path / "out")
    assert targets(result.text)[4:] == ["fr-llms.txt"]
    assert len(targets((tmp_path / "out/fr-llms.txt").read_text())) == 4


def test_a_version_that_says_noindex_is_not_published(tmp_path):
    pages = edition("/") | edition("/1.0/") | edition("/next/", head=NOINDEX)
    pages["/1.0/"] = pages["/1.0/"].replace("</head>", NOINDEX + "</head>")
    site = write_site(tmp_path / "site", built(BASE, pages))
    paths = [file.path for file in generate(site, out=tmp_path / "out", twins=True).files]
    assert "1.0/llms.txt" in paths
    assert [path for path in paths if path.startswith(("next/", "1.0/index"))] == []


def test_an_old_version_is_not_linked_to_the_twins_of_the_new_one(tmp_path):
    head = f'<link rel="alternate" type="text/markdown" href="{BASE}install/index.md">'
    pages = edition("/") | edition("/1.0/")
    pages["/1.0/install/"] = pages["/1.0/install/"].replace("</head>", head + "</head>")
    site = write_site(
        tmp_path, built(BASE, pages) | {"install/index.md": "# New\n" + "Text. " * 99}
    )
    generate(site, out=site, twins=True)
    assert "1.0/install/index.md" in targets((site / "1.0/llms.txt").read_text())


def test_force_keeps_the_owners_words_in_a_translations_index(site):
    own = f"# 中文\n\n请先安装。\n\n## 文档\n\n- [安装]({BASE}zh/install/): 第一步\n"
    generate(write_site(site, {"zh/llms.txt": own}), out=site, force=True)
    text = (site / "zh/llms.txt").read_text()
    assert ("\n请先安装。\n" in text, "zh/install/): 第一步\n" in text) == (True, True)
    assert generate(site, out=site, check=True).stale == ()


def test_a_folder_with_a_child_index_is_no_version_where_dead_links_repeat_it(tmp_path):
    pages = edition("/hooks/")
    dead = links((path, "/" + path) for path in PATHS[1:])
    pages["/"] = html("Acme", f"<h1>Acme</h1>{prose('home')}{dead}<a href='/hooks/'>Hooks</a>")
    site = write_site(tmp_path, built(BASE, pages) | {"hooks/llms.txt": "# Hooks\n"})
    assert generate(site).pages == 5


def test_a_translated_version_lists_a_page_that_only_its_languages_sitemap_has(tmp_path):
    english = edition("/") | edition("/docs/") | edition("/docs/1.x/")
    german = edition("/de/", "de") | edition("/de/docs/", "de") | edition("/de/docs/1.x/", "de")
    main = f"<h1>Werkzeuge</h1>{prose('tools', 2)}"
    german["/de/docs/1.x/tools/"] = html("Werkzeuge | Acme", main, lang="de")
    translated = built(BASE, german)
    translated["de/sitemap.xml"] = translated.pop("sitemap.xml")
    site = write_site(tmp_path / "site", translated | built(BASE, english))
    generate(site, out=site)
    assert "de/docs/1.x/tools/" in targets((site / "de/docs/1.x/llms.txt").read_text())


def test_a_version_within_a_language_has_both_in_its_name(tmp_path):
    pages = edition("/") | edition("/1.0/") | edition("/es/", "es") | edition("/es/1.0/", "es")
    site = write_site(tmp_path, built(BASE, pages))
    generate(site, out=site)
    assert (site / "es/1.0/llms.txt").read_text().startswith("# Acme 1.0 (Español)\n")


def test_a_languages_own_index_with_no_link_in_it_is_not_linked(site):
    own = {
        "zh/llms.txt": "# 中文\n\n> A new project\n",
        "es/llms.txt": "# Acme\n\n- [Uno](install/)\n",
    }
    found = targets(generate(write_site(site, own)).text)
    assert ("zh/llms.txt" in found, "es/llms.txt" in found) == (False, True)


def test_a_translated_slogan_is_not_the_name_of_its_edition(tmp_path):
    slogan = "小さなジョブキュー"
    japanese = edition("/ja/", "ja")
    japanese = {path: page.replace("| Acme", f"- {slogan}") for path, page in japanese.items()}
    japanese["/ja/"] = japanese["/ja/"].replace("<title>Welcome ja", "<title>Acme")
    site = write_site(tmp_path, built(BASE, edition("/") | japanese))
    generate(site, out=site)
    assert (site / "ja/llms.txt").read_text().startswith("# Acme (日本語)\n")
