"""The durations and caps that a user can change."""

from datetime import time
from typing import Annotated

from pydantic import Field

from kade.models.recurrence import Value, WallTime

Minutes = Annotated[int, Field(ge=1, le=1440)]


class Preferences(Value):
    top3_cap: int = Field(default=3, ge=1, le=20, title="Most todos in Top 3")
    today_cap: int = Field(default=7, ge=1, le=50, title="Most todos in Today")
    day_starts: WallTime = Field(default=time(4), title="Day starts at")
    default_time: WallTime = Field(default=time(9), title="Time for a day with no time")
    snooze_minutes: Minutes = Field(default=10, title="Snooze, minutes")
    question_minutes: Minutes = Field(default=10, title="A question lapses after, minutes")
    reminder_follow_up_minutes: Minutes = Field(default=15, title="Reminder follow-up after, minutes")
    dose_follow_up_minutes: tuple[Minutes, ...] = Field(
        default=(15, 45), max_length=12, title="Dose follow-ups after, minutes"
    )
    missed_after_minutes: Minutes = Field(default=120, title="A dose is not logged after, minutes")
    late_limit_minutes: Minutes = Field(default=120, title="Latest a dose prompt is sent, minutes")
    early_minutes: Minutes = Field(default=120, title="Earliest a dose counts, minutes before")
    heads_up_minutes: int = Field(default=15, ge=0, le=1440, title="Event heads-up, minutes before")
    all_day_heads_up_time: WallTime = Field(default=time(18), title="All-day events are raised the day before at")
    refill_days: int = Field(default=7, ge=1, le=90, title="Refill warning, days left")
    quiet_hours_start: WallTime = Field(default=time(22), title="Quiet hours start")
    quiet_hours_end: WallTime = Field(default=time(8), title="Quiet hours end")
    briefing_time: WallTime | None = Field(default=None, title="Morning briefing at")
    nudges_per_day: int = Field(default=3, ge=0, le=12, title="Most coaching nudges a day")
    monthly_budget: float | None = Field(default=None, ge=0, le=10_000, title="Monthly model budget, dollars")
