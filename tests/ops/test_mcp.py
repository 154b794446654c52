"""The official SDK's client drives `kade mcp`, which talks to the real web app."""

import asyncio
import sys
from contextlib import ExitStack
from datetime import timedelta

from kade.agent import tools
from kade.host import instance
from kade.models.meds import Med
from kade.models.notes import Note
from kade.models.reminders import Reminder
from tests.web.serving import serving


def test_a_client_keeps_the_day_with_receipts_questions_and_undo(home, tmp_path):
    from mcp import Client, StdioServerParameters  # Here, so that only the process that runs this test loads it.

    home.mkdir()
    command = StdioServerParameters(command=sys.executable, args=["-m", "kade", "--home", str(home), "mcp"])

    async def session(kade, running):
        async with Client(command) as client:

            async def call(tool, /, **arguments):
                kade.now += timedelta(seconds=1)
                result = await client.call_tool(tool, arguments)
                assert result.is_error == (not result.structured_content["ok"])
                return result.structured_content

            hints = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
            assert hints.keys() == {*tools.every(), "today", "answer_question"}
            assert all(hints[name].read_only_hint for name in ("today", "search_notes"))
            assert all(hints[name].destructive_hint for name in ("forget_note", "save_med", "undo", "answer_question"))
            assert not any(hint.read_only_hint and hint.destructive_hint for hint in hints.values())
            assert not (hints["log_habit"].read_only_hint or hints["log_habit"].destructive_hint)
            assert "kade up" in (await call("today"))["message"]

            with kade.reading() as scope:
                running.enter_context(instance.claim(home))
                instance.publish(home, instance.Presence(kade.url, scope.user.token, 0, ""))
            saved = await call("save_reminder", text="call mom", at="2027-01-12T15:00")
            assert "Tue Jan 12, 3:00pm" in saved["changed"][0]
            assert any(f"#{saved['id']}" in line and "call mom" in line for line in (await call("today"))["data"])
            assert "Undone" in (await call("undo"))["changed"][0]
            assert kade.rows(Reminder) == []

            assert (await call("save_reminder", text="x", at="soonish"))["field"] == "at"
            assert not (await call("../token"))["ok"]
            assert not (await call("save_med", name="Iron", agreed=["preview"]))["ok"]
            assert kade.rows(Med) == []

            first, second = [(await call("save_note", text=text))["id"] for text in ("PIN 4471#", "gate code")]
            overtaken, asked = await call("forget_note", id=second), await call("forget_note", id=first)
            assert asked["error"] == "needs_answer" and "?" in asked["question"]
            assert not (await call("answer_question", question_id=overtaken["question_id"], answer="yes"))["ok"]
            assert len(kade.rows(Note)) == 2
            assert (await call("answer_question", question_id=asked["question_id"], answer="yes"))["ok"]
            assert [note.text for note in kade.rows(Note)] == ["gate code"]

    with serving(f"sqlite:///{tmp_path / 'kade.db'}") as kade, ExitStack() as running:
        asyncio.run(session(kade, running))
