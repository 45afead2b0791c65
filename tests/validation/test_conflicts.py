"""`fact_conflict` compares facts in groups. The answer must be that of comparing every pair."""

import random

import pytest

from cleargraph_loaders.meaning.scopes import Scope
from tests.items import assertion, fact


def random_scope(rng):
    quantities = rng.sample(["heat", "flow"], rng.choice([0, 1, 1, 1, 1, 2, 2]))
    return {
        "conditions": {name: rng.choice("abcd") for name in rng.sample(["season", "shift"], rng.choice([0, 1, 1, 2]))},
        "ranges": {name: [low := rng.randrange(20), low + rng.choice([0, 1, 1, 2, 9])] for name in quantities},
        "units": {name: rng.choice(["u"] * 8 + ["v", ""]) for name in quantities},
    }


@pytest.mark.parametrize("seed", range(3))
def test_conflicts_are_those_of_every_pair(tree, seed):
    rng = random.Random(seed)
    claims = {f"f-c{n}": (f"x{rng.randrange(40)}", rng.randrange(3), random_scope(rng)) for n in range(160)}
    for id, (subject, value, scope) in claims.items():
        tree.write(fact(id, assertion("power", subject, "pump", "quantity", value, unit="kW"), scope_spec=scope))

    def conflict(one, other):
        apart = Scope.read(one[2]).verdict(Scope.read(other[2])) in ("out_of_scope", "out_of_range")
        return one[0] == other[0] and one[1] != other[1] and not apart

    expected = {id for id, claim in claims.items() if any(conflict(claim, other) for other in claims.values())}
    findings = [finding for finding in tree.workspace.validate().findings if finding.code == "fact_conflict"]
    assert sorted(finding.id for finding in findings) == sorted(expected)
    assert all(conflict(claims[finding.id], claims[finding.message.params["other"]]) for finding in findings)
    assert 20 < len(expected) < 140
