"""Kade as a new user first meets it, installed from a wheel. The tests share one `kade up`, which the last stops."""

import os
import re
import shutil
import socket
import sqlite3
import sys
from contextlib import closing, suppress
from datetime import datetime, timedelta

import pexpect
import psutil
import pytest
from typer.testing import CliRunner

from kade.cli import checks
from kade.cli.main import app
from tests.e2e import installing
from tests.e2e.harness import PATIENCE, Kade, alive, eventually


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("installed")


@pytest.fixture(scope="module")
def kade(folder):
    wheel = installing.wheel(installing.repository(folder / "source"), folder)
    command = installing.install(wheel, folder / "wheel")
    with Kade(folder / "home", {"KADE_WHISPER_MODEL": "no-such-size"}, command) as kade:
        yield kade


@pytest.fixture
def command(kade, monkeypatch):
    """Runs one of Kade's commands on the same folder, in this process, which has it loaded already."""
    monkeypatch.setenv("KADE_HOME", str(kade.home))
    monkeypatch.setattr(checks, "load_problem", lambda _: None)  # Loading the speech engine takes seconds.

    def run(*arguments, status=0):
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stdout.strip()

    return run


def reminder_time(kade, text):
    (row,) = [row for row in kade.api("GET", "/users/me/reminders") if row["text"] == text]
    return datetime.fromisoformat(row["due_at"])


def test_kade_answers_before_prefect_is_up_and_says_where_things_are(kade):
    assert "buy stamps" in kade.say("remind me to buy stamps")
    assert kade.health()["prefect"] == "starting"
    assert all(part in kade.log for part in (f":{kade.prefect_port}", str(kade.home), "kade say", "kade token"))
    assert "key=" not in kade.log


def test_a_git_url_installs_the_same_kade_as_a_wheel(kade, folder):
    command = installing.install(f"git+{(folder / 'source').as_uri()}", folder / "git")
    assert "say" in installing.run(*command, "--help")
    assert installing.files(folder / "git") == installing.files(folder / "wheel")


def test_terminal_gets_a_sign_in_link_and_ctrl_c_there_leaves_no_process(tmp_path):
    own = Kade(tmp_path)
    arguments = [*own.command[1:], "up", "--port", "0", "--prefect-port", "0"]
    with pexpect.spawn(own.command[0], arguments, env=own.env, timeout=PATIENCE, encoding="utf-8") as terminal:
        terminal.expect(r"(http\S+/signin\?key=\S+)\s")
        assert "set-cookie" in own.http.get(terminal.match[1]).headers
        server = eventually(psutil.Process(terminal.pid).children, "the Prefect server")
        terminal.sendintr()
        terminal.expect(pexpect.EOF)
    assert terminal.exitstatus == 0 and "Traceback" not in terminal.before
    assert not any(map(alive, server))


def test_say_prints_the_reply_and_imports_no_prefect(kade):
    command = [sys.executable, "-X", "importtime", "-m", "kade"]
    done = Kade(kade.home, command=command).cli("say", "remind", "me", "to", "water the ferns")
    assert done.returncode == 0 and "water the ferns" in done.stdout
    assert "typer" in done.stderr and "prefect" not in done.stderr and "sqlalchemy" not in done.stderr


def test_second_kade_on_the_same_folder_is_told_about_the_first(kade):
    done = kade.cli("up", "--port", 0, "--prefect-port", 0)
    assert done.returncode == 1 and f"already running on {kade.home} at http://127.0.0.1:{kade.port}" in done.stderr


@pytest.mark.parametrize(("option", "other"), [("--port", "--prefect-port"), ("--prefect-port", "--port")])
def test_busy_port_is_named_with_the_option_that_changes_it(tmp_path, option, other):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = Kade(tmp_path).cli("up", option, port, other, 0)
    assert done.returncode == 1 and f"Port {port} is in use" in done.stderr and f"kade up {option} " in done.stderr


def test_say_without_a_running_kade_says_how_to_start_it(tmp_path):
    done = Kade(tmp_path).cli("say", "hello")
    assert done.returncode == 1 and "kade up" in done.stderr


