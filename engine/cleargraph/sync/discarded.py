"""Held edits that a person has undone. No file can hold them, so their nodes are written down as they were."""

import time
from collections.abc import Iterable
from pathlib import Path

import msgspec

from cleargraph.graph.log import KEPT_DAYS
from cleargraph.graph.nodes import Node
from cleargraph.site import Site


def keep_discarded(site: Site, nodes: Iterable[Node]) -> Path:
    """Add a line of JSON for each node to today's file, and return that."""
    folder = site.folder / "discarded"
    folder.mkdir(exist_ok=True)
    for old in folder.iterdir():
        if old.stat().st_mtime < time.time() - KEPT_DAYS * 86400:
            old.unlink()
    path = folder / time.strftime("%Y-%m-%d.jsonl")
    with path.open("ab") as file:
        for node in nodes:
            line = {"labels": node.labels, "properties": node.shape.properties, "edges": node.shape.links}
            file.write(msgspec.json.encode(line, enc_hook=str) + b"\n")
    return path
