"""Every page and dialog says in Firefox what it says in Chromium, where other tests hold it equal to the SQL."""

import csv

import pytest
import sites
from firefox import ENTER, ESCAPE, HOME, launched
from harness import wait_for

pytestmark = pytest.mark.slow

# A chart's ticks and crowds depend on its width, which differs by a scroll bar, so only its kinds of mark are compared.
WORDS = """async ([address, selector]) => {
  history.pushState(null, "", address);
  dispatchEvent(new Event("hashchange"));
  await new Promise(requestAnimationFrame);
  const shown = document.querySelector(selector).cloneNode(true);
  for (const plot of shown.querySelectorAll("svg.plot")) {
    plot.replaceWith([...plot.children].map((mark) => mark.getAttribute("aria-label")).join(" "));
  }
  return shown.textContent.split(/\\s+/);
}"""
ADDRESSES = "(links) => [...document.querySelectorAll(links)].map((link) => link.hash)"
OVERFLOW = "() => document.documentElement.scrollWidth - document.documentElement.clientWidth"
COUNT = "(selector) => document.querySelectorAll(selector).length"


@pytest.fixture(scope="module")
def running_firefox(tmp_path_factory):
    with launched(tmp_path_factory.mktemp("firefox")) as firefox:
        yield firefox


@pytest.fixture
def firefox(running_firefox):
    running_firefox.errors.clear()
    yield running_firefox
    assert running_firefox.errors == []


@pytest.mark.parametrize(("site", "width"), [(sites.company, 1280), (sites.awkward, 390), (sites.tiny, 390)])
def test_every_page_and_its_dialogs_read_as_in_chromium(read, firefox, site, width):
    chromium = read(site, width=width).page
    firefox.open(chromium.url, width)

    def assert_alike(*view):
        assert firefox.evaluate(WORDS, view) == chromium.evaluate(WORDS, list(view)), view
        assert firefox.evaluate(OVERFLOW) == 0, view

    opened = set()
    for page in firefox.evaluate(ADDRESSES, "nav a"):
        assert_alike(page, "main")
        links = {name: firefox.evaluate(ADDRESSES, f"main a[href*='&{name}=']") for name in ("list", "issue")}
        for name in filter(links.get, links):
            assert_alike(links[name][0], f"dialog.{name}")
            opened.add(name)
    assert opened == {"list", "issue"}


def test_filters_downloads_marks_the_theme_and_printing_work(read, firefox):
    report = read(sites.company, "page=cycle")
    firefox.open(report.page.url, 1280)
    firefox.click("[data-filter='Project']")
    firefox.click(".choices label")
    project = firefox.text(".choices span")
    firefox.press(ESCAPE)
    firefox.click("[data-table='slowest'] footer button:last-child")
    download = firefox.downloads / "slowest.csv"
    rows = wait_for(lambda: list(csv.DictReader(download.read_text("utf-8-sig").splitlines())), FileNotFoundError)
    assert len(rows) == report.one(
        f"select count(cycle_business_days) from flow_cohort where project_key = '{project}'"
    )

    firefox.evaluate("(chart) => document.querySelector(chart).focus()", ".chart")
    firefox.press(HOME)
    firefox.wait_for(".tip")
    firefox.press(ENTER)
    firefox.wait_for("dialog tbody tr")
    firefox.press(ESCAPE)
    wait_for(lambda: firefox.text("dialog") is None)

    firefox.click(".tools button")
    assert firefox.evaluate("() => parseInt(getComputedStyle(document.body).backgroundColor.slice(4))") < 40
    firefox.evaluate("() => dispatchEvent(new Event('beforeprint'))")
    assert firefox.evaluate(COUNT, ".paper .chart svg.plot") == firefox.evaluate(COUNT, ".paper .chart") > 10


def test_an_error_in_the_page_is_noticed(read, firefox):
    firefox.open(read(sites.tiny).page.url, 1280)
    firefox.evaluate("() => document.body.setAttribute('onclick', 'missing()')")
    firefox.click("h1")
    wait_for(lambda: firefox.text("h1") and firefox.errors)
    assert "missing is not defined" in firefox.errors.pop()
