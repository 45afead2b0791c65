"""What the reports share."""

import re

from cleargraph.validation.results import RuleInfo
from cleargraph_loaders.messages import Message

# What XML cannot hold, and what would redraw a terminal or reorder a line.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    """With control characters spelled out. Line breaks and tabs are kept."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def idle(rule: RuleInfo) -> Message:
    """For a rule that checked no items."""
    return Message("The rule {code} checked no items: there is no {what}.", code=rule.code, what=rule.for_each)
