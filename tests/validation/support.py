"""What the tests of validation share."""

HEADER = "// severity: error\n// for each: Entity\n// problem: Wrong: {what}.\n// remedy: Put it right.\n"
RETURN = "RETURN item, '/label' AS pointer, {what: item.label} AS detail\n"


def found(tree, **options):
    """The code and id of every finding, once every rule has run."""
    result = tree.workspace.validate(**options)
    assert result.failures == []
    return sorted((finding.code, finding.id) for finding in result.findings)


def put(tree, path, content):
    """Write a file beside `clear/`."""
    target = tree.root / path
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(content.encode() if isinstance(content, str) else content)
    return tree
