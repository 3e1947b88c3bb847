"""The one error that users see."""


class MilesError(Exception):
    """A fault that the user can mend. The message names the cause and is shown without a traceback."""
