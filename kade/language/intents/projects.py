"""What a message can ask of a project or a list as a whole."""

from kade.language.intents.common import About, Intent


class NewProject(Intent):
    """If there is one of that name, it gets the `todos`."""

    name: str
    todos: tuple[str, ...] = ()


class AboutProject(Intent):
    """A `guessed` one does not say "project" or "list", so it is unread unless there is one of just that name."""

    name: str
    guessed: bool = False


class RenameProject(AboutProject):
    title: str


class CloseProject(AboutProject):
    """Remove it. If it is `finished`, its open todos are ticked off too."""

    finished: bool = False


class ShelveProject(AboutProject):
    """Put all that is left of it on hold, or take it off hold."""

    resumed: bool = False


class ReuseList(AboutProject):
    """Put back what was ticked off, as for the next trip."""


class ShowProject(AboutProject):
    """What is left of a project, a list or a todo with steps. It is unread if there is none."""


class FileUnder(About):
    """Put todos in a project or on a list, which is made if it is new. With no `project`, take them out."""

    project: str
    is_list: bool = False
    only_if_known: bool = False


class GotEverything(Intent):
    """Tick off a whole list. With no name, it is the one with the items `left`."""

    name: str = ""
    left: tuple[str, ...] = ()


class Fetched(Intent):
    """Tick off the items that these words name, though no commas part them: "got the pasta pesto and rice"."""

    words: tuple[str, ...]
