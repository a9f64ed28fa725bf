"""Findings in the formats that other programs read."""

from __future__ import annotations

import json
from urllib.parse import quote

from codeken import __version__
from codeken.change.findings import ERROR, INFO, RULES, WARNING, Finding
from codeken.core.redact import redact

_SARIF_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_SARIF_LEVELS = {ERROR: "error", WARNING: "warning", INFO: "note"}
_GITHUB_COMMANDS = {ERROR: "error", WARNING: "warning", INFO: "notice"}


def as_sarif(findings: list[Finding]) -> str:
    """SARIF 2.1.0."""
    rules = list(dict.fromkeys([*RULES, *(finding.rule for finding in findings)]))
    driver = {
        "name": "ken",
        "version": __version__,
        "rules": [{"id": rule, "shortDescription": {"text": RULES.get(rule, rule)}} for rule in rules],
    }
    results = [_sarif_result(finding, rules.index(finding.rule)) for finding in findings]
    log = {
        "$schema": _SARIF_SCHEMA,
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    }
    return json.dumps(log, indent=2, ensure_ascii=False)


def _sarif_result(finding: Finding, rule_index: int) -> dict[str, object]:
    place = {
        "artifactLocation": {"uri": quote(redact(finding.path)), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": max(finding.line, 1)},
    }
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": _SARIF_LEVELS[finding.severity],
        "message": {"text": redact(finding.message)},
        "locations": [{"physicalLocation": place}],
    }


def as_github_annotations(findings: list[Finding]) -> str:
    """Workflow commands, which GitHub Actions shows on the lines of a pull request."""
    return "\n".join(
        f"::{_GITHUB_COMMANDS[one.severity]} file={_property(one.path)},line={one.line},"
        f"title={_property(f'ken {one.rule}')}::{_data(one.message)}"
        for one in findings
    )


def _data(text: str) -> str:
    return redact(text).replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
