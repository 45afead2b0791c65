"""The root of the typed results that operations return."""

from pydantic import BaseModel, ConfigDict


class Result(BaseModel):
    """Immutable, and ready to be dumped as JSON."""

    # A command uses few of them, and building a validator takes longer than most statements.
    model_config = ConfigDict(defer_build=True, frozen=True)
