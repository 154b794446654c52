from importlib.metadata import version


def test_the_version_is_printed(kade):
    assert kade("--version").output == f"kade {version('kade')}\n"


def test_every_command_takes_the_short_help_option(kade):
    assert "Usage" in kade("-h").output
    assert "--timezone" in kade("user", "add", "-h").output


def test_a_file_given_as_the_data_folder_is_named(kade, tmp_path):
    (file := tmp_path / "kade.db").touch()
    assert f"{file} is a file" in kade("--home", file, "token", status=1).output
