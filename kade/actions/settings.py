"""Quiet, travel and preferences."""

from datetime import datetime, timedelta
from typing import Any, Literal, TypeAlias

from kade.actions.arguments import Clearable, Moment
from kade.actions.asking import Ask, option
from kade.actions.base import Action, Stakes
from kade.actions.turn import Turn
from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.core.walltime import Clock
from kade.domain.people import quiet, spend, travel, users
from kade.models.preferences import Preferences

Preference: TypeAlias = Literal[tuple(Preferences.model_fields)]  # type: ignore[valid-type]
_USUAL_QUIET = timedelta(hours=1)
_NOTHING = ("", "off", "none", "default")
_TRAVEL = "travel"
_MOVE_MEDS = "Move your meds to {here} time, or keep them on {there} time? Until you say, no dose moves."
_RAISE_BUDGET = "Raise the monthly model budget from {old} to {new}?"


class SetQuiet(Action):
    """Do not disturb; until="off" ends it. meds_too: only if they said so."""

    tool = "set_quiet"
    stakes = Stakes.SETTING

    until: Clearable[Moment] = None
    starts: Moment | None = None
    meds_too: bool = False

    def run(self, turn: Turn) -> None:
        scope, user = turn.scope, turn.scope.user
        if self.given("until") and self.until is None:
            quiet.stop(scope)
        elif self.until is None and self.meds_too and user.quiet_until and user.quiet_until > scope.now:
            quiet.start(scope, user.quiet_until, meds_too=True, begin=user.quiet_from)
        else:
            end = self.until or (self.starts or scope.now) + _USUAL_QUIET
            quiet.start(scope, end, meds_too=self.meds_too, begin=self.starts)


class SetTimezone(Action):
    """The IANA zone they are in now. Kade itself then asks about their meds."""

    tool = "set_timezone"
    stakes = Stakes.SETTING

    zone: str

    def run(self, turn: Turn) -> None:
        travel.set_zone(turn.scope, self.zone)
        if turn.scope.user.med_timezone != turn.scope.user.timezone:
            turn.questions.append(_ask_about_meds(turn.scope))


class MoveMeds(Action):
    """After travel, once they say to."""

    tool = "move_meds_to_local_time"
    stakes = Stakes.MED

    def topic(self) -> str:
        return _TRAVEL

    def run(self, turn: Turn) -> None:
        if turn.scope.user.med_timezone != turn.scope.user.timezone:
            travel.move_meds(turn.scope)


def _ask_about_meds(scope: Scope) -> Ask:
    lines = [_effect(scope.clock, shift) for shift in travel.preview(scope)]
    # Neither zone is called home, since the user may be on the way back.
    here, there = _city(scope.user.timezone), _city(scope.user.med_timezone)
    return Ask(
        "\n".join([*lines, _MOVE_MEDS.format(here=here, there=there)]),
        option(("move them", "move", "move the meds", "local time", "local", "switch", f"{here} time"), MoveMeds()),
        option(("keep them", "keep", "keep them on home time", f"{there} time", "stay", "no")),
        medical=True,
        topic=_TRAVEL,
    )


def _city(zone: str) -> str:
    return zone.rpartition("/")[2].replace("_", " ")


def _effect(clock: Clock, shift: travel.Shift) -> str:
    def with_gap(at: datetime) -> str:
        gap = f" ({describe.duration(at - shift.previous)} after the last)" if shift.previous else ""
        return describe.moment(clock, at) + gap

    way = "sooner" if shift.moving < shift.staying else "later"
    effect = f"{describe.duration(abs(shift.moving - shift.staying))} {way}"
    if shift.moving == shift.staying:
        effect = "the same time"
    if shift.then:
        effect += f", then another {describe.duration(shift.then - shift.moving)} after that"
    return f"• {shift.med.name}: if kept, {with_gap(shift.staying)}; if moved, {with_gap(shift.moving)}, {effect}"


class SetPreferences(Action):
    """`values` are fields of Preferences."""

    stakes = Stakes.SETTING

    values: dict[str, Any]

    def run(self, turn: Turn) -> None:
        old = spend.budget(turn.scope, turn.default_budget)
        users.set_preferences(turn.scope, **_with_quiet_hours(turn.scope.preferences, self.values))
        if "monthly_budget" in self.values:
            spend.check_budget(turn.scope, turn.scope.preferences.monthly_budget, turn.default_budget)
        if (new := spend.budget(turn.scope, turn.default_budget)) > old:
            self.confirm(turn, "budget", _RAISE_BUDGET.format(old=spend.dollars(old), new=spend.dollars(new)))


def _with_quiet_hours(old: Preferences, values: dict[str, Any]) -> dict[str, Any]:
    """Clearing either end of the quiet hours turns them off, which is stored as hours of no length."""
    ends = ("quiet_hours_start", "quiet_hours_end")
    if any(name in values and values[name] is None for name in ends):
        return values | dict.fromkeys(ends, old.quiet_hours_end)
    return values


class SetPreference(Action):
    """value: a number, HH:MM, "15,45" or "off"."""

    tool = "set_preference"
    stakes = Stakes.SETTING

    name: Preference
    value: str

    def run(self, turn: Turn) -> None:
        text = self.value.lower()
        value: object = text.zfill(5) if ":" in text else text
        if isinstance(getattr(turn.scope.preferences, self.name), tuple):
            value = [] if text in _NOTHING else text.strip("[]").replace(",", " ").split()
        elif text in _NOTHING:
            value = None
        SetPreferences(values={self.name: value}, agreed=self.agreed).run(turn)
