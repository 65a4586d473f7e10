"""One phone call at the gate, and its mirror in project memory."""

import asyncio
import contextlib
import uuid

from rasa.mantle.tools.decorator import ToolContext

from lib.disclosure import engine, gate, names, stack
from lib.disclosure.gate import GateError, Reply

CALL_ID = "project.disclosure_call"
BEGUN = "project.disclosure_begun"
CLOSED = "project.disclosure_closed"

# Marks a line as standing in for "anything else?". Rasa would otherwise ask that in the
# middle of its answer to the caller's next question.
_ENDS_REQUEST = {"utter_action": "utter_ask_wants_to_continue"}

_RETRY_SECONDS = (1, 2, 4, 8, 15, 30, 60, 60, 120, 300, 600, 600)
_deliveries: set[asyncio.Task[None]] = set()


class Call:
    """The call that the current session stands for."""

    def __init__(self, context: ToolContext) -> None:
        self._memory = context.memory
        if engine.read(CALL_ID) is None:
            self._memory.set(CALL_ID, uuid.uuid4().hex)
        self._id: str = engine.read(CALL_ID)

    @property
    def closed(self) -> bool:
        return bool(engine.read(CLOSED))

    async def begin(self) -> Reply:
        """Begin the call, and return its greeting."""
        reply = await self._post("begin", number=_calling_number())
        self._write(BEGUN, value=True)
        return reply

    async def request(self, route: str, **body: object) -> Reply:
        """Send a request, after whatever an outage kept from the gate."""
        if not engine.read(BEGUN):
            await self.begin()
        if self.closed and body.get("answer") != "no":
            await self._post("answer", answer="no")
        return await self._post(route, **body)

    async def hear_no(self) -> Reply:
        """Close the call here first, so that it closes even if the gate is down."""
        self.close()
        try:
            return await self.request("answer", answer="no")
        except (GateError, asyncio.CancelledError):
            self.deliver_no_later()
            raise

    def close(self) -> None:
        """Close the call on this side, and end whatever was under way.

        Rasa checks a precondition only when a skill starts, so a parked one would resume.
        """
        if self.closed:
            return
        self._write(CLOSED, value=True)
        active = engine.active_skill()
        finishes = engine.is_ours(active) or active == engine.CLOSING
        stack.end_skills(lambda skill: skill != active or not finishes)
        forget_guess()

    def deliver_no_later(self) -> None:
        """Keep telling the gate that the call has closed, even after the caller hangs up."""
        task = asyncio.create_task(_deliver_no(self._id))
        _deliveries.add(task)
        task.add_done_callback(_deliveries.discard)

    async def _post(self, route: str, **body: object) -> Reply:
        reply = await gate.post(route, call=self._id, **body)
        if reply["closed"]:
            self.close()
        self._mirror(reply)
        return reply

    def _mirror(self, reply: Reply) -> None:
        for field, given in reply.get("memory", {}).items():
            if self.closed and field not in names.FACTS:
                continue
            for key, form in names.MEMORY.get(field, {}).items():
                self._write(f"project.{key}", given[form])
        if self.closed:
            return
        for kind, ladder in (("stage", names.STAGES), ("tier", names.TIERS)):
            if reply[kind] in ladder:
                for name in ladder[: ladder.index(reply[kind]) + 1]:
                    self._write(f"project.disclosure_{kind}_{name}", value=True)

    def _write(self, key: str, value: object) -> None:
        if engine.read(key) is None:  # Rasa refuses a second write
            self._memory.set(key, value)


def forget_guess() -> None:
    """Drop the name that the number suggested, and the question that holds it."""
    engine.clear(f"{engine.SESSION_START}.candidate_name")
    engine.clear(f"{engine.SESSION_START}.disclosure_line")


async def say(reply: Reply) -> bool:
    """Say a reply's lines, and report whether it had any."""
    lines = reply.get("say", [])
    for line in lines:
        await engine.say(line, _ENDS_REQUEST if reply["closed"] else None)
    return bool(lines)


def _calling_number() -> str:
    metadata = engine.read("session_started_metadata") or {}
    return str(metadata.get("user_phone") or "")


async def _deliver_no(call_id: str) -> None:
    for seconds in _RETRY_SECONDS:
        await asyncio.sleep(seconds)
        with contextlib.suppress(GateError):
            await gate.post("answer", call=call_id, answer="no")
            return
