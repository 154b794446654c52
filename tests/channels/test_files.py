from kade.admin.importing import running
from kade.models.todos import Todo


def drop(rig, slack, name, content, caption=""):
    heard = len(rig.heard())
    slack.say_audio(content, caption, name=name, subtype=None, mimetype="text/plain", filetype="text")
    rig.hear(heard + 1 + bool(caption))
    work(rig)


def work(rig):
    for job in running.waiting(rig.runtime):
        running.run(rig.runtime, job.id)
    rig.send()


def test_a_file_dropped_in_slack_is_previewed_and_a_yes_imports_it(kade, slack):
    rig = kade(slack)
    rig.channels.start()
    slack.wait_connected()
    drop(rig, slack, "notes.csv", b"a,b\n1,2\n")
    assert slack.wait_for_post("no column is headed")
    drop(rig, slack, "todo.txt", b"Call the plumber +House\n", caption="here's my old list")
    assert slack.wait_for_post("Import it?") and rig.rows(Todo) == []
    slack.say("yes")
    rig.hear(4)
    work(rig)
    assert slack.wait_for_post("Imported from todo.txt")
    assert [todo.title for todo in rig.rows(Todo)] == ["Call the plumber"]


def test_a_file_dropped_in_discord_is_previewed(kade, discord):
    rig = kade(discord)
    rig.channels.start()
    discord.wait_connected()
    discord.files["list"] = content = b"- [ ] Call the plumber\n"
    url = f"{discord.url}/attachments/list?ex=signed"
    discord.say("", attachments=[{"id": "1", "filename": "a.md", "size": len(content), "url": url, "proxy_url": url}])
    rig.hear(1)
    work(rig)
    assert "Call the plumber" in rig.last().text and rig.rows(Todo) == []
