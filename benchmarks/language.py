"""Right, declined and wrong on public data: python -m benchmarks.language DATA [--half tuning] [--show]

DATA holds time-phrases/ (the English specs of Microsoft's Recognizers-Text) and requests/train.tsv (Hinglish-TOP).
The rules were written from the even rows, the tuning half. The odd rows are held out.
"""

import argparse
import json
import re
import statistics
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from time import process_time
from typing import Any
from zoneinfo import ZoneInfo

from kade.domain.walltime import Clock
from kade.language.intents import AddHabit, AddMed, Remind
from kade.language.reader import read
from kade.models.recurrence import Unit

ZONE = ZoneInfo("America/Phoenix")  # No clock changes, so that expected values are plain arithmetic.
NOW = datetime(2027, 1, 12, 4, 30)
MIDDAY = NOW.replace(hour=12)
HALVES = {"held-out": slice(1, None, 2), "tuning": slice(0, None, 2), "all": slice(None)}
VERDICTS = ("right", "declined", "wrong")
OTHER_DOMAINS = ("weather", "music", "navigation", "event", "messaging")
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
PERIODS = {"D": (Unit.DAY, 1), "W": (Unit.WEEK, 1), "M": (Unit.MONTH, 1), "Y": (Unit.YEAR, 1)}
CLOCK_TIME = re.compile(
    r"\b(\d{1,2})(?:[:.](\d\d))? ?([ap])\.?m\b|\b(noon|midnight)|\b(\d{1,2}):(\d\d)"
    r"|\bat (\d{1,2})\b(?![:.]\d| ?[ap]\.?m)"
)
NOT_AT = re.compile(r"\b(before|after|prior|from|between|until)\b")


@dataclass(frozen=True)
class Outcome:
    text: str
    verdict: str
    detail: str = ""


def clock_at(moment: datetime) -> Clock:
    return Clock(moment.replace(tzinfo=ZONE).astimezone(UTC), ZONE)


def reminder(text: str, now: datetime = NOW) -> Remind | None:
    intent = read(text, clock_at(now))
    return intent if isinstance(intent, Remind) else None


def due(got: Remind) -> datetime:
    return got.when.at.astimezone(ZONE).replace(tzinfo=None)


def judged(text: str, got: Remind | None, right: object) -> Outcome:
    if got is None:
        return Outcome(text, "declined")
    return Outcome(text, "right" if right else "wrong", f"{got.text!r} at {due(got)}")


def specs(folder: Path, name: str, half: slice) -> Iterator[tuple[str, dict[str, Any], datetime]]:
    for case in json.loads((folder / f"{name}Parser.json").read_text(encoding="utf-8-sig"))[half]:
        stated = case.get("Context", {}).get("ReferenceDateTime")
        for result in case["Results"]:
            yield result["Text"], result["Value"], datetime.fromisoformat(stated[:19]) if stated else NOW


def is_bare(phrase: str) -> bool:
    """With no am or pm the source takes the morning, and Kade the waking hour: either half of the day is right."""
    return not re.search(r"[\d ][ap]\.? ?m?\b|morning|noon|evening|night|lunch|day$", phrase.lower().split(" to")[0])


def same_time(got: datetime, wanted: datetime, phrase: str) -> bool:
    return got == wanted or (wanted.hour <= 12 and is_bare(phrase) and abs(got - wanted) == timedelta(hours=12))


def instants(folder: Path, half: slice) -> Iterator[Outcome]:
    for phrase, value, now in specs(folder, "DateTime", half):
        wanted = datetime.fromisoformat(value["FutureResolution"]["dateTime"])
        if wanted <= now:
            continue
        if now.hour < 4:  # The source's day starts at midnight and Kade's at 04:00, so ask once both have begun.
            relative = re.match(r"in |\d.* (later|from now)", phrase)
            now, wanted = now + timedelta(hours=4), wanted + timedelta(hours=4 if relative else 0)
        got = reminder(f"remind me {phrase} to stretch", now)
        yield judged(phrase, got, got and got.text == "stretch" and same_time(due(got), wanted, phrase))


