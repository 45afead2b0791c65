"""What every kind of item declares. Nothing outside this package branches on kind."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from pydantic import TypeAdapter, ValidationError

from cleargraph_loaders.kinds.context import Context
from cleargraph_loaders.kinds.item import Item, Version
from cleargraph_loaders.kinds.models import problems_in
from cleargraph_loaders.kinds.shape import Shape, well_formed
from cleargraph_loaders.meaning.values import Document
from cleargraph_loaders.problems import Problem, Unloadable
from cleargraph_loaders.tree.parse import parse

_SURROGATE_ESCAPE = re.compile(rb"\\u[dD][89a-fA-F]")


class Draft(NamedTuple):
    """An item as an edit leaves it, before it has a path and a text."""

    document: Document
    parent: str | None


class Reference(NamedTuple):
    """A place in a document that names another item."""

    holder: Any
    """The object or list."""
    slot: str | int
    spaces: tuple[str, ...]
    """The id spaces in which the name is looked up."""


class Kind(ABC):
    """A kind of item: its folder, its model and its mapping to the graph."""

    name: ClassVar[str]
    label: ClassVar[str]
    folder: ClassVar[str]
    """One of `tree.layout.FOLDERS`."""
    space: ClassVar[str]
    """Kinds of one space cannot share an id."""
    parent_link: ClassVar[str | None] = None
    """The edge type that the enclosing folder stands for."""
    links: ClassVar[dict[str, str]] = {}
    """The built-in edge types that leave the node or its parts, with their targets' labels."""
    shapes_others: ClassVar[bool] = False
    """Whether it contributes to the context."""
    editable: ClassVar[bool] = False
    """Whether Cypher may create, rename and delete it."""
    hallmark: ClassVar[str]
    """A property that sync gives every node of the kind and that people leave out when they create one."""
    model: ClassVar[Any]

    def load(self, version: Version) -> tuple[Item, list[Problem]]:
        """The item in a file and its lesser faults. Raises `Unloadable` with all the others."""
        document, problems = parse(version.data)
        checked = well_formed(document) if _SURROGATE_ESCAPE.search(version.data) else document
        faults = list(self.check_name(version.path, checked))
        try:
            self.adapter.validate_python(checked)
        except ValidationError as error:
            faults += problems_in(error, self._known_keys)
        if faults:
            raise Unloadable(*faults)
        item = Item(self, self.identify(version.path, document), version, document)
        return item, [*problems, *self.lesser_faults(item)]

    def project(self, item: Item, context: Context) -> Shape:
        """The item's part of the graph."""
        shape = self.to_graph(item, context)
        return well_formed(shape) if _SURROGATE_ESCAPE.search(item.version.data) else shape

    def parent_in(self, path: str) -> str | None:
        """The parent that a path gives an item of this kind."""
        folder = path.rpartition("/")[0]
        return folder.rpartition("/")[2] if self.parent_link and folder != self.folder else None

    @cached_property
    def adapter(self) -> TypeAdapter[Any]:
        """The model's validator, built on first use."""
        return TypeAdapter(self.model)

    @cached_property
    def _known_keys(self) -> set[str]:
        schema = self.adapter.json_schema()
        return {key for part in [schema, *schema.get("$defs", {}).values()] for key in part["properties"]}

    @property
    @abstractmethod
    def property_names(self) -> frozenset[str]:
        """The properties that the kind itself gives its nodes, edges and parts."""

    @abstractmethod
    def identify(self, path: str, document: Document) -> str:
        """The id of the item in a file; blank if it cannot be told."""

    @abstractmethod
    def to_graph(self, item: Item, context: Context) -> Shape:
        """The mapping proper. Call `project`."""

    @abstractmethod
    def from_graph(self, old: Draft, before: Shape, after: Shape, context: Context) -> Draft:
        """Carry the difference between two shapes into a document. Raises `NoFileCanHold`.

        What is equal in both shapes is not touched, so the document keeps whatever the graph does not show.
        """

    @abstractmethod
    def references(self, document: Document) -> Iterator[Reference]:
        """Every place that names another item, apart from the folder."""

    def coined_names(self, item: Item, context: Context) -> tuple[Iterable[str], Iterable[str]]:
        """The edge types and property names that the item is likely to bring into the graph."""
        shape = self.project(item, context)
        return (), [*shape.properties, *(name for link in shape.links for name in link.properties)]

    def fingerprints(self, document: Document, parent: str | None) -> Sequence[str]:
        """The fingerprints of a definition, by version, newest first."""
        return ()

    def recorded_fingerprints(self, document: Document) -> Document:
        """The map from term to fingerprint that the document itself holds."""
        return {}

    def check_id(self, id: str) -> None:  # noqa: B027 - an id inside the file is checked by the model.
        """Raise `Fault` unless a file of this kind may be named for the id."""

    def check_name(self, path: str, document: Document) -> Iterator[Problem]:
        """Faults of the file's name."""
        yield from ()

    def lesser_faults(self, item: Item) -> Iterator[Problem]:
        """Faults that keep a part of the file out of the graph."""
        yield from ()

    def contribute(self, item: Item, context: Context) -> None:  # noqa: B027 - most kinds have nothing to add.
        """Add what other items' shapes take from this one."""
