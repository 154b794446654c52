import os

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from kade.calendars import fetching
from tests.servers.calendar import ics
from tests.web.sample import live_a_while

EXAMPLES = int(os.environ.get("KADE_FUZZ_EXAMPLES", "6"))


def test_schemathesis_finds_no_server_error(kade, monkeypatch):
    """Ids are mostly those of real rows, or nearly every call would stop at 403 or 404."""
    import schemathesis  # Here, so that only the process that runs this test loads it.

    # A generated calendar address must never be fetched.
    monkeypatch.setattr(fetching, "fetch", lambda *_, **__: fetching.Download(ics(), fetching.Version()))
    live_a_while(kade, days=1)
    kade.host.answering = False
    failures = {}
    for result in schemathesis.openapi.from_dict(kade.app.openapi()).get_all_operations():
        operation = result.ok()
        modes = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

        @seed(1)
        @settings(
            max_examples=EXAMPLES,
            phases=[Phase.generate],
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(st.one_of(modes), st.sampled_from([1, 2, 3, None]))
        def attempt(case, row):
            names = case.path_parameters or {}
            case.path_parameters = {name: "me" if name == "user_id" else row or names[name] for name in names}
            case.query = {name: value for name, value in (case.query or {}).items() if name != "wait"}
            response = case.call(base_url=kade.url, headers={"Authorization": f"Bearer {kade.token}"})
            if response.status_code >= 500:
                failures[case.operation.label] = (case.path_parameters, case.query, case.body)

        attempt()
    assert failures == {}