def test_chat_shows_a_reminder_as_it_arrives(kade):
    with pexpect.spawn(kade.command[0], [*kade.command[1:], "chat"], env=kade.env, timeout=PATIENCE) as chat:
        chat.expect("you>")
        chat.sendline("remind me in 2 seconds to blink")
        chat.expect(r"\d:\d\d\] [^\n]*blink")

        def leaves():
            """The terminal swallows a Ctrl-D that comes while a reply or a reminder is being printed."""
            chat.sendeof()
            return chat.expect([pexpect.EOF, pexpect.TIMEOUT], timeout=3) == 0

        eventually(leaves, "the chat to end")
    assert chat.exitstatus == 0


def test_reminder_is_delivered_by_its_own_prefect_run(kade):
    kade.wait_for_prefect()
    kade.wait_for_run("build-med-schedule", "Planned")
    assert kade.cli("say", "remind me in 8 seconds to stretch").returncode == 0
    due_at = reminder_time(kade, "stretch")
    message = kade.wait_for_message("reminder", "stretch")
    assert timedelta(0) <= datetime.fromisoformat(message["at"]) - due_at <= timedelta(seconds=2)
    assert kade.run_of(message, "Delivered")
    assert kade.wait_for_run("inbound-dm", "AnsweredByRules")
    assert len(list((kade.home / "backups").glob("*daily.db"))) == 1


def test_doctor_finds_all_well_until_a_schedule_is_paused(kade, command):
    def parts(state, text):
        return set(re.findall(rf"^{state} +(Due work|\w+)", text, re.MULTILINE))

    kade.wait_for_prefect()
    eventually(lambda: list(kade.home.glob("backups/*-daily.db")), "the daily backup")
    well = {"Settings", "Database", "Backups", "Due work", "Kade", "Prefect", "Schedules"}
    assert parts("ok", command("doctor")) >= well

    review = kade.prefect("GET", "/deployments/name/hourly-review/kade")["id"]
    kade.prefect("POST", f"/deployments/{review}/pause_deployment")
    said = command("doctor", status=1)
    kade.prefect("POST", f"/deployments/{review}/resume_deployment")
    assert (parts("FAIL", said), "hourly-review is paused" in said) == ({"Schedules"}, True)
    assert not [secret for secret in (kade.prefect_login[1], command("token")) if secret in said]


def test_running_kade_takes_a_restore_and_goes_on(kade, command):
    kade.say("remind me to buy string")
    before, backup = kade.api("GET", "/users/me/tasks"), command("backup")
    assert "sell the car" in kade.say("remind me to sell the car")
    command("restore", backup)
    kade.say("remind me in 2 seconds to yawn")
    kade.wait_for_message("reminder", "yawn")
    assert kade.api("GET", "/users/me/tasks") == before != []
    assert kade.http.get(command("token", "--link")).cookies


def test_memo_that_keeps_failing_ends_in_a_reply_that_names_the_cause(kade, tmp_path):
    kade.wait_for_prefect()
    (memo := tmp_path / "memo.wav").write_bytes(b"RIFF")
    assert "KADE_WHISPER_MODEL" in kade.cli("say", "--audio", memo).stdout
    kade.wait_for_run("voice-memo", "GaveUp")


def test_edit_moves_the_scheduled_run_with_no_restart(kade):
    kade.wait_for_prefect()
    kade.say("remind me in 3 days at 3pm to call the bank")
    before = reminder_time(kade, "call the bank")
    eventually(lambda: before in kade.scheduled("deliver-due"), "the run")
    kade.say("move call the bank to tomorrow at 5pm")
    after = reminder_time(kade, "call the bank")
    eventually(lambda: {before, after} & set(kade.scheduled("deliver-due")) == {after} != {before}, "the run to move")


def test_prefect_needs_its_password_and_answers_no_other_site(kade):
    kade.wait_for_prefect()
    url = f"http://127.0.0.1:{kade.prefect_port}/api/flow_runs/filter"
    assert kade.http.post(url).status_code == 401
    asked = {"Origin": "https://other.example", "Access-Control-Request-Method": "POST"}
    assert "access-control-allow-origin" not in kade.http.options(url, headers=asked).headers
    assert {link.laddr.ip for link in kade.prefect_server().net_connections()} == {"127.0.0.1"}
    assert kade.prefect_login[1] not in kade.log


