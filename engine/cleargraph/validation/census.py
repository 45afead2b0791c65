"""What all rules need to know about the graph, asked once a run."""

import re
from typing import Any

from cleargraph.graph.connection import Transaction
from cleargraph.validation.rules import SHARED_PARAMETERS, Rule
from cleargraph_loaders.kinds.catalogue import BY_LABEL
from cleargraph_loaders.meaning.values import SPACE

_SHARED = re.compile(rf"\$({'|'.join(SHARED_PARAMETERS)})\b")
_NOTHING = "-"
"""No concept has this id."""


class Census:
    """How many nodes have each label, and the parameters that rules share."""

    def __init__(self, tx: Transaction) -> None:
        (row,) = tx.rows("validation/census")
        relations = dict(row["relations"])
        self.counts: dict[str, int] = row["counts"]
        self.items = sum(self.counts[label] for label in BY_LABEL)
        self.predicates: list[str] = sorted(row["predicates"])
        self._shared: dict[str, Any] = {
            "relations": relations,
            "functional": {id: True for id, relation in relations.items() if relation["functional"]},
            "predicates": self.predicates,
            "undefined": {type: True for type in self.predicates if type not in relations},
            "space": SPACE,
        }

    def count(self, rule: Rule) -> int:
        """How many items have a rule's labels."""
        return sum(self.counts[label] for label in rule.labels)

    def can_find(self, rule: Rule) -> bool:
        """False if the rule would certainly return nothing, which spares planning it and its scan."""
        present = (self._shared[need[1:]] if need.startswith("$") else self.counts[need] for need in rule.needs)
        return self.count(rule) > 0 and (not rule.needs or any(present))

    def parameters(self, rule: Rule) -> dict[str, Any]:
        """The shared ones that a rule mentions, and its own."""
        used = {name: self._shared[name] for name in _SHARED.findall(rule.text)}
        return used | rule.parameters | ({"concept": rule.concept} if rule.concept else {})

    def suspects(self, tx: Transaction) -> list[str]:
        """The handles of the entities that may have an edge that does not fit its relation."""
        relations = self._shared["relations"]
        domains = {id: _NOTHING if one["deprecated"] else one["domain"] or "" for id, one in relations.items()}
        ranges = {id: _NOTHING if one["form"] else one["range"] or "" for id, one in relations.items()}
        bounds = list({bound for bound in (*domains.values(), *ranges.values()) if isinstance(bound, str)})
        given = {
            "domains": domains,
            "ranges": ranges,
            "bounds": {"ids": bounds},
            "relations": relations,
            "space": SPACE,
        }
        return list(tx.value("validation/suspect_edges", **given))
