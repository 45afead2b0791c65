"""A new workspace: its folders, and JSON Schemas for editors."""

import json
import os
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from cleargraph.errors import Refused
from cleargraph.results import Result
from cleargraph_loaders.kinds.catalogue import KINDS
from cleargraph_loaders.kinds.kind import Kind
from cleargraph_loaders.kinds.ontology import OntologyKind
from cleargraph_loaders.messages import Message

_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
_EDITOR = ".vscode/settings.json"


class Initialized(Result):
    """Paths are relative to `root`."""

    root: str
    created: list[str]
    kept: list[str]
    """What was there already, and is as it was."""
    editor_settings: dict[str, Any] | None
    """What to add to `.vscode/settings.json`, if that existed and does not name the schemas."""


def init(directory: str | os.PathLike[str] = ".") -> Initialized:
    """Create what a workspace lacks. Nothing that exists is changed, and no server is started."""
    root = Path(directory).resolve()
    settings = {"json.schemas": [_association(kind) for kind in KINDS.values()]}
    wanted: dict[str, dict[str, Any] | None] = {f"clear/{kind.folder}/": None for kind in KINDS.values()}
    wanted["clear/ontology/SCHEMA.json"] = _ontology_schema()
    wanted |= {_schema_path(kind): _DIALECT | kind.adapter.json_schema() for kind in KINDS.values()}
    wanted[_EDITOR] = settings
    for name, content in wanted.items():
        _check_way(root, root / name if content is None else (root / name).parent)
    created = [name for name, content in wanted.items() if _create(root / name, content)]
    editor = root / _EDITOR
    wired = editor.is_file() and b"clear/schemas/" in editor.read_bytes()
    return Initialized(
        root=str(root),
        created=created,
        kept=[name for name in wanted if name not in created],
        editor_settings=None if wired else settings,
    )


def _schema_path(kind: Kind) -> str:
    # An item's file cannot name its schema: unknown keys are refused, "$schema" too.
    return f"clear/schemas/{kind.name}.json"


def _association(kind: Kind) -> dict[str, Any]:
    return {"fileMatch": [f"**/clear/{kind.folder}/**/*.json"], "url": f"./{_schema_path(kind)}"}


def _ontology_schema() -> dict[str, Any]:
    kinds = [kind for kind in KINDS.values() if isinstance(kind, OntologyKind)]
    schemas, shared = TypeAdapter.json_schemas([(kind.name, "validation", kind.adapter) for kind in kinds])
    return {**_DIALECT, "title": "A concept, a relation or an entity", "anyOf": list(schemas.values()), **shared}


def _check_way(root: Path, folder: Path) -> None:
    for path in (folder, *folder.parents):
        if path.is_symlink():
            raise Refused(Message("{path} is a symbolic link, which is not followed.", path=str(path)))
        if path.exists() and not path.is_dir():
            raise Refused(Message("{path} is in the way: it is not a folder.", path=str(path)))
        if path == root:
            break


def _create(path: Path, content: dict[str, Any] | None) -> bool:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        if content is None:
            path.mkdir()
        else:
            with path.open("x", encoding="utf-8", newline="\n") as file:
                file.write(json.dumps(content, indent=2) + "\n")
    except FileExistsError:
        return False
    return True
