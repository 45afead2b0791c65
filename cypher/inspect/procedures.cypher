// Those of $names, which are in lower case, that are procedures.
SHOW PROCEDURES YIELD name
WHERE toLower(name) IN $names
RETURN collect(name)
