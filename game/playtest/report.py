"""The playtest's page."""

from __future__ import annotations

from html import escape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from ..paths import ASSETS


class Section(NamedTuple):
    name: str
    reference: str
    summary: str
    notes: list[str]
    findings: int
    recordings: list[tuple[str, Path]]  # the findings' first
    maps: list[tuple[str, str]]


def page(sections: list[Section]) -> str:
    return (ASSETS / "report.html").read_text("utf-8") + "".join(map(_section, sections))


def _section(section: Section) -> str:
    badge = (
        f'<span class="finding">{section.findings} found</span>'
        if section.findings
        else '<span class="goal">clean</span>'
    )
    lines = [
        f"<section><h2>{escape(section.name)}: {badge}</h2>",
        *(f"<p>{escape(t)}" for t in (section.summary, *section.notes)),
    ]
    for number, (text, path) in enumerate(section.recordings, 1):
        mark = f'<b class="finding">{number}.</b> ' if number <= section.findings else ""
        command = escape(f'python main.py "{section.reference}" --input "{path.as_posix()}"')
        lines.append(f'<p>{mark}<a href="{quote(path.name)}">{escape(text)}</a><br><code>{command}</code>')
    lines.append("<div>")
    lines += [f"<figure>{svg}<figcaption>{title}</figcaption></figure>" for title, svg in section.maps]
    return "\n".join([*lines, "</div></section>\n"])
