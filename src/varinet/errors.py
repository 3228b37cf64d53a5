"""Errors whose message is written for the user; the command line shows them without a traceback."""

WINDOWS = "The workflow needs Linux or macOS. On Windows, install varinet inside WSL."


class InputError(ValueError):
    """A file, table or setting cannot be used. The message names it, the cause and the fix."""


class DamagedError(InputError):
    """A file that varinet wrote is incomplete or has changed since."""