def test_chat_and_reminders_go_on_while_prefect_hangs(kade):
    kade.wait_for_prefect()
    kade.say("remind me in 9 seconds to look up")
    eventually(lambda: reminder_time(kade, "look up") in kade.scheduled("deliver-due"), "the run")
    kade.prefect_server().suspend()
    try:
        assert "post the letter" in kade.say("remind me to post the letter")
        assert kade.health()["prefect"] == "down"
        kade.wait_for_message("reminder", "look up")
    finally:
        kade.prefect_server().resume()
    kade.wait_for_prefect()
    assert kade.run_of(kade.messages("reply", "post the letter")[0], "AnsweredByRules")


def test_reminders_go_on_while_prefect_is_killed_and_its_database_deleted(kade):
    kade.wait_for_prefect()
    kade.say("remind me in 9 days at 3pm to renew the lease")
    kade.say("remind me in 3 seconds to drink water")
    kade.prefect_server().kill()
    for file in kade.home.glob("prefect/prefect.db*"):
        file.unlink()
    assert "feed the cat" in kade.say("remind me to feed the cat")
    kade.wait_for_prefect("down")
    kade.wait_for_message("reminder", "drink water")
    kade.wait_for_prefect("up")
    assert reminder_time(kade, "renew the lease") in kade.scheduled("deliver-due")
    assert len(kade.messages("reminder", "drink water")) == 1


def test_killed_host_leaves_no_server_picks_up_where_it_was_and_prunes_old_runs(kade):
    kade.wait_for_prefect()
    old, recent = (kade.run_by_hand("deliver-due")["id"] for _ in range(2))
    eventually(lambda: {old, recent} <= {run["id"] for run in kade.runs("deliver-due", "NothingDue")}, "the runs")
    kade.say("remind me in 8 seconds to stand up")
    run = kade.wait_for_run("deliver-due", "Running")
    server = kade.prefect_server()
    kade.kill()
    eventually(lambda: not alive(server), "the server to follow its host")
    with closing(sqlite3.connect(kade.home / "prefect" / "prefect.db")) as database, database:
        for finished, age in ((old, "-15 days"), (recent, "-13 days")):
            database.execute("UPDATE flow_run SET end_time = datetime('now', ?) WHERE id = ?", (age, finished))
    # As if the server had been copying its pages, and another process now had its id.
    shutil.rmtree(pages := kade.home / "prefect" / "ui" / "v2")
    pages.with_name(".v2_ui_static.lock").write_text(str(os.getpid()))
    kade.start().wait_for_prefect()
    assert (pages / "index.html").exists()
    assert len(kade.messages("reminder", "stand up")) == 1
    assert kade.prefect("GET", f"/flow_runs/{run['id']}")["state_name"] == "Crashed"
    eventually(lambda: old not in {one["id"] for one in kade.runs("deliver-due")}, "the old run to go")
    assert kade.prefect("GET", f"/flow_runs/{recent}")["state_name"] == "NothingDue"


def test_prefect_and_the_logs_hold_none_of_the_users_words(kade):
    kade.wait_for_prefect()
    eventually(lambda: kade.say("remind me to ask about zanzibar") and kade.runs("inbound-dm", "AnsweredByRules"))
    with closing(sqlite3.connect(kade.home / "prefect" / "prefect.db")) as database:
        seen = "\n".join([*database.iterdump(), kade.log, (kade.home / "prefect" / "server.log").read_text()])
    assert "AnsweredByRules" in seen and "zanzibar" not in seen and "stand up" not in seen


def test_server_that_was_frozen_when_its_host_was_killed_is_ended_at_the_next_start(kade):
    server = eventually(kade.prefect_server, "the server")
    server.suspend()
    try:
        kade.kill()
        kade.start()
        assert not alive(server)
    finally:
        with suppress(psutil.NoSuchProcess):
            server.kill()


def test_stopping_it_leaves_no_process(kade):
    eventually(kade.prefect_server, "the server")
    family = kade.processes()
    assert kade.stop() == 0 and not any(process.is_running() for process in family)
