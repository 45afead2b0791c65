"""Getting one transaction through, past races, other clients' locks and the server's memory limit."""

import time

from cleargraph.errors import Unavailable
from cleargraph.graph.connection import OutOfMemory, Overtaken, TimedOut
from cleargraph.sync.blocked import hold_locked
from cleargraph.sync.draw import Edited
from cleargraph.sync.exchange import Exchange, Outcome
from cleargraph_loaders.messages import Message

WAIT_SECONDS = 10.0
"""How long a small transaction waits for other clients' locks."""
_ATTEMPTS = 20
_TIMEOUTS = 3


def attempt(exchange: Exchange) -> Outcome:
    """Run an exchange, perhaps on only a part of its batch."""
    situation = exchange.situation
    seconds = WAIT_SECONDS + exchange.options.seconds + len(exchange.batch) / 250 + len(situation.base) / 2500
    timeouts = 0
    for number in range(_ATTEMPTS):
        try:
            return exchange.graph.write(exchange, timeout=seconds)
        except Overtaken as overtaken:
            exchange.verify = True
            exchange.suspected |= overtaken.keys if isinstance(overtaken, Edited) else set()
            time.sleep(0.01 * number)
        except OutOfMemory:
            if len(exchange.batch) < 2 or exchange.options.mode == "trial":
                raise
            exchange.batch = exchange.batch[: len(exchange.batch) // 2]
        except TimedOut as error:
            if (timeouts := timeouts + 1) == _TIMEOUTS:
                message = Message(
                    "Another client has an open transaction that locks what sync needs. Nothing was lost. "
                    "Sync again once it has ended; SHOW TRANSACTIONS lists it."
                )
                raise Unavailable(message) from error
            locked = hold_locked(exchange.graph, exchange.batch, situation.survey)
            situation.locked |= locked
            # With nothing locked, it was slow, or queued behind another workspace's large sync.
            seconds *= 1 if locked else 2
        if situation.base.staged_cursor:
            situation.base.conclude(committed=False)
    raise Unavailable(Message("Other clients keep changing the same items. Nothing was lost; sync again."))
