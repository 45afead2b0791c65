// The labels and edge types in use, every property name that ever was, and the relations' ids.
RETURN [
  COLLECT { CALL db.labels() YIELD label RETURN label },
  COLLECT { CALL db.relationshipTypes() YIELD relationshipType RETURN relationshipType },
  COLLECT { CALL db.propertyKeys() YIELD propertyKey RETURN propertyKey },
  COLLECT { MATCH (relation:Relation) WHERE relation.id IS :: STRING NOT NULL RETURN relation.id }
]