def times(folder: Path, half: slice) -> Iterator[Outcome]:
    for phrase, value, _ in specs(folder, "Time", half):
        got = reminder(f"remind me at {phrase.removeprefix('at ')} to stretch")
        wanted = time.fromisoformat(value["FutureResolution"]["time"])
        right = got and got.text == "stretch" and same_time(due(got), datetime.combine(due(got), wanted), phrase)
        yield judged(phrase, got, right)


def durations(folder: Path, half: slice) -> Iterator[Outcome]:
    """Exact to the second, but for months and years, which the source counts as 30 and 365 days."""
    for phrase, value, _ in specs(folder, "Duration", half):
        length = timedelta(seconds=float(value["FutureResolution"]["duration"]))
        slack = timedelta(1) + length / 50 if re.search("month|year|decade", phrase) else timedelta(seconds=1)
        got = reminder(f"remind me in {phrase} to stretch", MIDDAY)
        yield judged(phrase, got, got and got.text == "stretch" and abs(due(got) - MIDDAY - length) <= slack)


def recurrences(folder: Path, half: slice) -> Iterator[Outcome]:
    for phrase, value, _ in specs(folder, "Set", half):
        got = reminder(f"remind me {phrase} to stretch")
        yield judged(phrase, got, got and got.text == "stretch" and repeats_as(got, value["Timex"]))


def repeats_as(got: Remind, timex: str) -> bool:
    repeat = got.when.repeat
    if repeat is None:
        return False
    if period := re.fullmatch(r"P(\d+)([DWMY])", timex):
        return (repeat.unit, repeat.every) == (PERIODS[period[2]][0], int(period[1]))
    weekday, hour = re.search(r"WXX-(\d)", timex), re.search(r"T(\d\d)", timex)
    mask = 1 << int(weekday[1]) % 7 if weekday else 127
    return repeat.weekdays_mask == mask and (not hour or due(got).hour == int(hour[1]))


def rejoined(text: str) -> str:
    text = re.sub(r"(?i)\b([ap]) \. m\b", r"\1.m", text)
    text = re.sub(r"(\d) ([:./]) (\d)", r"\1\2\3", text)
    text = re.sub(r" ?' ?(s|t|m|d|ll|re|ve|clock)\b", r"'\1", text)
    return re.sub(r" ([.,?!;:])", r"\1", text).replace(" - ", "-").strip()


def slots(parse: str, name: str) -> list[str]:
    """The words of each slot of that name, with what is nested in it."""
    found = []
    for opening in re.finditer(rf"\[SL:{name} ", parse):
        depth, words = 1, []
        for token in parse[opening.end() :].split():
            depth += token.startswith("[") - (token == "]")
            if depth == 0:
                break
            words += [] if token[0] in "[]" else [token]
        found.append(rejoined(" ".join(words)))
    return found


def requests(folder: Path, half: slice) -> list[tuple[str, str, str]]:
    rows = [line.split("\t") for line in (folder / "train.tsv").read_text(encoding="utf-8").splitlines()[1:]]
    return [(rejoined(row[0]), row[2], row[4]) for row in rows[half] if len(row) == 5]


def fits_label(got: datetime, label: str) -> bool:
    """Checks the labelled words against the instant, with none of Kade's own grammar."""
    found = CLOCK_TIME.search(label)
    assert found
    hour = int(found[1] or found[5] or found[7] or 12 * (found[4] == "noon"))
    half = found[3] or ("p" if re.search("night|evening|afternoon", label) else "a" if "morning" in label else "")
    hours = {hour} if found[4] else {hour % 12 + 12 * (each == "p") for each in half or "ap"}
    day = got.date() - timedelta(found[4] == "midnight")
    return got.hour in hours and got.minute == int(found[2] or found[6] or 0) and fits_day(day, label)


