"""The error that a host sees as a sentence, with no traceback."""


class Trouble(Exception):
    """The message says what is wrong and what to do."""
