// Until its statistics catch up with a large load, the planner takes the id indexes to be empty.
CALL db.resampleOutdatedIndexes()
