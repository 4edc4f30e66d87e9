"""Finds the files that stand at the top of the repository and ship inside the wheel."""

from __future__ import annotations

from pathlib import Path


def bundled(name: str) -> Path:
    package = Path(__file__).parent
    shipped = package / "_bundled"
    return (shipped if shipped.is_dir() else package.parent) / name
