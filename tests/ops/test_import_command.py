from kade.models.meds import Med
from kade.models.todos import Todo
from tests.importing.test_formats import SAMPLES

FILES = SAMPLES / "todo.txt", SAMPLES / "medtimer.json"


def stored(runtime):
    with runtime.reading("me") as scope:
        return len(scope.all(scope.select(Todo))), [med.name for med in scope.all(scope.select(Med))]


def test_nothing_is_stored_by_a_dry_run_a_no_or_a_bad_file(kade, runtime, tmp_path):
    assert "Call the plumber (House, due" in kade("import", *FILES, "--dry-run").output
    assert "--yes" in kade("import", *FILES, input="", status=1).output
    assert "No such file" in kade("import", FILES[0], tmp_path / "gone.csv", "--yes", status=1).output
    assert stored(runtime) == (0, [])


def test_yes_skips_the_preview_but_never_answers_for_a_med(kade, runtime):
    assert "still to be confirmed" in kade("import", *FILES, "--yes").output
    todos, meds = stored(runtime)
    assert todos >= 4 and meds == []
    kade("import", *FILES, input="y\nn\ny\nn\n")
    assert stored(runtime) == (todos, ["Ritalin"])


def test_a_members_import_never_tells_the_owner_to_undo_their_own_last_change(kade):
    kade("user", "add", "sam")
    said = kade("import", FILES[0], "--yes", "--user", "sam").output
    assert "sam tells Kade “undo”" in said and "kade say" not in said
