"""A result in the formats that programs and people read. In each, the ontology's text stays text."""

from importlib import import_module
from pathlib import Path
from typing import Literal, get_args

from cleargraph.errors import InvalidRequest
from cleargraph.validation.results import ValidationResult
from cleargraph.validation.revisions import prefix_in_repository
from cleargraph.validation.rules import nearest
from cleargraph_loaders.meaning.values import to_json
from cleargraph_loaders.messages import Message

Format = Literal["json", "sarif", "junit", "github", "markdown", "html"]


def render(result: ValidationResult, format: Format, root: Path) -> str:
    """Paths begin at the top of the repository, where code hosts look for them; in JSON, at the workspace."""
    if format not in get_args(Format):
        hint = nearest(format, get_args(Format))
        raise InvalidRequest(Message('There is no report "{format}". {hint}', format=format, hint=hint))
    if format == "json":
        return to_json(result.model_dump(), indent=2) + "\n"
    return str(import_module(f"{__name__}.{format}").render(result, prefix_in_repository(root)))
