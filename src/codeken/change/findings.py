"""Findings: what `check` reports."""

from __future__ import annotations

from typing import Final

import msgspec

ERROR: Final = "error"
"""It is certain."""
WARNING: Final = "warning"
"""It may break."""
INFO: Final = "info"
SEVERITIES: Final = (ERROR, WARNING, INFO)


class Finding(msgspec.Struct, frozen=True):
    rule: str
    severity: str
    path: str
    line: int
    message: str
