"""What holds for every page."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from kade.admin.importing import running
from tests.web.sample import PAGES, ROW_PAGES, live_a_while

MARKUP = """"'></textarea><img src=x class=hurt>{{7*7}}"""
SERIOUS = ("serious", "critical")


def faults_of(page, paths):
    found = []
    for path in paths:
        page.goto(path)
        page.evaluate("document.querySelectorAll('details:not(.menu)').forEach(fold => fold.open = true)")
        report = Axe().run(page, options={"resultTypes": ["violations"], "selectors": False}).response["violations"]
        found += [(path, rule["id"], rule["nodes"][0]["html"]) for rule in report if rule["impact"] in SERIOUS]
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            found.append((path, "scrolls sideways"))
    return found


def test_axe_finds_nothing_serious_in_light_on_a_desktop_or_in_dark_on_a_phone(kade, page):
    found = faults_of(page, ["/", "/chat", "/meds", "/nowhere"])
    page.goto("about:blank")
    live_a_while(kade)
    found += faults_of(page, PAGES)
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 360, "height": 740})
    found += faults_of(page, [path for path in PAGES if not path.endswith("/new")] + ROW_PAGES)
    page.context.clear_cookies()
    assert found + faults_of(page, ["/"]) == []


def test_markup_in_any_text_shows_as_text(kade, page):
    kade.post("/tasks", title=MARKUP, bucket="top3", project=MARKUP, steps=[MARKUP])
    kade.post("/tasks", title=f"vague {MARKUP}", clarity="vague")
    kade.post("/meds", name=MARKUP, amount=MARKUP, notes=MARKUP, times=[{"at": "7:30am", "label": MARKUP[:40]}])
    kade.post("/actions", title=MARKUP, details=MARKUP)
    kade.post("/actions/1/progress", note=MARKUP)
    kade.post("/notes", note=MARKUP)
    kade.post("/lists", name=f"shop {MARKUP}", items=[MARKUP])
    kade.post("/routines", name=MARKUP, steps=[MARKUP])
    running.import_now(kade.runtime, "me", f"{MARKUP}.txt", b"errand due:<img")
    kade.post("/events", title=MARKUP, place=MARKUP, starts_at="2pm")
    kade.post("/reminders", text=MARKUP, at="11am")
    kade.tell(f"note that {MARKUP}")
    kade.until("11:00")
    expect(page.locator("#toasts")).to_contain_text(MARKUP)
    assert page.locator(".hurt").count() == 0
    blank = ("/reminders/new", "/meds/new", "/habits/new", "/settings")
    for path in [
        *(path for path in PAGES if path not in blank),
        *ROW_PAGES,
        f"/notes?q={MARKUP}",
        f"/chat?say={MARKUP}",
    ]:
        page.goto(path)
        assert MARKUP in page.locator("main").text_content(), path
        assert page.locator(".hurt").count() == 0, path


def test_the_api_docs_load_from_kade_alone(kade, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto("/docs")
    page.get_by_text("Add Med").click()
    expect(page.get_by_text("409 if one of that name is active")).to_be_visible()
    assert [url for url in requests if not url.startswith(kade.url)] == []
