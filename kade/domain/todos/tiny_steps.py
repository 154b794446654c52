"""First steps that fit a todo, going by the words of its title. The first of each takes about two minutes."""

from kade.domain.core import names

Steps = tuple[str, ...]

_ANYTHING = (
    "Put whatever it needs in front of you",
    "Do the easiest part for ten minutes",
    "Write down the very next action",
)
_BY_WORD: dict[str, Steps] = {
    "call phone ring": (
        "Find the number and put it on your screen",
        "Jot down your first sentence",
        "Dial. A voicemail counts",
    ),
    "email reply respond message text answer": (
        "Open it and type just the greeting",
        "Say the one thing they need, in two rough lines",
        "Read it once, then send it",
    ),
    "pay bill rent ticket fine": (
        "Find the bill, or open its payment page",
        "Get your card or login out",
        "Pay it and keep the confirmation",
    ),
    "book schedule reschedule appointment appt": (
        "Find the booking page or the number",
        "Pick two times that would work",
        "Book it, and tell me when it is",
    ),
    "cancel unsubscribe": (
        "Open the account page, or find their last email",
        "Find the cancel link or number",
        "Cancel, and keep the confirmation",
    ),
    "tax taxes": (
        "Start a folder and put one tax document in it",
        "List the documents that are still missing",
        "Fill in only the first section",
    ),
    "form forms apply application renew register claim paperwork submit": (
        "Find the form and open it",
        "Fill in only your name and the easy boxes",
        "List what the rest needs, and fetch one thing",
        "Finish it and send it off",
    ),
    "write draft essay report paper thesis slides presentation proposal resume cv": (
        "Open the file and write one bad sentence",
        "List three points that it has to make",
        "Draft the easiest of them for ten minutes",
    ),
    "read study revise homework exam learn": (
        "Open it at the right page",
        "Do one page or one question",
        "Carry on for ten minutes, then note where you stopped",
    ),
    "laundry": ("Put one armful in the machine", "Start it, and ask me for a timer", "Move it on to dry"),
    "dishes dishwasher": ("Run the water and wash one thing", "Do only the cups", "Do five more minutes, then stop"),
    "clean tidy declutter organize organise vacuum sort unpack": (
        "Put five things where they belong",
        "Go round once with a bag for rubbish",
        "Do one surface or corner for ten minutes",
    ),
    "pack": ("Get the bag out and open it", "Put in what you can't buy there", "Add clothes, one day at a time"),
    "return mail ship": ("Put it by the door", "Find the receipt or label", "Pick when you'll drop it off"),
    "buy order shop groceries": (
        "Write down exactly what you need",
        "Pick one shop or site",
        "Get the first one that is good enough",
    ),
    "fix repair replace install assemble": (
        "Take a photo of what needs doing",
        "Get out the tools, or note the missing part",
        "Try it for ten minutes, or pick someone to ask",
    ),
    "cook dinner meal": (
        "Pick the easiest thing you'd eat",
        "Put the ingredients on the counter",
        "Start the first pan",
    ),
    "gym workout exercise run walk": (
        "Put your shoes on",
        "Move for five minutes",
        "Carry on only if you feel like it",
    ),
    "research compare choose decide plan": (
        "Write the question in one line",
        "Find three options, and stop at three",
        "Pick the one that is good enough",
    ),
}
_STEPS = {word: steps for words, steps in _BY_WORD.items() for word in words.split()}


def fitting(title: str) -> Steps | None:
    """Return the steps for the first word of the title that has any: "call about the bill" is a call."""
    return next((_STEPS[word] for word in names.words(title) if word in _STEPS), None)


def starters(title: str) -> Steps:
    first, *rest = fitting(title) or _ANYTHING
    return (f"{first} (two minutes)", *rest)
