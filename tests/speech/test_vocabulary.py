"""The rules for putting a name into a transcript, with a Whisper whose opinions are given."""

from dataclasses import dataclass

import pytest

from kade.speech.soundalikes import names_in
from kade.speech.vocabulary import with_names


@dataclass
class Ear:
    """It wrote `text`, doubting every word, and finds only `said` a good fit for the audio."""

    text: str
    said: str

    def read(self, prompt):
        return self.said

    def weigh(self, words, prompt=""):
        return [-2.0 if not prompt else 0.0 if " ".join(words) == self.said else -9.0] * len(words)


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("I took my gone for scene.", "I took my guanfacine."),
        ("Gwanfacine, at nine.", "Guanfacine, at nine."),
        ("Where is my (Vivance's) label?", "Where is my (Vyvanse's) label?"),
        ("Did I take myvivance?", "Did I take my Vyvanse?"),
    ],
)
def test_a_name_takes_the_place_of_its_misspelling_and_nothing_else_changes(written, said):
    assert with_names(Ear(written, said), ["guanfacine", "Vyvanse"]) == said


def test_a_sound_alike_that_fits_the_audio_better_stays():
    assert with_names(Ear("Call Vivian.", "Call Vivian."), ["Vyvanse"]) == "Call Vivian."


def test_one_of_the_users_meds_never_becomes_another():
    ear = Ear("I took citalopram.", "I took escitalopram.")
    assert with_names(ear, ["citalopram", "escitalopram"]) == "I took citalopram."


@pytest.mark.parametrize(
    ("written", "said", "own"),
    [
        ("Enderal", "Inderal", "Adderall"),
        ("Seterazine", "cetirizine", "sertraline"),
        ("quinidine", "quinidine", "clonidine"),
    ],
)
def test_another_drug_that_fits_better_is_not_taken_for_the_users(written, said, own):
    class Close(Ear):
        def weigh(self, words, prompt=""):
            return [-0.1] * len(words) if prompt == f"{own}." else super().weigh(words, prompt)

    assert with_names(Close(f"I took my {written}.", f"I took my {said}."), [own]) == f"I took my {said}."


def test_priming_cannot_add_a_name_where_nothing_like_it_was_heard():
    assert with_names(Ear("I took my pills.", "I took my Vyvanse."), ["Vyvanse"]) == "I took my pills."


def test_names_are_listened_for_as_people_say_them():
    assert names_in(["Adderall XR 20 mg", "💊", "adderall " * 20]) == ["Adderall XR", "Adderall", "adderall"]
