"""The whole course as a site: built once, followed link by link, and read in Chromium."""

import re
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from course_cli.cli import main
from course_lib.files import course_root
from course_lib.grading import masters
from tests.browser.lab import QUIET, chromium, needs_chromium

LESSONS = sorted(course_root().glob("notebooks/[0-9]*.ipynb"))


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.links, self.needs, self.text = set(), set(), set(), ""
        self.source = path.read_text(encoding="utf-8")
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.ids.add(given.get("id"))
        if address := given.get("href") or given.get("src"):
            (self.links if tag == "a" else self.needs).add(address)

    def handle_data(self, text):
        self.text += text


def every_link_leads_somewhere(pages):
    for path, page in pages.items():
        assert [a for a in page.needs if urlsplit(a).netloc] == [], f"{path} needs a network"
        for address in map(urlsplit, page.links | page.needs):
            if not address.scheme:
                target = (path.parent / unquote(address.path)).resolve() if address.path else path
                assert target.is_file(), (path, address)
                if address.fragment:
                    assert unquote(address.fragment) in pages[target].ids, (path, address)


def every_lesson_is_whole(site, pages):
    for lesson in LESSONS:
        name = f"notebooks/{lesson.stem}.html"
        page, cells = pages[site / name], masters.read(lesson)["cells"]
        assert name in pages[site / "index.html"].links
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        for output in outputs:
            for line in "".join(output.get("text", "")).splitlines():
                assert line.strip() in page.text, name
            for picture in re.findall(
                r'src="data:[^"]+"', "".join(output.get("data", {}).get("text/html", ""))
            ):
                assert picture in page.source, name
        for kind, key in (("code", "source_hidden"), ("result", "outputs_hidden")):
            folded = [c for c in cells if c["metadata"].get("jupyter", {}).get(key)]
            folded = [c for c in folded if kind == "code" or c["outputs"]]
            assert page.source.count(f'<details class="{kind}">') == len(folded), name
        assert page.source.count("<details") == page.source.count("</details>"), name
        assert "panel is asleep" not in page.text and "then run this cell." not in page.text


def no_answer_is_given_away(site, pages):
    assert not [path for path in site.rglob("*") if re.search(r"demo|solution|ipynb", path.name)]
    withheld = 0
    for path in masters.master_paths():
        master, page = masters.read(path), pages[site / f"exercises/{path.stem}.html"]
        given = "".join(map(masters.source, masters.student_notebook(master)["cells"]))
        assert "Discussion of" not in page.text
        for cell in master["cells"]:
            for line in map(str.strip, masters.source(cell).splitlines()):
                if len(line) > 20 and line not in given:
                    assert line not in page.text, path.name
                    withheld += 1
    assert withheld > 100


def it_reads_in_a_browser(site, pages):
    wanted = ('class="math', 'class="result"', "s2r-asleep", "on-paper", "<summary>Answer")
    lesson = next(path for path, page in pages.items() if all(w in page.source for w in wanted))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=QUIET)
        tab, faults = browser.new_page(viewport={"width": 375, "height": 740}, offline=True), []
        tab.set_default_timeout(120_000)
        tab.on("pageerror", faults.append)
        tab.on("requestfailed", faults.append)
        tab.goto(lesson.as_uri())
        tab.evaluate("MathJax.startup.promise")
        assert tab.locator(".math svg[role=img]").count() == tab.locator(".math").count()
        assert tab.locator("[data-mjx-error]").count() == 0
        result = tab.locator("details.result .cell_output").first
        answer = tab.locator("details:not([class]) > p").first
        assert not result.is_visible() and not answer.is_visible()
        assert tab.locator(".s2r-asleep img").first.is_visible()

        tab.emulate_media(media="print")
        tab.evaluate("dispatchEvent(new Event('beforeprint'))")
        assert result.is_visible() and not answer.is_visible()
        assert tab.locator(".on-paper img").first.is_visible()
        assert not tab.locator(".sidebar-drawer").is_visible()
        tab.evaluate("dispatchEvent(new Event('afterprint'))")
        tab.emulate_media(media="screen")
        assert not result.is_visible()

        tab.locator("details:not([class]) > summary").first.click()
        assert answer.is_visible()
        tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert tab.evaluate("document.documentElement.scrollWidth") <= 375
        assert faults == []

        tab.goto((site / "search.html").as_uri() + "?q=Bellman")
        found = tab.locator("#search-results a[href*='01_q_learning']").first
        expect(found).to_be_visible(timeout=120_000)


@needs_chromium
@pytest.mark.slow
def test_the_site(tmp_path):
    """One test, because each of several workers would build the site again."""
    site = tmp_path.resolve() / "le site é"
    assert main(["site", str(site)]) == 0
    pages = {path: Page(path) for path in sorted(site.rglob("*.html"))}
    every_link_leads_somewhere(pages)
    every_lesson_is_whole(site, pages)
    no_answer_is_given_away(site, pages)
    it_reads_in_a_browser(site, pages)
