"""Generated ontologies, as a `clear/` tree and as one Turtle file.

A fifth of the items are concepts in a 4-ary tree. The rest are 200 functional relations and entities with a type
and two edges. There are ten faults each of a missing label, a wrong domain, a wrong range and a second value.
"""

import json
import random
from dataclasses import dataclass
from pathlib import Path

RELATIONS = 200
FAULTS = 10
PREFIX = "https://example.org/"
SOURCE = {"kind": "named", "ref": "generated"}


@dataclass
class Ontology:
    parents: dict[str, str | None]
    relations: dict[str, tuple[str, str]]
    """Domain and range."""
    types: dict[str, str]
    edges: dict[str, list[tuple[str, str]]]
    unlabelled: set[str]

    def lineage(self, concept):
        """The concept and its ancestors, nearest first."""
        while concept:
            yield concept
            concept = self.parents[concept]


def generate(items, seed=1):
    rng = random.Random(seed)
    concepts = [f"c{n}" for n in range(items // 5)]
    parents = {name: concepts[(n - 1) // 4] if n else None for n, name in enumerate(concepts)}
    # Domains and ranges are the four branches under the root and their children, in turn.
    upper = concepts[1:21]
    relations = {f"r{n}": (upper[n % len(upper)], rng.choice(upper)) for n in range(RELATIONS)}
    types = {f"e{n}": rng.choice(concepts[1:]) for n in range(items - len(concepts) - RELATIONS)}
    ontology = Ontology(parents, relations, types, {}, set())

    members, usable = {name: [] for name in upper}, {name: [] for name in upper}
    for name, (domain, _) in relations.items():
        usable[domain].append(name)
    kinds = {entity: [c for c in ontology.lineage(type) if c in members] for entity, type in types.items()}
    for entity, above in kinds.items():
        for concept in above:
            members[concept].append(entity)
    for entity, above in kinds.items():
        chosen = rng.sample([name for concept in above for name in usable[concept]], 2)
        ontology.edges[entity] = [(name, rng.choice(members[relations[name][1]])) for name in chosen]
    _plant_faults(ontology, rng, kinds, members)
    return ontology


def _plant_faults(ontology, rng, kinds, members):
    victims = iter(rng.sample(sorted(ontology.types), 4 * FAULTS))
    for _ in range(FAULTS):
        ontology.unlabelled.add(next(victims))
        entity = next(victims)
        name = next(name for name, (domain, _) in ontology.relations.items() if domain not in kinds[entity])
        ontology.edges[entity][0] = (name, members[ontology.relations[name][1]][0])
        edges = ontology.edges[next(victims)]
        wanted = ontology.relations[edges[0][0]][1]
        edges[0] = (edges[0][0], next(other for other, above in kinds.items() if wanted not in above))
        edges = ontology.edges[next(victims)]
        name, first = edges[0]
        edges[1] = (name, next(other for other in members[ontology.relations[name][1]] if other != first))


def write_tree(ontology, root: Path):
    def write(path, document):
        target = root / "clear" / "ontology" / f"{path}.json"
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(json.dumps(document, indent=2) + "\n", encoding="utf-8")

    for name in ontology.parents:
        path = "/".join(reversed(list(ontology.lineage(name))))
        write(f"concepts/{path}", {"id": name, "label": f"Concept {name}", "gloss": f"What {name} stands for"})
    for name, (domain, range) in ontology.relations.items():
        words = {"id": name, "label": f"Relation {name}", "gloss": f"What {name} says"}
        write(f"relations/{name}", words | {"domain": domain, "range": range, "functional": True})
    for name, type in ontology.types.items():
        label = {} if name in ontology.unlabelled else {"label": f"Entity {name}"}
        edges = [{"predicate": p, "object": o, "evidence": SOURCE} for p, o in ontology.edges[name]]
        details = {"type": type, "basis": "Generated", "provenance": SOURCE, "relations": edges}
        write(f"entities/{name}", {"id": name} | label | details)


def write_turtle(ontology, path: Path):
    lines = [
        f"@prefix : <{PREFIX}> .",
        "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .",
        "@prefix owl: <http://www.w3.org/2002/07/owl#> .",
    ]
    for name, parent in ontology.parents.items():
        above = f"; rdfs:subClassOf :{parent} " if parent else ""
        lines.append(
            f':{name} a owl:Class ; rdfs:label "Concept {name}" ; rdfs:comment "What {name} stands for" {above}.'
        )
    for name, (domain, range) in ontology.relations.items():
        ends = f"rdfs:domain :{domain} ; rdfs:range :{range}"
        lines.append(f':{name} a owl:FunctionalProperty ; rdfs:label "Relation {name}" ; {ends} .')
    for name, type in ontology.types.items():
        label = "" if name in ontology.unlabelled else f'; rdfs:label "Entity {name}" '
        lines.append(f":{name} a :{type} {label}{''.join(f'; :{p} :{o} ' for p, o in ontology.edges[name])}.")
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
