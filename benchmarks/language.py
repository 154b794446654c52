"""Right, declined and wrong on public data: python -m benchmarks.language DATA [--show]

DATA holds time-phrases/ (the English specs of Microsoft's Recognizers-Text) and requests/train.tsv (Hinglish-TOP).
Half of the time phrases, picked by a hash of their text, are set aside: --show never lists them.
"""

import argparse
import json
import re
import statistics
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from hashlib import sha256
from pathlib import Path
from time import process_time
from typing import Any
from zoneinfo import ZoneInfo

from kade.domain.core.walltime import Clock
from kade.language.intents.common import AddHabit, AddMed, Remind
from kade.language.reader import read
from kade.models.recurrence import Unit

ZONE = ZoneInfo("America/Phoenix")  # No clock changes, so that expected values are plain arithmetic.
NOW = datetime(2027, 1, 12, 4, 30)
MIDDAY = NOW.replace(hour=12)
VERDICTS = ("right", "declined", "wrong")
OTHER_DOMAINS = ("weather", "music", "navigation", "event", "messaging")
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
PERIODS = {"D": (Unit.DAY, 1), "W": (Unit.WEEK, 1), "M": (Unit.MONTH, 1), "Y": (Unit.YEAR, 1)}
CLOCK_TIME = re.compile(
    r"\b(\d{1,2})(?:[:.](\d\d))? ?([ap])\.?m\b|\b(noon|midnight)|\b(\d{1,2}):(\d\d)"
    r"|\bat (\d{1,2})\b(?![:.]\d| ?[ap]\.?m)"
)
MONTH = re.compile(r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)")
NEXT_WEEK = NOW.isocalendar().week + 1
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


def specs(folder: Path, name: str) -> Iterator[tuple[str, dict[str, Any], datetime]]:
    for case in json.loads((folder / f"{name}Parser.json").read_text(encoding="utf-8-sig")):
        stated = case.get("Context", {}).get("ReferenceDateTime")
        for result in case["Results"]:
            yield result["Text"], result["Value"], datetime.fromisoformat(stated[:19]) if stated else NOW


def is_bare(phrase: str) -> bool:
    """With no am or pm the source takes the morning, and Kade the waking hour."""
    return not re.search(
        r"[\d ][ap]\.? ?m?\b|\dh\d|\b0\d:|in \w+ hour|later|morning|noon|evening|night|lunch|mid.?day", phrase.lower()
    )


def by_kades_rule(wanted: datetime, now: datetime) -> datetime:
    """A bare hour on that day: the next if within three hours, else the next from 07:00 to before 23:00."""
    morning = wanted.replace(hour=wanted.hour % 12)
    coming = [each for each in (morning, morning + timedelta(hours=12)) if each > now]
    return next((each for each in coming if each - now <= timedelta(hours=3) or 7 <= each.hour < 23), wanted)


def same_time(got: datetime, wanted: datetime, phrase: str, now: datetime) -> bool:
    return got == (by_kades_rule(wanted, now) if wanted.hour <= 12 and is_bare(phrase) else wanted)


def instants(folder: Path) -> Iterator[Outcome]:
    for phrase, value, now in specs(folder, "DateTime"):
        wanted = datetime.fromisoformat(value["FutureResolution"]["dateTime"])
        if wanted <= now:
            continue
        if now.hour < 4:  # The source's day starts at midnight and Kade's at 04:00, so ask once both have begun.
            relative = re.match(r"in |\d.* (later|from now)", phrase)
            now, wanted = now + timedelta(hours=4), wanted + timedelta(hours=4 if relative else 0)
        got = reminder(f"remind me {phrase} to stretch", now)
        yield judged(phrase, got, got and got.text == "stretch" and same_time(due(got), wanted, phrase, now))


def times(folder: Path) -> Iterator[Outcome]:
    for phrase, value, _ in specs(folder, "Time"):
        got = reminder(f"remind me at {phrase.removeprefix('at ')} to stretch")
        wanted = datetime.combine(NOW, time.fromisoformat(value["FutureResolution"]["time"]))
        wanted += timedelta(wanted <= NOW and not is_bare(phrase))
        right = got and got.text == "stretch" and same_time(due(got), wanted, phrase, NOW)
        yield judged(phrase, got, right)


def durations(folder: Path) -> Iterator[Outcome]:
    """Exact to the second, but for months and years, which the source counts as 30 and 365 days."""
    for phrase, value, _ in specs(folder, "Duration"):
        length = timedelta(seconds=float(value["FutureResolution"]["duration"]))
        slack = timedelta(1) + length / 50 if re.search("month|year|decade", phrase) else timedelta(seconds=1)
        got = reminder(f"remind me in {phrase} to stretch", MIDDAY)
        yield judged(phrase, got, got and got.text == "stretch" and abs(due(got) - MIDDAY - length) <= slack)


def recurrences(folder: Path) -> Iterator[Outcome]:
    for phrase, value, _ in specs(folder, "Set"):
        got = reminder(f"remind me {phrase} to stretch")
        yield judged(phrase, got, got and got.text == "stretch" and repeats_as(got, value["Timex"], phrase))


