"""The one error that users see: its text is the whole message, with no traceback."""


class InputError(Exception):
    """A file, scene or option that cannot be used. The text names the cause and, where it can, the fix."""
