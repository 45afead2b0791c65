"""What must hold after any sync."""


def picture(cypher):
    """Every node and edge but the bookkeeping, in a form that does not depend on how they came to be."""
    nodes = cypher(
        """MATCH (n) WHERE NOT n:_Head|_Records|_Log
        RETURN labels(n) AS labels, properties(n) AS own,
          [(n)-[r]->(t) | [type(r), properties(r), labels(t), properties(t)]] AS edges"""
    )

    def text(value):
        if isinstance(value, dict):
            return str(sorted((key, text(element)) for key, element in value.items()))
        return str([text(element) for element in value]) if isinstance(value, list) else repr(value)

    return sorted((sorted(n["labels"]), text(n["own"]), sorted(map(text, n["edges"]))) for n in nodes)


def counts(result):
    return result.to_graph, result.to_files, [c.id for c in result.conflicts], [h.id for h in result.held]


NOTHING = (0, 0, [], [])


def assert_in_step(tree, cypher):
    """Another sync does nothing, and the graph is the one that these files would make from scratch."""
    files, graph = tree.files(), picture(cypher)
    assert counts(tree.sync()) == NOTHING
    assert counts(tree.sync(full=True)) == NOTHING
    assert picture(cypher) == graph
    cypher("MATCH (n) DETACH DELETE n")
    assert counts(tree.sync())[1:] == NOTHING[1:]
    assert (tree.files(), picture(cypher)) == (files, graph)
    assert all(path.endswith(".json") for path in files if "/.cleargraph" in path or "." not in path)


def one(cypher, statement, **parameters):
    """The only value of the only row."""
    (row,) = cypher(statement, **parameters)
    (value,) = row.values()
    return value


def label(cypher, id):
    return one(cypher, "OPTIONAL MATCH (n:Concept|Relation|Entity {id: $id}) RETURN n.label", id=id)


def set_label(cypher, id, text):
    assert one(
        cypher, "MATCH (n:Concept|Relation|Entity {id: $id}) SET n.label = $text RETURN count(n)", id=id, text=text
    )
