from contextlib import ExitStack

import pytest

pytest.register_assert_rewrite("reader")

from harness import require  # noqa: E402
from playwright.sync_api import sync_playwright  # noqa: E402
from reader import Reader  # noqa: E402

from tap_jira_flow.report.render import write_report  # noqa: E402


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=require("chromium"), args=["--disable-background-networking"])


@pytest.fixture
def built(tmp_path_factory, monkeypatch):
    """`built(site)` gives the folder of that site's database and report, which are made once."""

    def folder_of(site):
        folder = tmp_path_factory.getbasetemp() / f"report-{site.__name__}"
        if not (folder / "report.html").exists():
            folder.mkdir(exist_ok=True)
            with monkeypatch.context() as patch:
                patch.chdir(folder)
                site()
                write_report("flow.duckdb", "report.html")
        return folder

    return folder_of


@pytest.fixture
def read(browser, built):
    """`read(site or file, address)` opens a report with no network. Any error or request fails the test."""
    problems = []
    with ExitStack() as stack:

        def open_report(source, address="", *, width=1280, **options):
            path = built(source) / "report.html" if callable(source) else source
            viewport = {"width": width, "height": 900}
            context = browser.new_context(offline=True, viewport=viewport, timezone_id="America/Denver", **options)
            page = stack.enter_context(context).new_page()
            page.on("console", lambda message: message.type == "error" and problems.append(message.text))
            page.on("pageerror", lambda error: problems.append(error.stack))
            page.on("request", lambda request: request.url.startswith(("file:", "data:")) or problems.append(request))
            page.goto(f"{path.as_uri()}#{address}")
            page.wait_for_selector("main, #opening:has-text('no issues')")
            return Reader(page, path.with_name("flow.duckdb"))

        yield open_report
    assert problems == []