def fits_day(day: date, label: str) -> bool:
    ahead = (day - NOW.date()).days
    if number := re.search(r"\b(\d+)(?:st|nd|rd|th)\b", label):
        return day.day == int(number[1])
    if re.search(rf"{day:%b}\w* {day.day}\b|\b{day.month}/{day.day}\b".lower(), label):
        return True
    if any(name in label for name in WEEKDAYS):
        return WEEKDAYS[day.weekday()] in label and ahead < (14 if "next" in label else 7)
    return ahead == ("tomorrow" in label)


def content(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower())) - {"a", "an", "the", "my", "to", "i", "that", "have", "is"}


def time_label(parse: str) -> str:
    """The reminder's own time or, where it has none, that of the thing to be reminded of."""
    outer = re.sub(r"\[IN:(?!CREATE_REMINDER)(?:[^][]|\[(?:[^][]|\[[^][]*\])*\])*\]", "", parse)
    return " ".join(slots(outer, "DATE_TIME") or slots(parse, "DATE_TIME")).lower()


def own_reminders(rows: list[tuple[str, str, str]]) -> Iterator[Outcome]:
    """The text is right if it has the labelled words and no others, times aside."""
    for text, parse, _ in rows:
        label = time_label(parse)
        if not_for_oneself(parse) or "RECURRING" in parse or NOT_AT.search(label) or not CLOCK_TIME.search(label):
            continue
        got, timing = reminder(text), content(" ".join(slots(parse, "DATE_TIME")))
        right = got and content(got.text) - timing == content(" ".join(slots(parse, "TODO"))) - timing
        yield judged(text, got, got and right and not got.when.repeat and fits_label(due(got), label))


def must_set_nothing(texts: list[str]) -> Iterator[Outcome]:
    for text in texts:
        intent = read(text, clock_at(NOW))
        yield Outcome(text, "wrong" if isinstance(intent, Remind | AddMed | AddHabit) else "right", repr(intent))


def not_for_oneself(parse: str) -> bool:
    others = any(who.lower() not in ("me", "my", "i", "myself", "us") for who in slots(parse, "PERSON_REMINDED"))
    return others or not parse.startswith("[IN:CREATE_REMINDER")


def report(name: str, outcomes: list[Outcome], show: bool) -> None:
    counts = Counter(outcome.verdict for outcome in outcomes)
    shares = (f"{counts[each]:5} {each} ({counts[each] / len(outcomes):6.1%})" for each in VERDICTS)
    print(f"{name:38}{len(outcomes):5}", *shares)
    for outcome in outcomes if show else ():
        if outcome.verdict != "right":
            print(f"    {outcome.verdict}: {outcome.text}  {outcome.detail}")


def speed(texts: list[str]) -> None:
    costs = []
    for text in ["remind me at 3pm to warm up", *texts]:
        start = process_time()
        read(text, clock_at(NOW))
        costs.append(1000 * (process_time() - start))
    first, slowest = costs[0], statistics.quantiles(costs[1:], n=100)[-1]
    print(f"CPU ms: first {first:.0f}, then median {statistics.median(costs):.1f}, 99th percentile {slowest:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=HALVES, default="held-out")
    parser.add_argument("--show", action="store_true", help="list what was declined or wrong")
    arguments = parser.parse_args()
    half, phrases = HALVES[arguments.half], arguments.data / "time-phrases"
    rows = requests(arguments.data / "requests", half)
    speed([text for text, _, domain in rows if domain == "reminder"])
    moments = [*instants(phrases, half), *times(phrases, half)]
    others = [*durations(phrases, half), *recurrences(phrases, half)]
    elsewhere = [text for text, _, domain in rows if domain in OTHER_DOMAINS]
    not_new = [text for text, parse, domain in rows if domain == "reminder" and not_for_oneself(parse)]
    report("Future dates and times", moments, arguments.show)
    report("Durations and recurrences", others, arguments.show)
    report("All time phrases", moments + others, show=False)
    report("One-off reminders at a clock time", list(own_reminders(rows)), arguments.show)
    report("Other domains set nothing", list(must_set_nothing(elsewhere)), arguments.show)
    report("Edits, questions, others set nothing", list(must_set_nothing(not_new)), arguments.show)


if __name__ == "__main__":
    main()
