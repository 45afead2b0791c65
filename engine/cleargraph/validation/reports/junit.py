"""JUnit XML: a suite for each rule, and a case for each finding."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from cleargraph.validation.reports.text import visible
from cleargraph.validation.results import ValidationResult
from cleargraph_loaders.messages import Message

_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def render(result: ValidationResult, prefix: str) -> str:
    """Only what fails the job is a failure. Lesser findings, and rules with nothing to check, are skipped cases."""
    root = Element("testsuites", name=visible(f"cleargraph {result.job or 'validate'}"))
    codes = dict.fromkeys([*result.checked, *(failure.code for failure in result.failures)])
    suites = {code: SubElement(root, "testsuite", name=code) for code in codes}
    for finding in result.findings:
        # Viewers merge cases of one name.
        name = visible(f"{prefix}{finding.path} {finding.pointer} [{finding.key}]")
        case = SubElement(suites[finding.code], "testcase", classname=finding.code, name=name)
        case.attrib |= {"file": visible(prefix + finding.path), "line": str(finding.line or 1)}
        outcome = SubElement(case, "failure" if result.fails(finding) else "skipped", message=visible(finding.message))
        outcome.attrib |= {"type": finding.severity} if outcome.tag == "failure" else {}
        outcome.text = visible(f"{prefix}{finding.place}: {finding.severity}: {finding.message}\n{finding.remedy}")
    for failure in result.failures:
        case = SubElement(suites[failure.code], "testcase", classname=failure.code, name=failure.code)
        SubElement(case, "error", message=visible(failure.message)).text = visible(failure.message)
    for code, suite in suites.items():
        if len(suite) == 0:
            case = SubElement(suite, "testcase", classname=code, name=code)
            if not result.checked[code]:
                SubElement(case, "skipped", message=Message("It checked no items."))
    for element in (root, *suites.values()):
        element.attrib |= {name: str(sum(1 for _ in element.iter(tag))) for name, tag in _COUNTED.items()}
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'
