"""Everything that cleargraph raises on purpose. Each message says the cause and the way out."""

from cleargraph_loaders.messages import Message


class CleargraphError(Exception):
    """The root of the tree."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


class Refused(CleargraphError):
    """The request was understood and declined. Nothing changed."""


class InvalidRequest(CleargraphError):
    """The request itself is wrong: a bad argument or setting, an unknown id, a malformed query."""


class Unavailable(CleargraphError):
    """The work could not run: no workspace, no server, a wrong password, a time-out, a full disk."""
