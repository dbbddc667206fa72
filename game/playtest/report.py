"""The playtest's page."""

from __future__ import annotations

from html import escape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

_HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Surefoot playtest</title>
<style>
body { background: #10131f; color: #e9ebf5; font: 16px/1.5 system-ui, sans-serif; margin: 2em auto; max-width: 70em; padding: 0 1em }
section { border-top: 1px solid #333a55; margin-top: 2em } figure { display: inline-block; margin: 0 1em 1em 0; vertical-align: top }
svg { max-width: 100%; border-radius: 6px } a { color: #8fd0ff } code, figcaption { color: #a9b0cc }
polyline { fill: none; stroke-linejoin: round } text { fill: #fff; font-size: 12px; text-anchor: middle; dominant-baseline: central }
.roam { color: #4aa3ff; stroke: #4aa3ff; stroke-opacity: .6 } .route { color: #ffd84d; stroke: #ffd84d; stroke-width: 2 }
.fall { color: #ff9c40; fill: #ff9c40 } .finding { color: #ff4560; fill: #ff4560 }
.spawn { color: #fff; fill: #fff; stroke: #000 } .goal { color: #5be08a; fill: #5be08a; stroke: #000 }
</style>
<h1>Playtest</h1>
<p><span class="route">━ route</span> &ensp; <span class="roam">─ roaming</span> &ensp; <span class="spawn">● spawn</span> &ensp;
<span class="goal">● goal</span> &ensp; <span class="fall">• fell off here (no failure)</span> &ensp; <span class="finding">● finding</span>
"""


class Section(NamedTuple):
    name: str
    reference: str
    summary: str
    notes: list[str]
    findings: int
    recordings: list[tuple[str, Path]]  # the findings' first
    maps: list[tuple[str, str]]


def page(sections: list[Section]) -> str:
    return _HEAD + "".join(map(_section, sections))


def _section(section: Section) -> str:
    badge = f'<span class="finding">{section.findings} found</span>' if section.findings else '<span class="goal">clean</span>'
    lines = [f"<section><h2>{escape(section.name)}: {badge}</h2>", *(f"<p>{escape(t)}" for t in (section.summary, *section.notes))]
    for number, (text, path) in enumerate(section.recordings, 1):
        mark = f'<b class="finding">{number}.</b> ' if number <= section.findings else ""
        command = escape(f'python main.py "{section.reference}" --input "{path.as_posix()}"')
        lines.append(f'<p>{mark}<a href="{quote(path.name)}">{escape(text)}</a><br><code>{command}</code>')
    lines.append("<div>")
    lines += [f"<figure>{svg}<figcaption>{title}</figcaption></figure>" for title, svg in section.maps]
    return "\n".join([*lines, "</div></section>\n"])
