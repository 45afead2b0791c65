"""An ontology engine: a JSON tree and a Neo4j graph kept the same."""

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cleargraph.errors import CleargraphError, InvalidRequest, Refused, Unavailable
    from cleargraph.settings import Address, Settings
    from cleargraph.workspace import Workspace

__all__ = ["Address", "CleargraphError", "InvalidRequest", "Refused", "Settings", "Unavailable", "Workspace"]
_MODULES = {"Address": "settings", "Settings": "settings", "Workspace": "workspace"}


def __getattr__(name: str) -> object:
    """Import on use, so that `cleargraph --help` does not wait for the driver."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(f"cleargraph.{_MODULES.get(name, 'errors')}"), name)
