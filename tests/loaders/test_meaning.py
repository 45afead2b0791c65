import json

import pytest

from cleargraph_loaders.kinds.context import Doubt
from cleargraph_loaders.kinds.fact import status_of
from cleargraph_loaders.meaning.fingerprints import concept_fingerprint, relation_fingerprints
from cleargraph_loaders.meaning.scopes import Scope
from cleargraph_loaders.meaning.units import Units
from cleargraph_loaders.meaning.values import same, trim


@pytest.mark.parametrize(
    ("text", "parent", "expected"),
    [
        ('{"gloss":"A pump"}', None, "a540c320"),
        ('{"gloss":"离心泵"}', "pump", "7d8088ec"),
        ('{"gloss":"Heat 🔥","unit":"°C"}', None, "b8b3fde6"),
        (r'{"gloss":"\u3000a\"b\\c\nd\u001f\ufeff"}', None, "9bbad63f"),
        (r'{"gloss":"x\u0085"}', None, "fb8f4640"),
        (r'{"gloss":"x\ud83d"}', None, "39695397"),
    ],
)
def test_concept_fingerprints_are_the_formats(text, parent, expected):
    assert concept_fingerprint(json.loads(text), parent) == f"fnv:{expected}"


@pytest.mark.parametrize(
    ("relation", "older", "current"),
    [
        ({"range": "pump"}, "4051bf00", "7c8aef4e"),
        ({"range": {"term": "pump", "unit": "kW"}}, "4051bf00", "7c8aef4e"),
        ({"domain": "temp", "range": "purity", "shape": "Peak", "check": "probe"}, "f9728987", "598a722f"),
        (
            {"domain": "pump", "range": {"form": "quantity", "unit": "kW"}, "functional": True, "gloss": "额定功率⚡"},
            "e4bc257c",
            "9abdde5c",
        ),
    ],
)
def test_relation_fingerprints_are_the_formats(relation, older, current):
    assert relation_fingerprints(relation) == (f"fnv:{current}", f"fnv:{older}")


def test_further_parents_count_only_when_there_are_some_and_in_no_order():
    def of(*further):
        return concept_fingerprint({"gloss": "A pump", "also_is_a": list(further)}, None)

    assert of() == "fnv:a540c320" != of("aa", "bb") == of("bb", "aa")


def test_values_follow_json_and_not_python():
    assert trim("\ufeff a\x85") == "a\x85"
    assert same({"a": [1]}, {"a": [1.0]})
    assert not same([1], [True])


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((1, "kW"), (1000, "W")),
        ((0.1, "kW"), (100, "W")),
        ((1.1, "km"), (1100.0, "m")),
        ((20, "℃"), (293.15, "K")),
        ((212, "degF"), (100, "°C")),
        ((3.6, "m3/h"), (1, "L/s")),
        ((1, "m³"), (1000, "L")),
        ((50, "%"), (0.5, "1")),
    ],
)
def test_convertible_quantities_are_exactly_equal(left, right):
    assert Units().to_base(*left) == Units().to_base(*right)


@pytest.mark.parametrize("unit", ["wt%", "台", "dB", "9**9**9**9", "m^9^9^9", "(((", "m" * 500, "pcs"])
def test_anything_else_is_its_own_unit(unit):
    assert Units().to_base(3, unit) == (3, unit)


COLD = {"conditions": {"season": " Winter "}, "ranges": {"t": [10, 0]}, "units": {"t": "°C"}}


@pytest.mark.parametrize(
    ("scope", "situation", "verdict"),
    [
        (None, COLD, "unscoped"),
        (COLD, COLD | {"conditions": {"season": "summer"}}, "out_of_scope"),
        (COLD, COLD | {"ranges": {"t": [11, 20]}}, "out_of_range"),
        (COLD, COLD | {"ranges": {"t": [11, 20]}, "units": {"t": "K"}}, "undeclared"),
        (COLD, COLD | {"ranges": {"t": [5, 20]}}, "undeclared"),
        (COLD, COLD | {"conditions": {}}, "undeclared"),
        (COLD | {"note": "roughly"}, COLD, "undeclared"),
        (COLD, COLD | {"conditions": {"season": "winter"}, "ranges": {"t": [2, 3]}}, "applies"),
    ],
)
def test_scope_verdicts(scope, situation, verdict):
    assert Scope.read(scope).verdict(Scope.read(situation)) == verdict


KEPT = {"review": {"decision": "kept", "at": 10}}


def doubt(at=20, scope=None):
    return [Doubt(frozenset({"n-1"}), Scope.read(scope), at)]


@pytest.mark.parametrize(
    ("fact", "doubts", "status"),
    [
        ({"status": "retracted"}, [], "established"),
        ({"status": "established", "review": {"decision": "retracted"}}, doubt(), "retracted"),
        ({"rechecks": [{"status": "pending"}]}, [], "pending"),
        ({"challenges": [{"at": 5}]}, [], "pending"),
        (KEPT | {"challenges": [{"at": 5}]}, [], "established"),
        (KEPT | {"challenges": [{"at": 15}]}, [], "pending"),
        ({}, doubt(at=0), "pending"),
        (KEPT, doubt(), "pending"),
        (KEPT, doubt(at=10), "established"),
        ({"rechecks": [{"status": "resolved", "source": "n-1"}]}, doubt(), "established"),
        ({"scope_spec": COLD}, doubt(scope={"conditions": {"season": "summer"}}), "established"),
        ({"scope_spec": COLD}, doubt(scope=COLD), "pending"),
    ],
)
def test_a_facts_true_status(fact, doubts, status):
    assert status_of(fact, doubts) == status
