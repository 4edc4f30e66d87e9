"""One HTML file, with the libraries, the modules, the styles and the data inside."""

from __future__ import annotations

import base64
import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

MARK = '<meta name="generator" content="tap-jira-flow">'
_WEB = Path(__file__).with_name("web")
_GLOBAL_SCRIPTS = ("vendor/d3", "vendor/plot")


def page_text(entry: str, context: Mapping[str, Any], packed_facts: str = "") -> str:
    """`entry` names the module that draws the page."""
    return _template().render(entry=entry, context=context, facts=Markup(packed_facts))


@functools.cache
def _template() -> jinja2.Template:
    """An import map gives each module an address that holds its text, so the page needs no bundler."""
    names = [path.relative_to(_WEB).with_suffix("").as_posix() for path in sorted(_WEB.rglob("*.js"))]
    imports = {f"#{name}": _address(name) for name in names if name not in _GLOBAL_SCRIPTS}
    imports["preact"] = imports.pop("#vendor/preact")  # The name by which its hooks import it.
    constants = {
        "mark": Markup(MARK),
        "import_map": htmlsafe_json_dumps({"imports": imports}),
        "scripts": [Markup(_address(name)) for name in _GLOBAL_SCRIPTS],
        "styles": [Markup(path.read_text("utf-8")) for path in sorted(_WEB.glob("styles/*.css"))],
        "licenses": (_WEB / "vendor/LICENSES.txt").read_text("utf-8"),
    }
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    return environment.from_string((_WEB / "page.html").read_text("utf-8"), constants)


def _address(name: str) -> str:
    source = (_WEB / f"{name}.js").read_bytes() + f"\n//# sourceURL={name}.js".encode()
    return f"data:text/javascript;charset=utf-8;base64,{base64.b64encode(source).decode()}"
