"""What a message can ask of a project or a list as a whole."""

from kade.language.intents import About, Intent


class NewProject(Intent):
    name: str


class RenameProject(Intent):
    name: str
    title: str


class CloseProject(Intent):
    """Remove it. If it is `finished`, its open todos are ticked off too."""

    name: str
    finished: bool = False


class ShowProject(Intent):
    """What is left of a project, a list or a todo with steps. It is unread if there is none."""

    name: str


class FileUnder(About):
    """Put todos in a project or on a list, which is made if it is new."""

    project: str
    is_list: bool = False


class GotEverything(Intent):
    """Tick off a whole list. With no name, it is the one with the items `left`."""

    name: str = ""
    left: tuple[str, ...] = ()
