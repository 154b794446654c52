"""Random lives, checked against `owed.py`. DOSE_MACHINE_RUNS=400 makes a long run with fresh seeds."""

import os
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from kade.domain.meds import doses, stock
from kade.domain.people import quiet, travel
from kade.models.meds import Dose, Med
from kade.models.messages import Message
from tests.doses.owed import LATE, USES
from tests.doses.patient import Patient

# Each starts on the eve of a clock change, where the zone has one.
STARTS = [
    ("Australia/Lord_Howe", "2027-10-02T18:00"),
    ("Australia/Lord_Howe", "2027-04-03T18:00"),
    ("America/Havana", "2027-03-13T18:00"),
    ("America/Havana", "2027-11-06T18:00"),
    ("Asia/Kolkata", "2027-12-31T18:00"),
    ("America/Chicago", "2027-03-13T18:00"),
]
ZONES = st.sampled_from(sorted({zone for zone, _ in STARTS} | {"Pacific/Kiritimati", "Pacific/Pago_Pago"}))
TIMES = st.builds(time, st.sampled_from([0, 1, 2, 3, 4, 7, 9, 13, 19, 23]), st.sampled_from([0, 15, 45]))
NAMES = st.sampled_from(["Once", "Twice", "Spaced", "Lead", "Booster"])
AMOUNTS = st.sampled_from(sorted(USES))
SPANS = st.sampled_from([1, 20, 119, 120, 300, 700, 1500, 4500]).map(lambda minutes: timedelta(minutes=minutes))
PICKS = st.integers(0, 7)
SETTLING = timedelta(hours=50)
"""An edit can displace a dose for this long: a day, and the widest gap between two zones."""


