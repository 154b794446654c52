"""A user acting on Kade and on the ledger alike, with a channel that can fail. The checks are in the machine."""

from collections import Counter, defaultdict
from copy import deepcopy
from datetime import time

from kade.domain.changes import undo
from kade.domain.core import journal
from kade.domain.core.errors import Refusal
from kade.domain.due import agenda
from kade.domain.meds import meds, stock
from kade.domain.outbox import buttons, outbox
from kade.models.choices import ChannelName, Kind
from kade.models.meds import Dose
from kade.models.messages import Message
from kade.models.recurrence import Recurrence
from kade.models.schedule import DoseTime, MedSpec, Schedule, TaperStep
from kade.models.users import Address
from kade.steps import due_work
from tests.doses.owed import Ledger, Prescription
from tests.world import World


def spec_of(name, med, ids):
    first, on, off = med.cycle or (None, None, 0)
    mask = sum(1 << (day + 1) % 7 for day in med.weekdays)
    repeat = Recurrence(weekdays_mask=mask, starts_on=first, days_on=on, days_off=off)
    times = [DoseTime(at=at, label=label, slot=slot) for slot, (label, at) in enumerate(med.times.items(), 1)]
    if med.follows:
        leader, hours, cut_off = med.follows
        times = [DoseTime(at=time(12), follows={"med_id": ids[leader], "hours": hours}, not_after=cut_off)]
    taper = [TaperStep(first=first, last=last, amount=amount) for first, last, amount in med.taper]
    return MedSpec(
        name=name,
        amount=med.amount,
        schedule=Schedule(times=times, repeat=repeat, every_hours=med.every_hours, taper=taper),
        upcoming=[{"first": med.change[0], "amount": med.change[1]}] if med.change else [],
        **{flag: getattr(med, flag) for flag in ("active", "paused", "critical")},
    )


class Patient:
    def __init__(self, zone, start, first_time):
        self.world, self.ledger = World(zone, start), Ledger(zone)
        self.earlier, self.ids = [], {}
        self.edits = defaultdict(list)
        """By med: when its schedule changed, and the ledger until then."""
        self.snoozes, self.prompts = Counter(), defaultdict(list)
        self.channel_up, self._read = True, 0
        self.ledger.meds = {
            "Once": Prescription({"only": first_time}),
            "Twice": Prescription({"early": time(8), "late": time(23, 30)}, amount="2 tablets"),
            "Spaced": Prescription(every_hours=16),
            "Lead": Prescription({"first": time(7, 30)}),
            "Booster": Prescription(follows=("Lead", 5, time(15))),
        }
        with self.world.writing() as scope:
            scope.add(
                Address(user_id="me", channel=ChannelName.SLACK, address="U1", added_at=scope.now, read_until=scope.now)
            )
            for name, med in self.ledger.meds.items():
                row = meds.add(scope, spec_of(name, med, self.ids))
                stock.count(scope, row, med.counted)
                self.ids[name], med.counted_at = row.id, scope.now

    def act(self, change):
        """`change(scope, ledger)` does one thing to both. A refusal leaves both as they were."""
        after = deepcopy(self.ledger)
        try:
            with self.world.writing() as scope:
                change(scope, after)
                recorded = journal.of_turn(scope)
        except Refusal:
            return False
        self.earlier += [self.ledger] if recorded else []
        self._become(after)
        return True

    def edit(self, name, **changes):
        def change(scope, ledger):
            vars(ledger.meds[name]).update(changes)
            row, spec = meds.every(scope)[[*self.ids].index(name)], spec_of(name, ledger.meds[name], self.ids)
            slots = {one.label: one.slot for one in row.schedule.times}
            times = [one.but(slot=slots.get(one.label, 0)) for one in spec.schedule.times]
            meds.edit(scope, row, **dict(spec.but(schedule=spec.schedule.but(times=times))))

        self.act(change)

    def undo(self):
        if not self.earlier:
            return
        try:
            with self.world.writing() as scope:
                undo.last_turn(scope)
        except Refusal:
            self.earlier = []  # The next undo would pass over this turn, which a copy of the ledger cannot do.
            return
        self._become(self.earlier.pop())

    def _become(self, ledger):
        for name, med in ledger.meds.items():
            specs = [spec_of(name, one, self.ids) for one in (med, self.ledger.meds[name])]
            if specs[0] != specs[1] or ledger.zone != self.ledger.zone:
                self.edits[name].append((self.world.now, self.ledger))
        self.ledger = ledger

    def run_until(self, end):
        """Returns (kind, when, dose) for each dose that a message was about."""
        world, told = self.world, []
        while True:
            with world.runtime.database.read() as session:
                wake = agenda.first_wake(session)
            if wake > end:
                world.now = end
                return told
            assert wake > world.now or not told or told[-1][1] < world.now, "woken twice for one instant"
            world.now = max(world.now, wake)
            assert due_work.queue_due(world.runtime)
            told += self._send()

    def _send(self):
        told = []
        with self.world.writing() as scope:
            for message in scope.all(scope.select(Message, Message.id > self._read)):
                self._read = max(self._read, message.id)
                about = [one.row_id for one in buttons.of_message(scope, message.id) if one.kind is Kind.DOSE]
                told += [(message.kind, message.at, scope.get(Dose, dose)) for dose in about]
                if self.channel_up:
                    outbox.accepted(scope, message)
        for kind, at, dose in told:
            self.prompts[dose.id] += [at] if kind == "dose" and self.channel_up else []
        return told
