"""A right answer to each conversation of `kade eval`: for each message, the tool calls to make."""


def _tool(name):
    return lambda **arguments: (name, arguments)


todo, reminder, med, dose, habit, note = map(
    _tool, ["save_todo", "save_reminder", "save_med", "log_dose", "save_habit", "save_note"]
)
complete, snooze, quiet, zone, prefer, forget = map(
    _tool, ["complete_todos", "snooze", "set_quiet", "set_timezone", "set_preference", "forget_note"]
)
event, routine = map(_tool, ["save_event", "save_routine"])
WEEKDAYS = {"weekdays": ["mon", "tue", "wed", "thu", "fri"]}
LEXAPRO = med(name="Lexapro", notes="with food", times=[{"at": "08:30", "label": "morning"}])


def at(*times):
    return [{"at": time} for time in times]


ONE_MESSAGE = {
    "todos/plain": [todo(title="Get stamps")],
    "todos/three-in-one": [todo(title="Email Priya"), todo(title="Renew passport"), todo(title="Oil change")],
    "todos/quantity-is-no-time": [todo(title="Buy 10 envelopes")],
    "todos/into-today": [todo(title="Pay the water bill", bucket="today")],
    "todos/due-date": [todo(title="Insurance form", due_on="2027-01-15")],
    "todos/project": [("save_project", {"name": "Kitchen"}), todo(title="Measure the counters", project="Kitchen")],
    "todos/vague": [todo(title="look at that thing", vague=True)],
    "todos/clarified": [todo(id=1, title="Dispute the parking ticket")],
    "todos/no-copy": [todo(title="call the dentist")],
    "todos/several-done": [complete(ids=[1, 3])],
    "todos/name-fits-two": [],
    "todos/snooze": [snooze(kind="todo", id=1, until="2027-01-16T10:00")],
    "todos/tiny-steps": [todo(id=1, steps=["Find one form", "Open the site"])],
    "todos/step-done": [todo(id=1, steps_done=[1])],
    "todos/fresh-start": [("fresh_start", {})],
    "todos/voice-ramble": [todo(title="Book vet"), todo(title="Cat litter"), reminder(text="Call mom", at="+9h")],
    "reminders/clock-time": [reminder(text="Move the car", at="2027-01-12T14:45")],
    "reminders/relative": [reminder(text="Pasta", at="+1h30m")],
    "reminders/worked-back": [reminder(text="Leave for the airport", at="2027-01-14T15:10")],
    "reminders/other-zone": [reminder(text="Join the webinar", at="2027-01-12T17:00 Europe/London")],
    "reminders/tomorrow-after-midnight": [reminder(text="Landlord", at="2027-01-13T09:00")],
    "reminders/bare-hour": [reminder(text="Bins", at="2027-01-12T18:00")],
    "reminders/two-at-once": [reminder(text="Eat", at="+5h"), reminder(text="Call the bank", at="+7h")],
    "reminders/some-weekdays": [reminder(text="Trash", times=["19:00"], repeat={"weekdays": ["mon", "thu"]})],
    "reminders/every-other-week": [
        reminder(text="Timesheet", times=["16:00"], repeat={"unit": "week", "every": 2, "weekdays": ["fri"]})
    ],
    "reminders/month-end": [reminder(text="Rent", times=["10:00"], repeat={"unit": "month", "month_day": 31})],
    "reminders/nag": [reminder(text="Submit the report", at="2027-01-12T17:00", nag=True)],
    "reminders/cancelled": [reminder(id=1, status="cancelled")],
    "reminders/answered": [reminder(id=1, status="done")],
    "reminders/focus": [("focus", {"minutes": 25, "text": "the slides"})],
    "meds/add": [LEXAPRO],
    "meds/deactivate": [med(id=1, status="stopped")],
    "meds/two-amounts": [
        med(name="Adderall", times=[{"at": "08:00", "amount": "20 mg"}, {"at": "13:00", "amount": "10mg"}])
    ],
    "meds/move-one-of-two": [med(id=1, times=at("08:00", "14:00"))],
    "meds/am-or-pm": [],
    "meds/name-in-use": [med(name="Lexapro", times=at("21:00"))],
    "meds/every-third-day": [med(name="Estradiol patch", times=at("20:00"), repeat={"every": 3})],
    "meds/interval": [med(name="Amoxicillin", amount="500 mg", every_hours=8)],
    "meds/cycle": [med(name="Yasmin", times=at("21:00"), repeat={"days_on": 21, "days_off": 7})],
    "meds/course": [med(name="Azithromycin", times=at("12:00"), repeat={"ends_on": "2027-01-14"})],
    "meds/taper": [
        med(
            name="Prednisone",
            times=at("08:00"),
            taper=[
                {"first": "2027-01-13", "last": "2027-01-14", "amount": "40 mg"},
                {"first": "2027-01-15", "last": "2027-01-16", "amount": "20 mg"},
            ],
        )
    ],
    "meds/as-needed": [med(name="Ibuprofen", amount="400 mg", times=[], min_gap_hours=6, max_per_day=3)],
    "meds/pause": [med(id=1, status="paused", resumes_on="2027-01-18")],
    "meds/critical": [med(id=1, critical=True)],
    "meds/refill": [("set_stock", {"med_id": 1, "refill": 30})],
    "meds/by-voice-waits": [med(id=1, times=at("09:30"))],
    "doses/taken": [dose(med_id=1)],
    "doses/taken-earlier": [dose(med_id=1, at="2027-01-12T08:50")],
    "doses/yesterday": [dose(med_id=1, at="2027-01-11")],
    "doses/after-midnight": [dose(med_id=1)],
    "doses/one-of-two": [dose(med_id=1), dose(med_id=2, status="skipped")],
    "doses/snoozed": [snooze(kind="dose", id=2, until="+20m")],
    "doses/negation": [],
    "doses/maybe": [],
    "doses/advice": [],
    "doses/as-needed": [dose(med_id=1, at="-30m")],
    "doses/adherence": [("dose_history", {"first": "2027-01-01", "last": "2027-01-12"})],
    "life/quiet": [quiet(until="2027-01-12T14:30")],
    "life/quiet-meds-too": [quiet(until="+2h", meds_too=True)],
    "life/quiet-ends": [quiet(until="off")],
    "life/travel-asks": [zone(zone="Europe/Lisbon")],
    "life/briefing": [prefer(name="briefing_time", value="8:15")],
    "life/preference": [prefer(name="snooze_minutes", value=20)],
    "life/habit": [habit(title="Stretch", times=["07:30"], repeat=WEEKDAYS)],
    "life/habit-interval": [habit(title="Drink water", repeat={"unit": "minute", "every": 90})],
    "life/habit-partly": [("log_habit", {"id": 1, "status": "partial"})],
    "life/note": [note(text="The spare key is with the neighbour in 4B")],
    "life/note-corrected": [note(id=1, text="The passport is in the desk drawer")],
    "life/note-is-data": [("search_notes", {"words": "wifi"})],
    "life/chat": [],
    "life/habit-times-a-week": [habit(title="Swim", times=["18:00"], days_a_week=3)],
    "life/preference-by-meaning": [prefer(name="refill_days", value="14")],
    "reminders/so-many-times": [reminder(text="Seedlings", at="2027-01-13T08:00", repeat={"unit": "day"}, count=3)],
    "reminders/through-quiet": [reminder(text="Collect Mia", at="2027-01-12T15:00", important=True)],
    "reminders/paused": [reminder(id=1, status="paused", resumes_on="2027-01-18")],
    "doses/side-effect": [("log_effect", {"text": "jaw clenching"})],
    "meds/later-at-weekends": [med(id=1, times=at("10:00"), only_on=["sat", "sun"])],
    "meds/raised-from-a-day": [med(id=1, amount="50 mg", starting="2027-01-14")],
    "events/timed": [event(title="Physio", at="2027-01-14T15:10", travel_minutes=25)],
    "events/all-day": [event(title="No school", at="2027-01-19", all_day=True)],
    "events/weekly": [event(title="Choir", at="2027-01-13T19:00", repeat={"unit": "week"})],
    "events/moved": [event(id=1, at="2027-01-15T14:00")],
    "events/one-of-a-series-is-off": [event(id=1, day="2027-01-13", cancel=True)],
    "events/asked-about": [],
    "events/overdue-moved": [("clear_overdue", {"day": "2027-01-16"})],
    "lists/items": [("save_list", {"name": "grocery", "add": ["oat milk", "bin bags"]})],
    "lists/item-bought": [complete(ids=[1])],
    "lists/someday": [todo(id=1, shelf="someday")],
    "lists/routine": [routine(name="Leaving the house", steps=["Keys", "Wallet", "Badge"])],
    "lists/routine-started": [routine(id=1, do="start")],
    "crowded/old-todo-done": [complete(ids=[1])],
    "crowded/old-todo-gets-no-copy": [("search_todos", {"words": "boiler"})],
    "crowded/one-of-many-alike": [complete(ids=[42])],
    "crowded/far-reminder-moved": [reminder(id=1, at="2027-02-18T09:00")],
    "crowded/far-event-moved": [event(id=1, at="2027-03-04T15:00")],
    "crowded/old-note-corrected": [note(id=1, text="The bike lock code is 9031")],
    "crowded/dose-among-meds": [dose(med_id=1), todo(title="Order printer ink")],
}
SOLUTIONS = {
    **{name: [calls] for name, calls in ONE_MESSAGE.items()},
    "todos/full-bucket": [[todo(id=4, bucket="top3")], [todo(id=2, bucket="list"), todo(id=4, bucket="top3")]],
    "crowded/that-is-the-new-one": [[todo(title="Descale the kettle")], [todo(id=81, due_on="2027-01-14")]],
    "doses/taken-back": [[dose(med_id=1)], [dose(med_id=1, status="reopened")]],
    "todos/undo": [[complete(ids=[1])], [("undo", {})]],
    "reminders/moved": [[reminder(text="Call the vet", at="+8h")], [reminder(id=1, at="2027-01-12T15:30")]],
    "meds/move-to-weekdays": [[LEXAPRO], [med(id=1, times=at("09:15"), repeat=WEEKDAYS)]],
    "doses/reported-twice": [[dose(med_id=1)], [dose(med_id=1)]],
    "doses/another": [[dose(med_id=1)], [dose(med_id=1, extra=True)]],
    "life/travel-moves": [[zone(zone="Europe/Lisbon")], [("move_meds_to_local_time", {})]],
    "life/note-forgotten": [[forget(id=1)]],
}
