import re
from datetime import timedelta

import pytest

from kade.channels import links
from kade.domain.people import users
from kade.web import sessions
from kade.web.app import API
from kade.web.console.routes import PAGES
from kade.web.guard import MAX_BODY
from tests.web.sample import live_a_while

ROUTERS = [module.router for module in (*API, *PAGES)]
ROUTES = [(method, route.path) for router in ROUTERS for route in router.routes for method in route.methods]
BODIES = {
    "refill-step": {"step": "pick_up"},
    "/answer": {"accept": True},
    "refills": {"count": 1},
    "notes/{note_id}": {"note": "x"},
    "projects/{project_id}": {"name": "x"},
    "lists/{list_id}": {"name": "x"},
}


def call(client, method, path, user):
    body = next((body for ending, body in BODIES.items() if path.endswith(ending)), {})
    url = re.sub(r"{\w+}", "1", path.replace("{user_id}", user))
    return client.request(method, url, json=None if method == "GET" else body)


def test_every_route_but_health_refuses_a_call_with_no_token_or_a_wrong_one(kade):
    documented = {(method.upper(), path) for path, item in kade.app.openapi()["paths"].items() for method in item}
    assert documented - {*ROUTES} == {("GET", "/health")}
    with kade.client("wrong") as wrong:
        for client in (kade.stranger, wrong):
            statuses = {route: call(client, *route, "me").status_code for route in ROUTES}
            assert {route: code for route, code in statuses.items() if code != 401} == {("POST", "/b/{token}"): 404}
    assert kade.stranger.get("/health").json() == {"ok": True, "delivery": "ok", "prefect": "up"}


def test_another_users_token_reaches_nothing_of_the_owners_by_any_route(kade):
    live_a_while(kade, days=1)
    before = kade.get("/changes")
    with kade.client(kade.add_user("sam")) as sam:
        for method, path in ROUTES:
            if "{user_id}" in path:
                assert call(sam, method, path, "me").status_code == 403, path
            if path != "/news":
                response = call(sam, method, path, "sam")
                assert not re.search("Lexapro|landlord|teapot|kettle|call the pharmacy", response.text), path
                assert response.status_code == 404 or not re.search(r"{(?!user_id)", path), (path, response.text)
        assert sam.post("/run", json={"context": "undo", "userId": "me"}).status_code == 403
        assert sam.post("/users/sam/doses", json={"med_id": 1, "extra": True}).status_code == 404
        assert sam.post("/users/sam/tasks", json={"title": "x", "project_id": 1}).status_code == 404
        assert "no longer leads" in sam.post("/users/sam/buttons", json={"action": "done:1"}).json()["reply"]
        assert sam.get("/news?seen=0-0-0").json()["messages"] == []
    assert kade.get("/changes") == before


def test_the_cookie_is_http_only_and_changes_nothing_without_the_csrf_token(kade):
    cookie = kade.stranger.get(sessions.sign_in_link(kade.runtime, kade.url)).headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and kade.token not in cookie
    home = kade.stranger.get("/")
    assert "default-src 'none'" in home.headers["content-security-policy"]
    for method, path in ROUTES:
        if method != "GET" and path != "/b/{token}":
            assert call(kade.stranger, method, path, "me").status_code == 403, path
    proof = {"X-CSRF-Token": re.search(r'data-csrf="(\w+)"', home.text)[1]}
    assert kade.stranger.post("/users/me/tasks", json={"title": "x"}, headers=proof).status_code == 201


def test_a_link_lasts_a_day_and_a_rotated_token_ends_the_cookie(kade):
    link = sessions.sign_in_link(kade.runtime, kade.url)
    assert kade.stranger.get(link.replace("key=me.1", "key=me.2")).status_code == 401
    unused = sessions.sign_in_link(kade.runtime, kade.url)
    kade.stranger.get(link)
    kade.now += timedelta(days=1)
    assert "expired" in kade.root.get(unused).text
    assert kade.stranger.get("/").status_code == 200
    with kade.writing() as scope:
        scope.user.token = users.new_token()
    assert kade.stranger.get("/").status_code == 401


def test_each_sign_in_link_works_once(kade):
    first, second = (sessions.sign_in_link(kade.runtime, kade.url) for _ in range(2))
    for link, status in [(first, 303), (first, 401), (second, 303), (first, 401), (second, 401)]:
        with kade.client(None) as browser:
            assert browser.get(link).status_code == status


def test_an_unknown_host_name_is_refused(kade):
    names = ("kade.example", "localhost:8000", "[::1]:8000")
    assert [kade.root.get("/health", headers={"Host": name}).status_code for name in names] == [400, 200, 200]


@pytest.mark.parametrize(
    ("content", "status"),
    [(b" " * (MAX_BODY + 1), 413), ([b" " * MAX_BODY, b" "], 413), (b"[" * 100_000, 400), (b'{"title": "\xff"}', 400)],
    ids=["declared", "chunked", "nested", "not-utf-8"],
)
def test_a_body_past_a_limit_is_refused_in_the_usual_shape(kade, content, status):
    response = kade.api.post("/tasks", content=content, headers={"Content-Type": "application/json"})
    assert (response.status_code, response.json()["ok"]) == (status, False)


def test_only_an_upload_may_be_larger(kade):
    assert kade.api.post("/tools/imports", content=b" " * (MAX_BODY + 1)).status_code == 413
    assert kade.api.post("/imports", files={"file": b" " * (MAX_BODY + 1)}).status_code == 202


def test_a_signed_button_logs_its_dose_once_with_no_token(kade):
    kade.post("/meds", name="Lexapro", times=["08:30"])
    (prompt,) = kade.until("08:30")
    with kade.reading() as scope:
        token = links.sign(scope.user, [kade.card(prompt).items[0].buttons[0].action], scope.now)
    assert [kade.stranger.post(f"/b/{one}").status_code for one in (f"x{token}", token, token)] == [404, 200, 200]
    kade.host.settle()
    assert [row["kind"] for row in kade.get("/messages")] == ["dose", "reply"]
    assert kade.get("/doses")[0]["status"] == "taken"
