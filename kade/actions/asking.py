"""The one way to ask the user something. Each door shows the options, and performs the one that is picked."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, Self, TypeVar

from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal
from kade.models.columns import Row
from kade.models.usage import Asked
from kade.models.users import Option


class Request(Protocol):
    """An action or an intent: something that can be stored, and performed later."""

    def dump(self) -> dict[str, Any]: ...


R = TypeVar("R", bound=Request)
T = TypeVar("T")


class Ask(Refusal):
    """Raise it to change nothing, and ask this instead."""

    def __init__(
        self,
        text: str,
        *options: Option,
        medical: bool = False,
        incomplete: Request | None = None,
        topic: str = "",
        reason: Reason = Reason.NEEDS_ANSWER,
        field: str | None = None,
        rows: Sequence[Row] = (),
    ) -> None:
        super().__init__(reason, text, field, rows)
        self.options = options
        self.medical = medical
        self.incomplete = incomplete
        """What a bare number, time or title in the answer completes."""
        self.topic = topic
        """Until the user answers, the model may perform no action with this topic."""

    def stored(self) -> Asked:
        incomplete = self.incomplete.dump() if self.incomplete else None
        return Asked(
            topic=self.topic, text=self.message, options=self.options, incomplete=incomplete, medical=self.medical
        )

    def among(self, before: Sequence[Request], after: Sequence[Request]) -> Self:
        """Make every answer also perform the requests that came with the one asked about."""
        first, last = ([request.dump() for request in part] for part in (before, after))
        self.options = tuple(one.but(requests=[*first, *one.requests, *last]) for one in self.options)
        return self


def option(phrases: str | Sequence[str], *requests: Request) -> Option:
    """An answer that performs `requests`. With none, it leaves things as they are."""
    ways = (phrases,) if isinstance(phrases, str) else tuple(phrases)
    return Option(phrases=ways, requests=tuple(request.dump() for request in requests))


def all_of(count: int) -> tuple[str, ...]:
    """The phrases of an option that picks every one of so many."""
    return "both", "all", "all of them", "both of them", f"all {count}", f"all {count} of them", "everything"


def numbered(question: str, options: Sequence[Option]) -> str:
    lines = (f"{number}. {one.phrases[0]}" for number, one in enumerate(options, 1))
    return "\n".join([question, *lines])


def headlines(label: str, receipts: Sequence[str], most: int = 12) -> list[str]:
    """A line for each receipt, in the form of `label`. They lose their emoji, so that none looks like a new change."""
    lines = [label.format(receipt.partition("\n")[0].partition(" ")[2]) for receipt in receipts]
    return describe.first_few(lines, most, "and {} more")


def preview(receipts: Sequence[str], question: str) -> str:
    """What would be saved, and the question whether to."""
    return "\n".join([*headlines("Not saved yet: “{}”", receipts), question])


def in_order(requests: Sequence[R], do: Callable[[R], T]) -> list[T]:
    """Do each. If one asks, the caller rolls them all back, so the answer brings the others with it."""
    results = []
    for index, request in enumerate(requests):
        try:
            results.append(do(request))
        except Ask as ask:
            raise ask.among(requests[:index], requests[index + 1 :]) from None
    return results
