"""Links, paper and a phone show what the reader has in front of them."""

import pytest
import sites

pytestmark = pytest.mark.slow


def test_a_link_follows_the_theme_and_forgets_a_closed_dialog(read):
    report = read(sites.tiny, "page=issues&list=finished")
    report.press("Close")
    report.press("Dark theme")
    report.page.locator("main td.key a").first.click()
    report.page.wait_for_selector("dialog.issue")
    assert "theme=dark" in report.page.url
    assert "list=" not in report.page.url


def test_print_begins_with_the_open_list_and_timeline(read):
    report = read(sites.awkward, "list=finished&issue=B-7", width=703)
    report.print()
    assert [title.split()[0] for title in report.texts(".paper h2")[:3]] == ["Finished", "B-7", "Overview"]
    assert report.page.locator(".paper .list tbody tr").count() == report.one("select count(*) from flow_cohort")
    assert report.page.locator(".paper .issue .chart svg").is_visible()
    assert not report.page.locator("dialog.issue").is_visible()
    assert report.overflow() == 0


def test_an_expanded_table_stays_so_in_a_link_and_on_paper(read):
    report = read(sites.awkward, "page=cycle")
    report.press("Show 100 more", report.page.locator("[data-table='slowest']"))
    sent = read(sites.awkward, report.page.url.partition("#")[2])
    assert len(sent.column("slowest", "Key")) == 105
    sent.print()
    assert sent.page.locator(".paper [data-table='slowest'] tbody tr").count() == 105


def test_a_slices_name_says_which_field_each_value_is_of(read):
    report = read(sites.awkward, "field.customer=Acme&label=all&label=v1&label=v2&label=v3")
    assert report.text("h1 small").startswith("Label: all, v1, v2 and 1 more · Customer: Acme · ")


def test_a_phone_shows_every_tab(read):
    report = read(sites.company, width=360)
    rights = report.page.locator("nav a").evaluate_all("(tabs) => tabs.map((tab) => tab.getBoundingClientRect().right)")
    assert len(rights) > 10
    assert max(rights) <= 360
