"""The results as JUnit XML, which CI servers show: a test suite for each level."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from xml.etree import ElementTree

from ...errors import printable
from ...outputs import Kind, head_of
from ..results import place
from .entry import Entry, open_questions
from .lines import lines_of

JUNIT = Kind("a JUnit XML file", lambda path: bool(re.match(rb"\s*(<\?xml[^>]*>\s*)?<testsuite", head_of(path))))

_COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def junit_xml(entries: list[Entry], seconds: list[float], command: Callable[[Entry, str], str]) -> bytes:
    """`command` gives the command that replays one of an entry's recordings."""
    root = ElementTree.Element("testsuites", name="playtest")
    for entry, taken in zip(entries, seconds, strict=True):
        level = printable(entry["name"])
        suite = ElementTree.SubElement(root, "testsuite", name=level, time=f"{taken:.1f}")
        for name, outcome, message, recording in _cases(entry):
            case = ElementTree.SubElement(suite, "testcase", classname=level, name=name)
            if outcome:
                detail = ElementTree.SubElement(case, outcome, message=printable(message))
                detail.text = printable(message + (f"\nWatch it: {command(entry, recording)}" if recording else ""))
        lines = [entry["summary"], *lines_of(entry, command)]
        ElementTree.SubElement(suite, "system-out").text = printable("\n".join(lines))
    for group in (root, *root):
        group.set("tests", str(len(group.findall(".//testcase"))))
        group.attrib |= {count: str(len(group.findall(f".//{tag}"))) for count, tag in _COUNTS.items()}
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _cases(entry: Entry) -> Iterator[tuple[str, str, str, str | None]]:
    """The name, the outcome, the message and the recording of each test. One that passes has no outcome."""
    findings = [*entry["findings"], *entry["accepted"]]
    if all(finding["kind"] != "goal" for finding in findings):
        yield "goal", "" if entry["run"] else "skipped", entry["summary"], None
    for finding in findings:
        name = "goal" if finding["kind"] == "goal" else f"{finding['kind']} at {place(finding['position'])}"
        if "reason" in finding:
            yield name, "skipped", f"{finding['text']}. Accepted: {finding['reason']}", finding["recording"]
        else:
            yield name, "failure", finding["text"], finding["recording"]
    questions = open_questions(entry)
    yield "every check was completed", "error" if questions else "", "; ".join(questions), None
