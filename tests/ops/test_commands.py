from importlib.metadata import version

import pytest

from kade.cli.remote import Remote


def test_the_version_is_printed(kade):
    assert kade("--version").output == f"kade {version('kade')}\n"


def test_every_command_takes_the_short_help_option(kade):
    assert "Usage" in kade("-h").output
    assert "--timezone" in kade("user", "add", "-h").output


def test_a_file_given_as_the_data_folder_is_named(kade, tmp_path):
    (file := tmp_path / "kade.db").touch()
    assert f"{file} is a file" in kade("--home", file, "token", status=1).output


@pytest.mark.parametrize(
    ("arguments", "piped", "said"),
    [
        (["- milk\n- the bread"], None, "- milk\n- the bread"),
        (["it's", "-5", "tomorrow"], None, "it's -5 tomorrow"),
        ([], "call Jo\nbuy stamps\n", "call Jo\nbuy stamps"),
    ],
)
def test_say_takes_a_list_a_minus_sign_and_piped_words(kade, monkeypatch, arguments, piped, said):
    monkeypatch.setattr(Remote, "say", lambda _, text: f"heard {text}")
    assert kade("say", *arguments, input=piped).stdout == f"heard {said}\n"
