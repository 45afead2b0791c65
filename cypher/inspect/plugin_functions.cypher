// Those of $names, which are in lower case, that are functions from plugins.
SHOW USER DEFINED FUNCTIONS YIELD name
WHERE toLower(name) IN $names
RETURN collect(name)
