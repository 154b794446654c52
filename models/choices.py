"""The statuses and kinds that rows can have."""

from enum import StrEnum


class Kind(StrEnum):
    """What a name, a button or a message can be about."""

    TODO = "todo"
    MED = "med"
    DOSE = "dose"
    REMINDER = "reminder"
    HABIT = "habit"
    ROUTINE = "routine"
    NOTE = "note"
    CHANGE = "change"
    EVENT = "event"


class Verb(StrEnum):
    DONE = "done"
    SKIP = "skip"
    SNOOZE = "snooze"
    UNDO = "undo"
    TODO = "todo"
    NOTE = "note"
    DROP = "drop"


class Bucket(StrEnum):
    TOP3 = "top3"
    TODAY = "today"
    LIST = "list"


class TodoStatus(StrEnum):
    OPEN = "open"
    SNOOZED = "snoozed"
    DONE = "done"


class Clarity(StrEnum):
    CLEAR = "clear"
    VAGUE = "vague"


class DoseStatus(StrEnum):
    PENDING = "pending"
    TAKEN = "taken"
    SKIPPED = "skipped"
    MISSED = "missed"
    NOT_REMINDED = "not_reminded"
    CANCELLED = "cancelled"


class Progress(StrEnum):
    DONE = "done"
    PARTIAL = "partial"
    SKIPPED = "skipped"


class MessageKind(StrEnum):
    REPLY = "reply"
    DOSE = "dose"
    FOLLOW_UP = "follow_up"
    MISSED = "missed"
    REMINDER = "reminder"
    SNOOZE_WAKE = "snooze_wake"
    HABIT = "habit"
    REVIEW = "review"
    BRIEFING = "briefing"
    REFILL = "refill"
    DIGEST = "digest"
    EVENT = "event"
    DUE = "due"


class ChannelName(StrEnum):
    LOCAL = "local"
    SLACK = "slack"
    DISCORD = "discord"
    NTFY = "ntfy"
    WEBHOOK = "webhook"


class InboundKind(StrEnum):
    TEXT = "text"
    VOICE = "voice"
    BUTTON = "button"
    FILE = "file"
    CHECK_MARK = "check_mark"
    EDIT = "edit"


class DeliveryStatus(StrEnum):
    PENDING = "pending"
    SENT = "sent"
    FAILED = "failed"
    WITHDRAWN = "withdrawn"
