"""Times as people type them, and as answers print them."""

from __future__ import annotations

import re
import time
from datetime import UTC, datetime

from codeken.core.errors import KenError

DAY = 86_400
_UNITS = {"minute": 60, "hour": 3600, "day": DAY, "week": 7 * DAY, "month": 30 * DAY, "year": 365 * DAY}
_SHORT_UNITS = {"min": "minute", "h": "hour", "d": "day", "w": "week", "mo": "month", "y": "year"}
_AGO = re.compile(r"(\d{1,6})[ .]?([a-z]+?)s?(?:[ .]ago)?")
_LAST_SECOND = 253_402_300_799


def parse_time(text: str) -> int:
    """Seconds since 1970 for a date such as `2025-03-01`, or for an age such as `30d` or `2 weeks ago`."""
    words = text.strip().lower()
    age = _AGO.fullmatch("1 day" if words == "yesterday" else words)
    if age and (seconds := _UNITS.get(_SHORT_UNITS.get(age[2], age[2]))):
        return int(time.time()) - int(age[1]) * seconds
    try:
        return int(datetime.fromisoformat(text.strip()).timestamp())
    except (ValueError, OverflowError, OSError):
        raise KenError(
            f'"{text:.60}" is not a time; give a date such as 2025-03-01, or an age such as 12h, 30d or 6mo'
        ) from None


def iso_time(seconds: int) -> str:
    """In UTC. Its first ten characters are the date."""
    moment = datetime.fromtimestamp(min(max(seconds, 0), _LAST_SECOND), UTC)
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")
