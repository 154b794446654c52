"""Making users, and changing their preferences."""

import secrets
from dataclasses import replace
from datetime import datetime, time, timedelta
from typing import Any

from sqlmodel import Session, col, select

from kade.domain.core import describe
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.core.walltime import Clock
from kade.domain.events import heads_ups
from kade.domain.meds import meds, planning, stock
from kade.models.meds import Dose
from kade.models.preferences import Preferences
from kade.models.recurrence import Unit
from kade.models.reminders import Habit, Reminder
from kade.models.users import User


def new_token() -> str:
    return secrets.token_urlsafe(32)


def create(session: Session, user_id: str, timezone: str, now: datetime) -> User:
    user = User(
        id=user_id,
        token=new_token(),
        timezone=timezone,
        med_timezone=timezone,
        planned_until=now + planning.HORIZON,
        wake_at=now,
        last_seen_at=now,
        created_at=now,
    )
    session.add(user)
    session.flush()
    return user


def with_token(session: Session, token: str) -> User | None:
    if not (token.isascii() and token.isprintable()):
        return None
    return session.exec(select(User).where(User.token == token)).first()


def preference_text(preferences: Preferences, name: str) -> str:
    value = getattr(preferences, name)
    if name.startswith("quiet_hours") and preferences.quiet_hours_start == preferences.quiet_hours_end:
        return "Quiet hours: off"
    if isinstance(value, tuple):
        shown = describe.listed(map(str, value)) or "none"
    elif value is None:
        shown = "the default" if name == "monthly_budget" else "off"
    else:
        shown = f"{value:g}" if isinstance(value, int | float) else describe.wall(value)
    return f"{Preferences.model_fields[name].title}: {shown}"


def next_briefing(scope: Scope) -> datetime | None:
    at = scope.preferences.briefing_time
    return scope.clock.next_time(at) if at else None


def set_preferences(scope: Scope, **values: Any) -> None:
    values |= _default_time_awake(scope.clock, scope.preferences.but(**values))
    old, new = scope.preferences, scope.preferences.but(**values)
    draft = Draft(scope).set(scope.user, preferences=new)
    if new.briefing_time != old.briefing_time:
        draft.set(scope.user, briefing_at=next_briefing(scope))
    if (new.quiet_hours_start, new.quiet_hours_end) != (old.quiet_hours_start, old.quiet_hours_end):
        _retime_intervals(scope, draft, old.quiet_hours_end)
    apply_preferences(scope)
    if (old.heads_up_minutes, old.all_day_heads_up_time) != (new.heads_up_minutes, new.all_day_heads_up_time):
        heads_ups.rearm(scope)
    changed = [name for name in values if getattr(old, name) != getattr(new, name)]
    draft.record("⚙️ " + "; ".join(dict.fromkeys(preference_text(new, name) for name in changed)))


def _default_time_awake(clock: Clock, new: Preferences) -> dict[str, time]:
    """New quiet hours that cover the time for a day with no time move it to their end."""
    was_left_alone, usual = new.default_time == clock.preferences.default_time, clock.next_time(new.default_time)
    is_newly_quiet = replace(clock, preferences=new).quiet_hours_around(usual) and not clock.quiet_hours_around(usual)
    return {"default_time": new.quiet_hours_end} if was_left_alone and is_newly_quiet else {}


def _retime_intervals(scope: Scope, draft: Draft, old_morning: time) -> None:
    """After the quiet hours change, an interval rests in the new ones and no longer waits for the old."""
    coming: list[Reminder | Habit] = [
        *scope.all(scope.select(Reminder, col(Reminder.due_at) > scope.now, ~col(Reminder.important))),
        *scope.all(scope.select(Habit, col(Habit.due_at) > scope.now)),
    ]
    for row in coming:
        if row.due_at and row.repeat and row.repeat.unit is Unit.MINUTE:
            was_resting = scope.clock.local(row.due_at).time() == old_morning and row.due_at - scope.now < timedelta(1)
            after = scope.now if was_resting else row.due_at - timedelta(minutes=row.repeat.every)
            draft.set(row, due_at=scope.clock.next_prompt(row.repeat, after))


def apply_preferences(scope: Scope) -> None:
    for dose in scope.all(scope.select(Dose, col(Dose.next_at).is_not(None))):
        planning.rearm(dose, scope.preferences)
    for med in meds.active(scope):
        stock.watch(scope, med)