def repeats_as(got: Remind, timex: str, phrase: str) -> bool:
    repeat = got.when.repeat
    if repeat is None:
        return False
    if period := re.fullmatch(r"P(\d+)([DWMY])", timex):
        return (repeat.unit, repeat.every) == (PERIODS[period[2]][0], int(period[1]))
    if yearly := re.fullmatch(r"XXXX-(\d\d)-(\d\d)", timex):
        return (repeat.unit, repeat.every, f"{due(got):%m%d}") == (Unit.YEAR, 1, yearly[1] + yearly[2])
    if repeat.every != 1 + ("other" in phrase) or repeat.unit not in (Unit.DAY, Unit.WEEK):
        return False
    weekday, hour = re.search(r"WXX-(\d)", timex), re.search(r"T(\d\d)", timex)
    mask = 1 << int(weekday[1]) % 7 if weekday else 127
    return repeat.weekdays_mask == mask and due(got).time() == time(int(hour[1]) if hour else 9)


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


def requests(folder: Path) -> list[tuple[str, str, str]]:
    rows = [line.split("\t") for line in (folder / "train.tsv").read_text(encoding="utf-8").splitlines()[1:]]
    return [(rejoined(row[0]), row[2], row[4]) for row in rows if len(row) == 5]


def fits_label(got: datetime, label: str) -> bool:
    """Checks the labelled words against the instant, with none of Kade's own grammar."""
    found = CLOCK_TIME.search(label)
    assert found
    hour = int(found[1] or found[5] or found[7] or 12 * (found[4] == "noon"))
    half = found[3] or ("p" if re.search("night|evening|afternoon", label) else "a" if "morning" in label else "")
    if not found[4]:
        hour = hour % 12 + 12 * (half == "p")
    wanted = datetime.combine(got, time(hour, int(found[2] or found[6] or 0)))
    day = got.date() - timedelta(found[4] == "midnight")
    return got == (wanted if half or found[4] else by_kades_rule(wanted, NOW)) and fits_day(day, label)


def fits_day(day: date, label: str) -> bool:
    ahead = (day - NOW.date()).days
    if number := re.search(r"\b(\d+)(?:st|nd|rd|th)\b", label):
        return day.day == int(number[1]) and (f"{day:%b}".lower() in label or (ahead < 31 and not MONTH.search(label)))
    if re.search(rf"{day:%b}\w* {day.day}\b|\b{day.month}/{day.day}\b".lower(), label):
        return True
    if named := [at for at, name in enumerate(WEEKDAYS) if re.search(rf"\b({name}|{name[:3]})\b", label)]:
        return day.weekday() in named and (day.isocalendar().week == NEXT_WEEK if "next" in label else ahead < 7)
    return ahead == ("tomorrow" in label)


def content(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower())) - {"a", "an", "the", "my", "to", "i", "that", "have", "is"}


def time_label(parse: str) -> str:
    """The reminder's own time or, where it has none, that of the thing to be reminded of."""
    outer = re.sub(r"\[IN:(?!CREATE_REMINDER)(?:[^][]|\[(?:[^][]|\[[^][]*\])*\])*\]", "", parse)
    return " ".join(slots(outer, "DATE_TIME") or slots(parse, "DATE_TIME")).lower()


def own_reminders(rows: list[tuple[str, str, str]], any_text: bool = False) -> Iterator[Outcome]:
    """The text is right if it has the labelled words and no others, times aside."""
    for text, parse, _ in rows:
        label = time_label(parse)
        if not_for_oneself(parse) or "RECURRING" in parse or NOT_AT.search(label) or not CLOCK_TIME.search(label):
            continue
        got, timing = reminder(text), content(" ".join(slots(parse, "DATE_TIME")))
        right = got and content(got.text) - timing == content(" ".join(slots(parse, "TODO"))) - timing
        yield judged(text, got, got and (right or any_text) and not got.when.repeat and fits_label(due(got), label))


def must_set_nothing(texts: list[str]) -> Iterator[Outcome]:
    for text in texts:
        intent = read(text, clock_at(NOW))
        yield Outcome(text, "wrong" if isinstance(intent, Remind | AddMed | AddHabit) else "right", repr(intent))


def not_for_oneself(parse: str) -> bool:
    others = any(who.lower() not in ("me", "my", "i", "myself", "us") for who in slots(parse, "PERSON_REMINDED"))
    return others or not parse.startswith("[IN:CREATE_REMINDER")


def is_set_aside(phrase: str) -> bool:
    return sha256(phrase.lower().encode()).digest()[0] % 2 == 1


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
    parser.add_argument("--show", action="store_true", help="list what was declined or wrong")
    arguments = parser.parse_args()
    phrases = arguments.data / "time-phrases"
    rows = requests(arguments.data / "requests")
    speed([text for text, _, domain in rows if domain == "reminder"])
    timed = [*instants(phrases), *times(phrases), *durations(phrases), *recurrences(phrases)]
    elsewhere = [text for text, _, domain in rows if domain in OTHER_DOMAINS]
    not_new = [text for text, parse, domain in rows if domain == "reminder" and not_for_oneself(parse)]
    report("Time phrases, for tuning", [each for each in timed if not is_set_aside(each.text)], arguments.show)
    report("Time phrases, set aside", [each for each in timed if is_set_aside(each.text)], show=False)
    report("One-off reminders at a clock time", list(own_reminders(rows)), arguments.show)
    report("The same, judged on the time alone", list(own_reminders(rows, any_text=True)), show=False)
    report("Other domains set nothing", list(must_set_nothing(elsewhere)), arguments.show)
    report("Edits, questions, others set nothing", list(must_set_nothing(not_new)), arguments.show)


if __name__ == "__main__":
    main()
