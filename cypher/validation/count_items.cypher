// Follows the opening of a rule.
RETURN count(item)
