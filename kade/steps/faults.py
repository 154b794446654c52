"""Telling one kind of failure from another, and naming it without quoting the user."""

import errno
import sqlite3
from pathlib import Path
from traceback import extract_tb

from sqlalchemy import exc

from kade.agent.client import ModelTrouble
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
    frames = [frame for frame in extract_tb(error.__traceback__) if not frame.filename.startswith("<")]
    trail = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in reversed(frames[-8:]))
    code = errno.errorcode.get(error.errno or 0) if isinstance(error, OSError) else None
    code = code or getattr(getattr(error, "orig", error), "sqlite_errorname", None)
    return StepFailed(
        f"{type(error).__name__}{f' ({code})' if code else ''} at {trail}",
        passing=isinstance(error, _STORAGE) or code in ("ENOSPC", "EDQUOT"),
    )


def give_up(runtime: Runtime, inbound_id: int, cause: str = "") -> None:
    """End a message that keeps failing: a memo is declined, and anything with words is kept as a todo."""
    voice.give_up(runtime, inbound_id, cause)
    inbound.keep_unread(runtime, inbound_id)
