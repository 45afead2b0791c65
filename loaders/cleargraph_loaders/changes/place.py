"""Where files go when items get new parents or ids. An item's folder travels with it."""

from collections.abc import Mapping

from cleargraph_loaders.kinds.catalogue import kind_of
from cleargraph_loaders.kinds.item import Key, key_of, split_key
from cleargraph_loaders.kinds.kind import Kind

LONGEST_FOLDER = 110
"""Past this, nesting starts again at the top, which leaves room within Windows' 260 characters."""
_DEEPEST = 100


def place(paths: Mapping[Key, str], parents: Mapping[Key, str | None], ids: Mapping[Key, str]) -> dict[Key, str]:
    """The new path of each item that moves. `parents` and `ids` hold what changes, all by the old ids."""
    placer = _Placer(paths, parents, ids)
    return {key: path for key in sorted(paths) if (path := placer.path(key)) != paths[key]}


class _Placer:
    def __init__(self, paths: Mapping[Key, str], parents: Mapping[Key, str | None], ids: Mapping[Key, str]) -> None:
        self.paths, self.parents, self.ids = paths, parents, ids
        self.owners = {path.removesuffix(".json"): key for key, path in paths.items()}
        self.placed: dict[Key, str] = {}
        self.placing: set[Key] = set()

    def path(self, key: Key) -> str:
        if key not in self.placed:
            kind = kind_of(key)
            folder, _, name = self.paths[key].rpartition("/")
            self.placing.add(key)
            folder = self._under(kind, self.parents[key]) if key in self.parents else self._moved(kind, folder)
            self.placing.remove(key)
            self.placed[key] = f"{folder}/{self.ids[key]}.json" if key in self.ids else f"{folder}/{name}"
        return self.placed[key]

    def _under(self, kind: Kind, parent: str | None) -> str:
        """The folder for a new child. A folder names its parent wherever it is, so the top will always do."""
        if parent is None:
            return kind.folder
        key = key_of(kind.name, parent)
        folder = self._folder_of(key)
        if folder and len(folder) <= LONGEST_FOLDER:
            return folder
        return f"{kind.folder}/{self.ids.get(key, split_key(key)[1])}"

    def _moved(self, kind: Kind, folder: str) -> str:
        if not kind.parent_link or folder == kind.folder:
            return folder
        if followed := self._folder_of(self.owners.get(folder)):
            return followed
        above, _, name = folder.rpartition("/")
        return f"{self._moved(kind, above)}/{self.ids.get(key_of(kind.name, name), name)}"

    def _folder_of(self, key: Key | None) -> str | None:
        """The folder beside an item's file, unless the item is absent or its place depends on the asker's."""
        if key and key in self.ids and (successor := key_of(split_key(key)[0], self.ids[key])) in self.paths:
            key = successor
        if key is None or key not in self.paths or key in self.placing:
            return None
        if key not in self.placed and len(self.placing) > _DEEPEST:
            return None
        return self.path(key).removesuffix(".json")
