"""Writes the page: one file, with the chart library, the scripts and the data inside."""

from __future__ import annotations

import importlib.metadata
from pathlib import Path

import jinja2
import msgspec
from markupsafe import Markup

from tap_jira_flow.errors import FlowError, SettingError
from tap_jira_flow.report import queries
from tap_jira_flow.storage import local_path, replacing
from tap_jira_flow.warehouse.database import opened

_ASSETS = Path(__file__).with_name("assets")
_SCRIPTS = ("data.js", "forecast.js", "charts.js", "page.js")


def write_report(database: str, output: str) -> Path:
    path = local_path(output)
    if path.resolve() == local_path(database).resolve():
        raise SettingError("--output is the database itself. Name an HTML file.")
    with opened(database) as connection:
        data, definitions = queries.page_data(connection), queries.definitions(connection)
    # The library's script alone: importing plotly would take longer than the rest.
    plotly = Path(str(importlib.metadata.distribution("plotly").locate_file("plotly/package_data/plotly.min.js")))
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_ASSETS), autoescape=True, undefined=jinja2.StrictUndefined
    )
    page = environment.get_template("report.html").render(
        **definitions,
        site=data["site"],
        # No text from Jira can then close the script element that holds it.
        data=Markup(msgspec.json.encode(data).decode().replace("<", "\\u003c")),
        scripts=[Markup(script.read_text("utf-8")) for script in (plotly, *(_ASSETS / name for name in _SCRIPTS))],
    )
    try:
        with replacing(path) as draft:
            draft.write_text(page, "utf-8")
    except OSError as error:
        raise FlowError(f"Cannot write {path} (--output): {error.strerror}.") from None
    return path
