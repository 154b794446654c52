"""Doctor loads the speech engine, since a library or a file can be there and still be broken."""

import sys

from kade.cli import checks
from kade.settings import load_settings
from kade.speech.weights import FILES


def test_sound_libraries_pass_and_nothing_is_downloaded(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    assert checks._whisper(load_settings()).state is not checks.State.FAILED
    assert not list(tmp_path.glob("cache/kade/whisper/*"))


def test_a_library_that_does_not_load_is_named(tmp_path, monkeypatch):
    (tmp_path / "av.py").write_text("raise ImportError('DLL load failed')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    result = checks._whisper(load_settings())
    assert result.state is checks.State.FAILED and "DLL load failed" in result.text


def test_damaged_weights_are_a_failure(tmp_path, monkeypatch):
    for name in FILES:
        (tmp_path / name).write_text("cut short")
    monkeypatch.setenv("KADE_WHISPER_MODEL", str(tmp_path))
    result = checks._whisper(load_settings())
    assert result.state is checks.State.FAILED and "does not load" in result.text


def test_a_machine_with_no_speech_libraries_is_told_so_and_is_not_at_fault(monkeypatch):
    monkeypatch.setitem(sys.modules, "faster_whisper", None)
    result = checks._whisper(load_settings())
    assert result.state is checks.State.OFF and "not available on this machine" in result.text
