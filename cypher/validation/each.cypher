// The opening of a rule. Labels cannot be parameters without a scan of every node, so they are put in its text.
MATCH (item:LABELS)
