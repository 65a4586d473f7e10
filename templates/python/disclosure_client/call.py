"""One call's events, in order and through an outage. It knows nothing of any agent framework."""

import asyncio
import logging
from typing import Any, NotRequired, cast
from uuid import uuid4

from . import gate, lines

WITHHELD = "[withheld]"
_MAX_SILENCES = 3
_REJECTED = (400, 413)  # the event itself is wrong, so sending it again cannot help


class Reply(gate.Reply):
    """Adds the keys that Rasa's relay has no use for."""

    tools: NotRequired[list[dict[str, Any]]]
    results: NotRequired[list[dict[str, str]]]


class Call:
    """Set reports_played if you will send `played` after each reply that has `awaits_played`."""

    def __init__(
        self,
        number: str = "",
        context: dict[str, str] | None = None,
        *,
        reports_played: bool = False,
    ) -> None:
        self.id = uuid4().hex
        self.latest = _closed()  # for your own code: the stage, the tier and memory
        self.tools: list[dict[str, Any]] = []
        self.ended = False
        self._start = {
            "type": "start",
            "id": "start",
            "number": number,
            "context": context or {},
            "reports_played": reports_played,
        }
        self._started = False
        self._seq = 0
        self._spoken = ""  # the ID of the latest speech
        self._missed: list[dict[str, Any]] = []
        self._one_at_a_time = asyncio.Lock()

    async def send(self, kind: str, **keys: Any) -> Reply:
        """Send an event. If the gate is down, the reply says so to the caller.

        Keep speech out of your history until `rewrite` gives the words that may stand there.
        """
        event = {"type": kind, "id": uuid4().hex, **keys}
        if kind == "end":  # it does not wait its turn, since it must stop what is under way
            self.ended = True
            return await self._exchange(event)
        async with self._one_at_a_time:
            if self.ended:
                return _closed()
            return await self._exchange(event if self._started else self._start)

    async def _exchange(self, event: dict[str, Any]) -> Reply:
        if event["type"] == "speech":
            self._spoken = event["id"]
        try:
            if self._started and not self.ended:
                await self._catch_up()
            reply = await self._post(event)
        except gate.GateError as error:
            logging.getLogger(__name__).warning("call %s: %s", self.id, error)
            reply = self._outage(event, rejected=error.errno in _REJECTED)
        else:
            self._started, self._missed = True, []
            self.tools = reply.get("tools", self.tools)
            if event["type"] == "speech" and not self.ended:  # an ended call hides no secret
                reply["rewrite"] = {event["id"]: event["text"], **reply.get("rewrite", {})}
        self.latest = _closed() if self.ended else reply
        return reply

    async def _post(self, event: dict[str, Any]) -> Reply:
        self._seq += 1
        event = {"call": self.id, "seq": self._seq, **event}
        return cast(Reply, await gate.turn(event, tries=1 if self._missed else 3))

    async def _catch_up(self) -> None:
        """Deliver missed events late. An "I'm not them" then still counts, and a yes does not."""
        if self._missed:
            await self._post({"type": "played", "id": uuid4().hex})
        for event in self._missed:
            try:
                await self._post({**event, "seq": 1})
            except gate.GateError as error:
                if error.errno not in _REJECTED:
                    raise

    def _outage(self, event: dict[str, Any], *, rejected: bool) -> Reply:
        """Stand in for a reply, which may have been lost with a rewrite or a forget in it."""
        if not rejected:
            self._missed.append(event)
        may_approve = event["type"] in ("speech", "keys") and not rejected
        may_have_run = may_approve and self.latest.get("expects") in gate.APPROVALS
        reply = _closed()
        text = lines.PENDING if may_have_run else lines.UNAVAILABLE
        reply["say"] = [{"id": event["id"] + ".down", "text": text}]
        reply["forget"], reply["rewrite"] = True, {self._spoken: WITHHELD}
        reply["hang_up"] = sum(e["type"] == "silence" for e in self._missed) >= _MAX_SILENCES
        return reply


def _closed() -> Reply:
    return Reply(stage="", tier="", closed=True)
