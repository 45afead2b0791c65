// about: Every entity's label begins with a capital. Replace this with the rule that you need.
// severity: warning
// for each: Entity
// problem: The label "{label}" begins in lower case.
// remedy: Begin it with a capital.

// `item` is each node that "for each" names. Return a row for each finding.
WHERE left(item.label, 1) <> toUpper(left(item.label, 1))
RETURN item, '/label' AS pointer, {label: item.label} AS detail
