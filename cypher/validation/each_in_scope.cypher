// The opening of a rule in an incremental run.
UNWIND $scope AS handle MATCH (item:LABELS) WHERE elementId(item) = handle WITH item
