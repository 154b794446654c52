"""Why a calendar could not be used."""

MAX_BYTES = 25 * 2**20


class BadCalendar(Exception):
    """Its text is one of Kade's own sentences. It never holds the address, or anything from the calendar."""


def too_big() -> BadCalendar:
    return BadCalendar(f"That calendar is over the limit of {MAX_BYTES // 2**20} MB.")


def too_many(limit: int) -> BadCalendar:
    return BadCalendar(f"That calendar is over the limit of {limit:,} occurrences, or repeats too often to unroll.")
