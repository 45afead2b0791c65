"""Keep the cache's jars complete and intact."""

from pathlib import Path

from filelock import FileLock

from cleargraph.errors import Unavailable
from cleargraph.progress import Progress
from cleargraph.server.folder import make_private
from cleargraph.server.jars import JARS, Jar, jar_folder
from cleargraph.settings import Settings
from cleargraph_loaders.messages import Message


def install(settings: Settings, progress: Progress) -> Path:
    """Check every jar, fetch those that are missing or damaged, and return their folder."""
    folder = jar_folder(settings.cache)

    def wanted() -> list[Jar]:
        return [jar for jar in JARS if not jar.matches(folder / jar.name)]

    try:
        # A complete cache is only read, so it may be on a read-only disk.
        if wanted():
            from cleargraph.server.fetch import fetch

            make_private(folder)
            with FileLock(folder / "download.lock"):
                if jars := wanted():
                    fetch(jars, folder, settings.mirror, progress)
    except OSError as error:
        raise Unavailable(
            Message(
                "Could not keep Neo4j in {folder}: {cause}. It needs {size} MB; make room there, or set "
                "CLEARGRAPH_CACHE to another folder.",
                folder=str(folder),
                cause=error.strerror or str(error),
                size=sum(jar.size for jar in JARS) // 10**6,
            )
        ) from None
    return folder
