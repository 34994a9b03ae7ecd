"""The failures that users can mend. Each message names the cause and the next step."""


class SempathError(Exception):
    """Base of every error that the CLI prints as one message, without a traceback."""


class InputError(SempathError):
    """A file or an option cannot be used as given."""


class WorkspaceError(SempathError):
    """The workspace lacks what a command needs, or cannot be read."""


class UnknownConcept(SempathError):
    """No concept has this id, xref, name or synonym."""


class AmbiguousConcept(SempathError):
    """Several concepts match equally well; `choices` holds their ids."""

    def __init__(self, message: str, choices: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.choices = choices


class ServerError(SempathError):
    """Neo4j could not be fetched, started or reached."""


class QueryError(SempathError):
    """Neo4j refused a query, or gave up on it."""
