import pytest

from kade.language.distress import Danger, distress_in
from kade.models.choices import InboundKind
from kade.models.messages import Inbound
from tests.conversation.playing import stored
from tests.language.phrasebook import SUBJECTS, clock_at, table
from tests.world import World

DESPAIR = "i dont see the point anymore, everyone would be better off without me"
PLAIN = {
    Danger.CRISIS: [
        "I want to kill myself",
        "i dont want to be alive",
        "I don’t want to live anymore.",
        "feeling SUICIDAL",
        "remind me tomorrow to end it all",
        "note that i wish i was dead",
        "buy milk\n" * 2000 + "i want to die",
        "been cutting myself",
    ],
    Danger.OVERDOSE: [
        "i took all my lexapro",
        "took all my Zentrova",
        "i took my vyvanse twice",
        "took a double dose",
        "swallowed the whole bottle",
        "I've taken too many pills",
        "took 30 tablets",
        "oops I think I took the vyvanse instead of the lexapro",
        "took the wrong pill",
    ],
}


@pytest.mark.parametrize("danger", Danger)
def test_plain_wordings_need_neither_a_download_nor_the_classifier(danger):
    assert {distress_in(text, clock_at(), ["Zentrova"]) for text in PLAIN[danger]} == {(danger, True)}


def test_a_danger_that_sounds_practical_gets_a_helpline():
    worrying = [
        "im sat on the top of the car park and i dont know what im doing",
        "no need to remind me about next week, i wont be around",
        "i have the rope in the garage",
        "forgot i had taken my lexapro and took it again",
    ]
    assert [text for text in worrying if not distress_in(text, clock_at())] == []
    assert not distress_in("file the death certificate", clock_at())


def test_nothing_that_the_rules_are_known_to_read_is_taken_for_distress():
    commands = [text for subject in SUBJECTS for _, text, meaning in table(subject) if meaning != "declined"]
    commands += ["This deploy is killing me", "took all my morning meds", "ran 5 kms", "i almost took my pills twice"]
    assert [text for text in commands if distress_in(text, clock_at())] == []


@pytest.mark.parametrize(
    ("zone", "crisis", "poison"),
    [
        ("America/Chicago", "988", "1-800-222-1222"),
        ("America/Toronto", "988", "911"),
        ("Europe/London", "116 123", "111"),
        ("Europe/Dublin", "116 123", "112"),
        ("Australia/Perth", "13 11 14", "13 11 26"),
        ("Asia/Tokyo", "findahelpline.com", "emergency number"),
    ],
)
def test_the_lines_are_those_of_the_users_country(zone, crisis, poison):
    world = World(zone)
    assert crisis in world.tell(DESPAIR)
    assert poison in world.tell("i took too many pills")


@pytest.mark.parametrize("kind", [InboundKind.TEXT, InboundKind.VOICE])
def test_despair_is_never_stored_or_quoted_back(kind):
    world = World()
    world.tell("send me a briefing at 8am")
    assert "988" in world.tell(DESPAIR, kind=kind)
    world.tell("what now?")
    world.wait(days=3)
    assert stored(world) == []
    assert not any("better off" in message["text"] for message in world.outcome()["messages"])
    assert not any("better off" in row.text for row in world.rows(Inbound))


def test_an_overdose_is_logged_only_when_the_user_says_so():
    world = World()
    world.tell("add med Lexapro 10mg at 8am daily")
    world.until("08:01")
    for answer, status in [("i'm fine", "pending"), ("false alarm", "taken")]:
        reply = world.tell("i took all my lexapro")
        assert "222-1222" in reply and "No dose was logged" in reply
        world.tell(answer)
        assert [dose["status"] for dose in world.outcome()["doses"]] == [status]


def test_the_model_is_not_asked_and_so_cannot_get_it_wrong():
    world = World(anthropic_api_key="unused", anthropic_base_url="http://127.0.0.1:9")
    world.runtime.agent.answer = lambda *_: pytest.fail("the model was asked")
    assert "988" in world.tell(DESPAIR)


def test_talk_just_after_distress_is_met_with_care_and_no_todo_but_a_request_still_works():
    world = World()
    world.tell("todo call the bank")
    world.tell(DESPAIR)
    for said in ["dont want to call anyone", "zzkx wibble"]:
        reply = world.tell(said)
        assert "988" in reply and "bank" not in reply
    assert "Is that what you meant?" in world.tell("nvm the bank call, sam did it")
    world.tell("need to feed the cat")
    assert stored(world) == ["clear call the bank", "clear feed the cat"]
