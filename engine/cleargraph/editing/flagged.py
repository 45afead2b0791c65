"""Which facts an edit leaves resting on a changed definition."""

from collections.abc import Mapping

from cleargraph_loaders.changes.rearrange import mentioning
from cleargraph_loaders.kinds.catalogue import kind_of, load_as
from cleargraph_loaders.kinds.item import Key, Version, key_of, split_key
from cleargraph_loaders.kinds.shape import TERM, Link
from cleargraph_loaders.meaning.values import trim


def flagged_facts(before: Mapping[Key, Version], changes: Mapping[Key, Version | None]) -> list[str]:
    """The ids of the facts with more stale fingerprints after the changes than before."""
    facts = {key: version for key, version in before.items() if key.startswith(key_of("fact", ""))}
    terms = [split_key(key)[1] for key in changes if kind_of(key).space == "term"]
    after = {key: version for key, version in {**before, **changes}.items() if version} if facts and terms else {}
    return sorted(split_key(key)[1] for key in mentioning(facts, terms) if _stale(key, after) > _stale(key, before))


def _stale(key: Key, versions: Mapping[Key, Version]) -> int:
    fact = load_as(key, versions[key]) if key in versions else None
    recorded = fact.kind.recorded_fingerprints(fact.document) if fact else {}
    return sum(trim(fingerprint) not in _fingerprints(trim(term), versions) for term, fingerprint in recorded.items())


def _fingerprints(term: str, versions: Mapping[Key, Version]) -> list[str]:
    items = (load_as(key, versions[key]) for key in Link("RELIES_ON", TERM, term).targets() if key in versions)
    return [found for item in items if item for found in item.kind.fingerprints(item.document, item.parent)]
