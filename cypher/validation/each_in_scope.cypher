// The opening of a rule in an incremental run. A list outside a map would be planned anew for each size.
UNWIND $scope.handles AS handle MATCH (item:LABELS) WHERE elementId(item) = handle WITH item
