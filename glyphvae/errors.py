"""The one exception that is the user's to act on."""


class InputError(ValueError):
    """Bad input. The message is one line that names the file or setting and the cause."""
