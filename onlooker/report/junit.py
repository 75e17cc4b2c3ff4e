"""junit.xml."""

from collections import defaultdict
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from onlooker.report.record import Attempt, Report, ScenarioResult, file_and_line, identity, run_errors

_FINAL = {"failed": "failure", "broken": "error", "skipped": "skipped"}


def junit_xml(report: Report) -> bytes:
    root = Element("testsuites", name="Onlooker", time=_seconds(report["duration_ms"]))
    by_file: dict[str, list[ScenarioResult]] = defaultdict(list)
    for entry in report["scenarios"]:
        by_file[file_and_line(entry)[0]].append(entry)
    for file, entries in by_file.items():
        time = _seconds(sum(entry["duration_ms"] for entry in entries))
        suite = SubElement(root, "testsuite", name=entries[0]["feature"], file=file, time=time)
        suite.extend(map(_case, entries))
    if errors := run_errors(report):
        case = SubElement(
            SubElement(root, "testsuite", name="Onlooker"), "testcase", name="The run", classname="Onlooker"
        )
        SubElement(case, "error", message=errors[0].partition("\n")[0]).text = "\n".join(errors)
    for group in [root, *root]:
        for attribute, tag in [("tests", ""), ("failures", "/failure"), ("errors", "/error"), ("skipped", "/skipped")]:
            group.set(attribute, str(len(group.findall(f".//testcase{tag}"))))
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True))


def _case(entry: ScenarioResult) -> Element:
    file, line = file_and_line(entry)
    # CI systems fold cases of equal class and name into one, which could hide a failure. The id tells them apart.
    name = identity(entry).removeprefix(f"{file} > ")
    case = Element(
        "testcase", name=name, classname=file, file=file, line=str(line), time=_seconds(entry["duration_ms"])
    )
    if entry["status"] in _FINAL:
        _problem(case, _FINAL[entry["status"]], entry)
    for earlier in entry["attempts"][:-1]:
        # Maven Surefire's names for attempts before the last.
        kind = "flaky" if entry["flaky"] else "rerun"
        _problem(case, kind + ("Failure" if earlier["status"] == "failed" else "Error"), earlier)
    return case


def _problem(case: Element, tag: str, attempt: Attempt) -> None:
    SubElement(case, tag, message=" ".join(attempt["message"].split())[:500]).text = attempt["message"]


def _seconds(milliseconds: int) -> str:
    return f"{milliseconds / 1000:.3f}"
