"""A few weeks of made-up use, for the tests that visit every page."""

PAGES = ["/", "/chat", "/todos", "/meds", "/meds/new", "/meds/report", "/habits", "/habits/new", "/notes", "/status"]
PAGES += ["/todos/lists", "/todos/routines", "/todos/import"]
PAGES += ["/week", "/week?q=a", "/settings", "/reminders/new"]
ROW_PAGES = ["/week/events/1", "/todos/1", "/meds/1", "/habits/1"]


def live_a_while(kade, days=3):
    """It ends at 8:31am, with a dose waiting."""
    kade.post("/meds", name="Lexapro", amount="10 mg", notes="with food", times=["08:30"], stock=days + 24)
    kade.post("/meds", name="Magnesium", amount="2 tablets", times=[{"at": "21:00", "label": "bedtime"}])
    kade.post("/meds", name="Ibuprofen", amount="200 mg", min_gap_hours=6, max_per_day=3)
    kade.post("/actions", title="Stretch", details="One minute by the kettle", cadence="daily at 8am")
    kade.post("/actions", title="Walk round the block", cadence="weekdays at 5:30pm")
    for day in range(days):
        kade.until("08:40")
        kade.post("/doses", med="Lexapro")
        if day % 5 != 1:
            kade.post(
                "/actions/1/progress", status="partial" if day % 7 == 2 else "done", note="" if day % 3 else "Easy"
            )
        kade.until("21:05")
        if day % 6 != 1:
            kade.post("/doses", med="Magnesium")
            kade.post("/actions/2/progress")
    kade.until("07:50")
    steps = ["Find last year's return", "Download the bank statements", "Book an hour on Saturday"]
    kade.post("/tasks", title="Start the tax return", bucket="top3", project="Money", steps=steps)
    kade.post("/tasks", title="Email the landlord about the boiler", bucket="top3", project="Home")
    kade.post("/tasks", title="Book the dentist", bucket="top3")
    kade.post("/tasks", title="Return the library books", bucket="today", due="today")
    kade.post("/tasks", title="Water the plants", bucket="today", project="Home")
    kade.post("/tasks", title="Renew the passport", due="2027-01-10")
    kade.post("/tasks", title="Try the climbing gym")
    kade.post("/tasks", title="that thing about the car", clarity="vague")
    kade.post("/tasks", title="Sort the photos", snoozed_until="in 3 days")
    kade.post("/tasks", title="Pay the electricity bill", status="done")
    kade.post("/tasks", title="Hear back from the insurer", shelf="waiting")
    kade.post("/lists", name="grocery", text="milk, eggs and bread")
    kade.post("/routines", name="Leaving the house", steps=["Keys", "Wallet", "Lock the door"])
    kade.post("/notes", note="Gift idea: the green teapot from the market.\nThe stall is there on Saturdays.")
    kade.tell("note that the passport is in the blue folder")
    kade.tell("remind me at 3pm to call the pharmacy")
    kade.tell("remind me at 6:30pm to take the bins out")
    kade.post("/events", title="Choir", starts_at="daily 7-9pm", place="St Mary's", travel_minutes=20)
    kade.until("08:31")
