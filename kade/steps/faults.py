"""Telling one kind of failure from another, and naming it without quoting the user."""

import errno
import sqlite3
from pathlib import Path
from traceback import extract_tb

from sqlalchemy import exc

from kade.agent.transport import ModelTrouble
from kade.channels.base import ChannelError
from kade.domain.core.errors import Refusal
from kade.domain.core.trail import Trouble
from kade.runtime import Runtime
from kade.speech.errors import SpeechFailed
from kade.steps import inbound, voice

_STORAGE = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError, sqlite3.OperationalError)


class StepFailed(Exception):
    """Stands in for an exception whose own text could hold the user's words or a secret."""

    def __init__(self, summary: str, passing: bool = False, for_user: str = "", lasting: bool = False) -> None:
        super().__init__(summary)
        self.passing = passing
        """The database is locked or away, or the disk is full. That is no fault of the message being handled."""
        self.for_user = for_user
        self.lasting = lasting
        """Trying again at once is no use."""


def sanitised(error: BaseException) -> StepFailed:
    if isinstance(error, StepFailed):
        return error
    if isinstance(error, Trouble):
        return StepFailed(str(error), lasting=error.lasting)
    if isinstance(error, ModelTrouble):
        return StepFailed(error.cause)
    if isinstance(error, SpeechFailed | ChannelError):
        return StepFailed(str(error), for_user=str(error))
    if isinstance(error, Refusal):
        return StepFailed(f"Refused ({error.reason})", lasting=True)
    code = _code_of(error)
    kind = f"{type(error).__name__} ({code})" if code else type(error).__name__
    is_storage = isinstance(error, _STORAGE) or code in ("ENOSPC", "EDQUOT")
    return StepFailed(f"{kind} at {_place_of(error)}", passing=is_storage)


def _code_of(error: BaseException) -> str | None:
    if isinstance(error, OSError):
        return errno.errorcode.get(error.errno or 0)
    return getattr(getattr(error, "orig", error), "sqlite_errorname", None)


def _place_of(error: BaseException) -> str:
    frames = [frame for frame in extract_tb(error.__traceback__) if not frame.filename.startswith("<")]
    return " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in reversed(frames[-8:]))


def give_up(runtime: Runtime, inbound_id: int, cause: str = "") -> None:
    """End a message that keeps failing: a memo is declined, and anything with words is kept as a todo."""
    voice.give_up(runtime, inbound_id, cause)
    inbound.keep_unread(runtime, inbound_id)
