"""Where items are. It stands apart from the kinds so that a scan can begin before those are imported."""

FOLDERS = {
    "ontology/concepts": True,
    "ontology/relations": True,
    "ontology/entities": True,
    "knowledge/negatives": False,
    "knowledge/facts": False,
    "knowledge/lessons": False,
}
"""Each kind's folder, with whether its files may sit in subfolders."""