class Doses(RuleBasedStateMachine):
    @initialize(start=st.sampled_from(STARTS), at=TIMES)
    def begin(self, start, at):
        self.patient = Patient(*start, at)
        self.world, self.came_due = self.patient.world, {}
        self.read = []
        self.world.runtime.database.on_commit.append(self.read.clear)

    def teardown(self):
        if hasattr(self, "world"):
            self.world.runtime.database.close()

    def local(self, moment):
        return moment.astimezone(ZoneInfo(self.patient.ledger.zone))

    @property
    def today(self):
        return self.local(self.world.now).date()

    @property
    def never_flew(self):
        zones = {old.zone for edits in self.patient.edits.values() for _, old in edits}
        return zones <= {self.patient.ledger.zone}

    def live(self):
        """Read again only after a write."""
        if not self.read:
            self.read += self.world.rows(Dose, Dose.status != "cancelled")
        return [*self.read]

    def answer(self, pick, change):
        """One of the doses nearest to now, past or coming."""
        near = sorted(self.live(), key=lambda dose: abs(dose.due_at - self.world.now))
        dose_id = near and near[pick % len(near)].id
        done = dose_id and self.patient.act(lambda scope, ledger: change(scope, ledger, scope.get(Dose, dose_id)))
        return done and dose_id

    @rule(span=SPANS, channel_up=st.sampled_from([True, True, True, False]))
    def time_passes(self, span, channel_up):
        start, self.patient.channel_up = self.world.now, channel_up
        told = self.patient.run_until(start + span)
        self.check_each_dose_has_its_row(start)
        self.check_what_was_told(told, start)
        self.check_each_dose_is_sent_or_reported()

    @rule()
    def the_next_dose_comes_due(self):
        coming = [dose.due_at - self.world.now for dose in self.live() if dose.due_at > self.world.now]
        self.time_passes(min(coming, default=timedelta(0)), channel_up=True)

    @rule(span=SPANS | st.just(timedelta(days=9)))
    def downtime(self, span):
        """What follows it, until time next passes, is what was waiting to be read."""
        start = self.world.now
        self.world.down_until(start + span)
        self.check_each_dose_has_its_row(start)

    @rule(which=st.sampled_from([("Once", "only"), ("Twice", "early"), ("Twice", "late")]), at=TIMES)
    def move(self, which, at):
        times = self.patient.ledger.meds[which[0]].times
        if at not in times.values():
            self.patient.edit(which[0], times=times | {which[1]: at})

    @rule(name=st.sampled_from(["Once", "Twice", "Lead"]), weekdays=st.frozensets(st.integers(0, 6), min_size=4))
    def change_days(self, name, weekdays):
        self.patient.edit(name, weekdays=weekdays)

    @rule(name=NAMES, flag=st.sampled_from(["active", "paused", "critical"]))
    def switch(self, name, flag):
        self.patient.edit(name, **{flag: not getattr(self.patient.ledger.meds[name], flag)})

    @rule(name=NAMES, amount=AMOUNTS, days_ahead=st.sampled_from([0, 1, 2, 6]))
    def change_amount(self, name, amount, days_ahead):
        until_then = self.patient.ledger.meds[name].amount_on(self.today)
        if days_ahead:
            self.patient.edit(name, amount=until_then, change=(self.today + timedelta(days_ahead), amount))
        else:
            self.patient.edit(name, amount=amount, change=None)

    @rule(name=st.sampled_from(["Once", "Lead"]), on=st.integers(1, 3), off=st.integers(0, 2))
    def start_a_cycle(self, name, on, off):
        self.patient.edit(name, cycle=(self.today - timedelta(1), on, off) if off else None)

    @rule(steps=st.lists(AMOUNTS, max_size=3))
    def taper(self, steps):
        days = [self.today + timedelta(2 * step) for step in range(len(steps))]
        self.patient.edit(
            "Twice", taper=tuple((day, day + timedelta(1), a) for day, a in zip(days, steps, strict=True))
        )

    @rule(minutes_ago=st.sampled_from([0, 50]))
    def take_the_leading_dose(self, minutes_ago):
        due = [dose for dose in self.live() if dose.name == "Lead" and dose.due_at <= self.world.now]
        if due:
            at = self.world.now - timedelta(minutes=minutes_ago)
            self.patient.act(lambda scope, ledger: self.log(scope, ledger, scope.get(Dose, due[-1].id), at))

    def log(self, scope, ledger, dose, at):
        doses.take(scope, dose, at)
        ledger.taken[dose.id] = dose.name, at, USES[dose.amount]

    @rule(pick=PICKS, minutes_ago=st.sampled_from([0, 0, 45, 600]))
    def take(self, pick, minutes_ago):
        at = self.world.now - timedelta(minutes=minutes_ago)
        self.answer(pick, lambda scope, ledger, dose: self.log(scope, ledger, dose, at))

    @rule(name=NAMES)
    def take_another(self, name):
        def change(scope, ledger):
            dose = doses.take_extra(scope, scope.get(Med, self.patient.ids[name]))
            assert dose.amount == ledger.meds[name].amount_on(self.today)
            ledger.taken[dose.id] = name, scope.now, USES[dose.amount]

        self.patient.act(change)

    @rule(pick=PICKS, answer=st.sampled_from([doses.skip, doses.reopen]))
    def skip_or_reopen(self, pick, answer):
        def change(scope, ledger, dose):
            if answer is doses.skip or dose.taken_at:
                answer(scope, dose)
                ledger.taken.pop(dose.id, None)

        self.answer(pick, change)

    @rule(pick=PICKS, span=SPANS)
    def snooze(self, pick, span):
        self.patient.snoozes[self.answer(pick, lambda scope, _, dose: doses.snooze(scope, dose, scope.now + span))] += 1

    @precondition(lambda self: self.patient.earlier)
    @rule()
    def undo(self):
        self.patient.undo()

    @rule(span=SPANS, meds_too=st.booleans())
    def go_quiet(self, span, meds_too):
        def change(scope, ledger):
            quiet.start(scope, scope.now + span, meds_too=meds_too)
            ledger.quiet_until, ledger.meds_too = scope.now + span, meds_too

        self.patient.act(change)

    @precondition(lambda self: self.patient.ledger.is_quiet(self.world.now))
    @rule()
    def come_back(self):
        self.patient.act(lambda scope, ledger: (quiet.stop(scope), setattr(ledger, "quiet_until", None)))

    @rule(zone=ZONES, with_meds=st.booleans())
    def fly(self, zone, with_meds):
        def change(scope, ledger):
            travel.set_zone(scope, zone)
            travel.preview(scope)
            if with_meds or not any(med.active and med.times for med in ledger.meds.values()):
                travel.move_meds(scope)
                ledger.zone = zone

        self.patient.act(change)

    @rule(name=NAMES, amount=st.integers(0, 40))
    def count_stock(self, name, amount):
        def change(scope, ledger):
            stock.count(scope, scope.get(Med, self.patient.ids[name]), amount)
            vars(ledger.meds[name]).update(counted=amount, counted_at=scope.now, refills=())

        # A count gets an instant of its own, so that each dose is plainly before it or after it.
        self.world.now += timedelta.resolution
        self.patient.act(change)
        self.world.now += timedelta.resolution

    @rule(name=NAMES, amount=st.integers(1, 30))
    def refill(self, name, amount):
        def change(scope, ledger):
            stock.refill(scope, scope.get(Med, self.patient.ids[name]), amount)
            ledger.meds[name].refills += ((scope.now, amount),)

        self.world.now += timedelta.resolution
        self.patient.act(change)
        self.world.now += timedelta.resolution

    def edits(self, name, since):
        return [(at, ledger) for at, ledger in self.patient.edits[name] if at >= since]

    def check_each_dose_has_its_row(self, start):
        rows = self.live()
        for name, label, at in self.patient.ledger.owed(start, self.world.now):
            own = [dose for dose in rows if (dose.name, dose.label) == (name, label)]
            # After an edit, the day's dose may be one that was already sent or answered at its old time.
            zones = {old.zone for _, old in self.edits(name, at - 2 * SETTLING)}
            reach = SETTLING if zones - {self.patient.ledger.zone} else timedelta(hours=24) * len(zones)
            assert any(abs(dose.due_at - at) <= reach for dose in own), f"{name} at {at} was lost"
        self.came_due |= {dose.id: dose for dose in rows if dose.slot is not None and dose.due_at <= self.world.now}

    def check_what_was_told(self, told, start):
        ledger = self.patient.ledger
        for kind, at, dose in told:
            assert kind != "dose" or not ledger.holds(dose.name, dose.prompt_at, at), "sent in quiet"
            assert kind != "dose" or ledger.meds[dose.name].running, "prompted for a stopped med"
            assert kind != "dose" or timedelta(0) <= at - dose.prompt_at < LATE, "sent early or stale"
            assert kind != "dose" or at in (dose.prompt_at, start, ledger.quiet_until), "sent late for no reason"
            assert kind == "digest" or ledger.meds[dose.name].running, "chased for a stopped med"
            if dose.name == "Booster" and kind != "digest" and self.never_flew:
                cut_off = datetime.combine(date.fromordinal(dose.occurrence), time(15, 1))
                assert self.local(at).replace(tzinfo=None) < cut_off, "past its cut-off"
            assert dose.id not in ledger.taken, "asked about a dose already taken"
            if dose.label and not self.patient.snoozes[dose.id]:
                versions = [ledger, *(old for _, old in self.edits(dose.name, dose.due_at - 2 * SETTLING))]
                owed = set().union(*(one.owed(dose.due_at - LATE, dose.due_at) for one in versions))
                assert (dose.name, dose.label, dose.due_at) in owed, "nobody asked for this dose"

    def check_each_dose_is_sent_or_reported(self):
        now, patient = self.world.now, self.patient
        digests = "\n".join(message.text for message in self.world.rows(Message, Message.kind == "digest"))
        for dose in self.live():
            sent = patient.prompts[dose.id]
            if dose.status == "pending" and dose.prompt_at <= now and not patient.ledger.is_quiet(now):
                assert now - max([dose.prompt_at, *sent]) < LATE, "left hanging"
                assert sent or dose.phase == "queued", "never sent"
            assert dose.status != "missed" or sent, "missed, though never sent"
            assert dose.status != "not_reminded" or (dose.name in digests and not sent), "not reported"

    @invariant()
    def no_dose_is_prompted_as_new_twice(self):
        days = {}
        for dose in self.live():
            prompts = self.patient.prompts[dose.id]
            # A booster is prompted again when the dose that it follows turns out to have been later.
            assert len(prompts) <= 1 + self.patient.snoozes[dose.id] or dose.name == "Booster"
            zones = {self.patient.ledger.zone, *(old.zone for _, old in self.patient.edits[dose.name])}
            if prompts and dose.label and zones == {self.world.zone.key}:
                local = dose.due_at.astimezone(self.world.zone)
                day = dose.name, dose.label, (local - timedelta(hours=4)).date()
                # Moved from 04:15 to 03:15, the next dose is on the same side of 04:00 but is tomorrow's.
                assert day not in days or abs(dose.due_at - days[day]) >= timedelta(hours=19)
                days[day] = dose.due_at

    @invariant()
    def a_dose_that_came_due_stays_on_record(self):
        for dose in self.world.rows(Dose, Dose.status == "cancelled"):
            if was := self.came_due.pop(dose.id, None):
                in_time = self.world.now - max(was.prompt_at, dose.prompt_at) < LATE
                assert in_time and not self.patient.prompts[dose.id], "struck from the record"

    @invariant()
    def an_interval_always_has_a_next_dose(self):
        med, rows = self.patient.ledger.meds["Spaced"], [dose for dose in self.live() if dose.name == "Spaced"]
        if med.running:
            latest = max([self.world.now, *(dose.due_at for dose in rows if dose.status == "skipped")])
            assert any(dose.next_at and dose.due_at <= latest + timedelta(hours=med.every_hours) for dose in rows)

    def coming(self):
        """The doses still to come that nobody has touched."""
        untouched = (dose for dose in self.live() if dose.status == "pending" and not self.patient.snoozes[dose.id])
        return [dose for dose in untouched if dose.due_at > self.world.now and not dose.sent_at]

    @precondition(lambda self: self.never_flew)
    @invariant()
    def each_coming_dose_is_on_its_days_and_has_that_days_amount(self):
        for dose in self.coming():
            med, day = self.patient.ledger.meds[dose.name], self.local(dose.due_at).date()
            if med.times.get(dose.label) == self.local(dose.due_at).time() and dose.name != "Once":
                assert med.falls_on(day), "planned for a day off"
            if dose.name != "Booster" and med.falls_on(day):
                assert dose.amount == med.amount_on(day)

    @precondition(lambda self: self.never_flew)
    @invariant()
    def the_booster_follows_the_real_dose_unless_that_is_past_its_cut_off(self):
        rows, now, coming = self.live(), self.world.now, {dose.id for dose in self.coming()}
        leaders = [dose for dose in rows if dose.name == "Lead" and dose.slot]
        days = {self.local(dose.due_at).date(): (dose.taken_at or dose.due_at) + timedelta(hours=5) for dose in leaders}
        boosters = {date.fromordinal(d.occurrence): d for d in rows if d.name == "Booster" and d.slot}
        for day, at in days.items():
            dose = boosters.get(day)
            wanted = self.local(at).replace(tzinfo=None) < datetime.combine(day, time(15, 1))
            if dose and dose.id in coming:
                assert (dose.due_at, wanted) == (at, True)
            elif wanted and now < at < now + timedelta(days=1) and self.patient.ledger.meds["Booster"].running:
                assert dose, "the booster was lost"

    @invariant()
    def stock_adds_up(self):
        with self.world.reading() as scope:
            for name, med_id in self.patient.ids.items():
                assert stock.left(scope, scope.get(Med, med_id)) == self.patient.ledger.stock(name)


LONG_RUN = int(os.environ.get("DOSE_MACHINE_RUNS", 0))
TestEveryDoseIsSentOrReported = Doses.TestCase
TestEveryDoseIsSentOrReported.settings = settings(
    max_examples=LONG_RUN or 14,
    stateful_step_count=30,
    derandomize=not LONG_RUN,
    database=None,
    deadline=None,
    phases=[Phase.generate],  # Shrinking takes minutes, and 30 steps can be read as they are.
    suppress_health_check=list(HealthCheck),
)


def test_a_digest_is_not_the_prompt_of_the_doses_it_lists():
    patient = Patient("America/Chicago", "2027-01-12T07:00", time(9))
    patient.channel_up = False
    patient.run_until(patient.world.at("09:30"))
    patient.channel_up = True
    patient.run_until(patient.world.at("12:00"))
    unsent = patient.world.rows(Dose, Dose.status == "not_reminded")
    assert unsent and not any(dose.sent_at for dose in unsent)
