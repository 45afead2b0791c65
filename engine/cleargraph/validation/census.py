"""What all rules need to know about the graph, asked once a run."""

import re
from typing import Any

from cleargraph.graph.connection import Transaction
from cleargraph.validation.rules import SHARED_PARAMETERS, Rule
from cleargraph_loaders.kinds.catalogue import BY_LABEL
from cleargraph_loaders.meaning.values import SPACE

_SHARED = re.compile(rf"\$({'|'.join(SHARED_PARAMETERS)})\b")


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
            "kinds": {},
            "space": SPACE,
        }

    def count(self, rule: Rule) -> int:
        """How many items have a rule's labels."""
        return sum(self.counts[label] for label in rule.labels)

    def can_find(self, rule: Rule) -> bool:
        """False if the rule would certainly return nothing, which spares planning it and its scan."""
        present = (self._shared[need[1:]] if need.startswith("$") else self.counts[need] for need in rule.needs)
        return self.count(rule) > 0 and (not rule.needs or any(present))

    def parameters(self, rule: Rule, tx: Transaction | None = None) -> dict[str, Any]:
        """Those that a rule mentions. `$kinds` is filled only with a transaction: it pays off over many items."""
        used = {name: self._shared[name] for name in _SHARED.findall(rule.text)}
        if tx and "kinds" in used:
            used["kinds"] = self._kinds(tx)
        return used | rule.parameters | ({"concept": rule.concept} if rule.concept else {})

    def _kinds(self, tx: Transaction) -> dict[str, dict[str, bool]]:
        """For each active concept, the domains and ranges that it is a kind of. A blank stands for no domain."""
        bounds = {relation[end] for relation in self._shared["relations"].values() for end in ("domain", "range")}
        kinds: dict[str, dict[str, bool]] = {}
        for row in tx.rows("validation/kinds", bounds=[bound for bound in bounds if isinstance(bound, str)]):
            kinds |= dict.fromkeys(row["concepts"], dict.fromkeys(row["bounds"], True))
        return kinds
