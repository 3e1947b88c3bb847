"""The one error that users see."""


class MilesError(Exception):
    """A fault that the user can mend. The message names the cause and is shown without a traceback."""


def reason_for(error: MilesError | OSError) -> str:
    """The error as a user should read it: the system's own names its file, and not its number."""
    return f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else str(error)
