"""From a phrase such as "in March 2024" or "the last six weeks" to the arguments of an operation."""

from __future__ import annotations

from datetime import date, timedelta
from typing import NamedTuple

from codeken.ask.meaning import Meaning, Unread, UnreadableError, changed

_AGES = {"hour": "h", "day": "d", "week": "w", "month": "mo", "year": "y"}
_DAYS = {"hour": 1 / 24, "day": 1, "week": 7, "month": 30, "year": 365}


class Period(NamedTuple):
    since: str
    """As `--since` takes it."""
    start: date
    end: date | None
    """The day after its last; None if it lasts until now."""


def bounds(parts: Unread, today: date) -> tuple[str, str]:
    """The start and the day after the end of a question's time. Either may be empty."""
    since = before = ""
    start, end = parts.take_part("since"), parts.take_part("until")
    if start and "month" in Unread(start) and "year" not in Unread(start):
        start = changed(start, year=Unread(end).take("year") or None)  # "Between May and July 2024"
    if during := parts.take_part("during"):
        period = _period(during, today)
        since, before = period.since, str(period.end if period.end and period.end <= today else "")
    elif after := parts.take_part("after"):
        period = _period(after, today)
        since = str(period.end or period.since)
    if (start and since) or (end and before):
        raise UnreadableError("it gives two times")
    if start:
        since = _period(start, today).since
    if end:
        before = str(_period(end, today).end or today + timedelta(days=1))
    elif not before and (until := parts.take_part("before")):
        before = str(_period(until, today).start)
    return since, before


def _period(meaning: Meaning, today: date) -> Period:
    parts = Unread(meaning)
    try:
        if age := parts.take("age"):
            amount = age.rstrip("hdwmoy")
            unit = next(unit for unit, short in _AGES.items() if short == age[len(amount) :])
            return _the_last(int(amount), unit, today)
        if unit := parts.take("unit"):
            if unit == "quarter":
                return _the_last(3 * int(parts.take("amount") or 1), "month", today)
            return _the_last(int(parts.take("amount") or 1), unit, today)
        start, end = _on_the_calendar(parts, today)
    except (ValueError, OverflowError):
        raise UnreadableError("the calendar has no such date") from None
    return Period(str(start), start, end)


def _the_last(amount: int, unit: str, today: date) -> Period:
    return Period(f"{amount}{_AGES[unit]}", today - timedelta(days=amount * _DAYS[unit]), None)


def _on_the_calendar(parts: Unread, today: date) -> tuple[date, date | None]:
    if this := parts.take("this"):
        monday = today - timedelta(days=today.weekday())
        starts = {"day": today, "week": monday, "month": today.replace(day=1)}
        return starts.get(this, date(today.year, 1, 1)), None
    if parts.take("yesterday"):
        return today - timedelta(days=1), today
    if weekday := parts.take("weekday"):
        start = today - timedelta(days=(today.weekday() - int(weekday)) % 7 or 7)
        return start, start + timedelta(days=1)
    written = parts.take("date").split("-") if "date" in parts else map(parts.take, ("year", "month", "day"))
    year, month, day = (*(int(part or 0) for part in written), 0)[:3]
    year = year or today.year - ((month, day) > (today.month, today.day))
    start = date(year, month or 1, day or 1)
    if day:
        return start, start + timedelta(days=1)
    return start, (start + timedelta(days=31)).replace(day=1) if month else date(year + 1, 1, 1)
