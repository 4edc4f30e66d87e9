"""A report that is open in the browser, and the database that it was made from."""

import csv
import io
import re

from harness import query

PAGES = ["overview", "cycle", "progress", "flow", "blocked", "compare", "sprints", "epics", "versions", "forecast"]
PAGES += ["targets", "issues", "about"]
NONSENSE = re.compile(
    r"NaN|undefined|null|Invalid|Infinity|1970|\[object|(?<![\d.,])1 (issues|points|sprints)|\b0\.0 days"
)


class Reader:
    def __init__(self, page, database):
        self.page = page
        self.database = str(database)

    def rows(self, sql):
        return query(self.database, sql)

    def one(self, sql):
        return self.rows(sql)[0][0]

    def visit(self, address):
        self.page.evaluate(
            "(address) => { history.pushState(null, '', address); dispatchEvent(new Event('hashchange')); }",
            f"#{address}",
        )

    def text(self, selector="main"):
        return " ".join(self.page.inner_text(selector).split())

    def texts(self, selector):
        return [" ".join(text.split()) for text in self.page.locator(selector).all_text_contents()]

    def card(self, title):
        return self.page.get_by_role("region", name=title, exact=True)

    def tile(self, title):
        return self.text(f".tile[aria-label='{title}']")

    def press(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()

    def choose(self, title, *values):
        self.page.click(f"[data-filter='{title}']")
        for value in values:
            self.page.locator(".choices label", has=self.page.get_by_text(value, exact=True)).click()
        self.page.keyboard.press("Escape")

    def choices(self, title):
        self.page.click(f"[data-filter='{title}']")
        offered = self.texts(".choices span")
        self.page.keyboard.press("Escape")
        return offered

    def column(self, table, title):
        return self.texts(f"[data-table='{table}'] td[data-title='{title}']")

    def download(self, table):
        with self.page.expect_download() as download:
            self.press("Download CSV", self.page.locator(f"[data-table='{table}']"))
        text = download.value.path().read_bytes().decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text, newline="")))

    def select_mark(self, card, *keys):
        """Moves among a chart's marks by keyboard, and gives the tip of the last."""
        self.card(card).locator(".chart").first.focus()
        for key in keys:
            self.page.keyboard.press(key)
        return self.text(".tip")

    def listed(self):
        """How many issues the open list holds."""
        self.page.wait_for_selector("dialog.list")
        return int(re.search(r"([\d,]+) issues?", self.text("dialog.list .count"))[1].replace(",", ""))

    def print(self):
        self.page.emulate_media(media="print")
        self.page.evaluate("dispatchEvent(new Event('beforeprint'))")

    def overflow(self):
        return self.page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
