"""pySHACL, on the same random ontologies with several parents a concept, faults the same edges."""

import random

import pytest

from tests.items import concept, edge, entity, relation

# rdflib and pySHACL use each other's deprecated names.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")
PREFIXES = """
@prefix : <urn:x:> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix sh: <http://www.w3.org/ns/shacl#> .
"""


def generate(rng):
    """The tree, and the same as data and as shapes."""
    files, data, shapes = {}, [], []
    concepts, entities = [f"c{n}" for n in range(14)], [f"e{n}" for n in range(30)]
    for n, name in enumerate(concepts):
        parents = rng.sample(concepts[:n], min(n, rng.choice([0, 1, 2, 2, 3])))
        if rng.random() < 0.1:
            parents.append(rng.choice(concepts[n:]))  # It may close a cycle.
        files |= concept(name, "".join(parents[:1]), also_is_a=parents[1:])
        data += [f":{name} rdfs:subClassOf :{parent} ." for parent in parents]
    for name in ("r1", "r2", "r3", "r4"):
        domain, bound = rng.choice(concepts[:5]), rng.choice(concepts[:5])
        files |= relation(name, bound, domain=domain, functional=name < "r3")
        shapes.append(
            f'[] sh:targetSubjectsOf :{name} ; sh:class :{domain} ; sh:message "subject_type_mismatch {name}" .'
        )
        shapes.append(
            f"[] sh:targetSubjectsOf :{name} ; sh:path :{name} ; sh:class :{bound} ;"
            f' sh:message "object_type_mismatch {name}" .'
        )
        if name < "r3":
            shapes.append(
                f"[] sh:targetClass :{domain} ; sh:path :{name} ; sh:qualifiedValueShape [ sh:class :{bound} ] ;"
                f' sh:qualifiedMaxCount 1 ; sh:message "functional_conflict {name}" .'
            )
    for name in entities:
        type, edges = rng.choice(concepts), [(f"r{rng.randint(1, 4)}", rng.choice(entities)) for _ in range(5)]
        files |= entity(name, type, *(edge(*pair) for pair in edges))
        data += [f":{name} a :{type} .", *(f":{name} :{predicate} :{object} ." for predicate, object in edges)]
    return files, PREFIXES + "\n".join(data), PREFIXES + "\n".join(shapes)


def by_shacl(data, shapes):
    import pyshacl
    from rdflib import SH, Graph

    _, report, _ = pyshacl.validate(Graph().parse(data=data), shacl_graph=Graph().parse(data=shapes))
    faults = set()
    for result, message in report.subject_objects(SH.resultMessage):
        kind, predicate = message.split()
        subject, object = (str(report.value(result, part)).removeprefix("urn:x:") for part in (SH.focusNode, SH.value))
        faults.add((kind, subject, predicate, object if kind == "object_type_mismatch" else None))
    return faults


@pytest.mark.parametrize("seed", range(8))
def test_domain_range_and_functional_agree_with_pyshacl(make_tree, seed):
    files, data, shapes = generate(random.Random(seed))
    tree, ours = make_tree(files), set()
    for finding in tree.workspace.validate().findings:
        if finding.code in ("relation_invalid", "functional_conflict"):
            # Read from the file, so that the pointer is compared too.
            entry = tree.read(finding.id)["relations"][int(finding.pointer.split("/")[2])]
            object = entry["object"] if finding.reason == "object_type_mismatch" else None
            ours.add((finding.reason or finding.code, finding.id, entry["predicate"], object))
    assert ours == by_shacl(data, shapes)
    assert len({kind for kind, *_ in ours}) >= 2
