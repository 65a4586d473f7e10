"""Sends a call's events to the gate, and carries out its replies. The gate decides all else."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import structlog
import yaml

from lib.disclosure import gate

if TYPE_CHECKING:
    from lib.disclosure.engine import Turn

NAMES = yaml.safe_load(Path(__file__).with_name("names.yml").read_bytes())
NO_NOTE = gate.ModelTurn(text="", context="")
NO_TRANSFER = "caller_check"  # the skill that stands in for a missing handoff.skill
_OUTAGE = gate.ModelTurn(text="", context="Accounts are out of reach. Give only general help.")
_NOT_ME = {"name": "disclosure_answer", "arguments": {"meaning": "someone_else"}}


@dataclass
class Call:
    """What is kept between turns. The floats are times, like those of Rasa's events."""

    id: str = field(default_factory=lambda: uuid4().hex)
    seq: int = 0
    begun: bool = False
    ended: bool = False
    down: bool = False  # the last event did not get through
    disowned: bool = False  # nor did a "that is not me"
    expects: str = ""
    waiting: dict[str, Any] = field(default_factory=dict)  # skills that a precondition holds up
    rewrites: dict[str, tuple[str, float]] = field(default_factory=dict)
    history_from: float = 0
    playback_from: float = 0
    last_turn_end: float = 0


class Relay:
    """One turn's exchange with the gate."""

    def __init__(self, turn: "Turn", call: Call, played: list[str]) -> None:
        self.turn, self.call, self.played = turn, call, played
        self.model: gate.ModelTurn | None = None  # set while Rasa and its model may go on
        self.hang_up = False

    async def hear(self, event_id: str, text: str, keys: object) -> None:
        """Relay a message from the channel."""
        if keys:
            self.turn.rewrite(event_id, "")
            await self.send("keys", id=event_id, keys=str(keys))
        elif text in ("/session_end", "/silence_timeout", "/vaig_event_noUserInput"):
            await self.send("end" if text == "/session_end" else "silence")
        elif is_speech(text):
            await self.send("speech", id=event_id, text=text)

    async def send(self, kind: str, **keys: object) -> None:
        """Send an event, after whatever an outage kept from the gate."""
        call, event = self.call, {"type": kind, "played": self.played, **keys}
        call.ended, self.played = kind == "end", []
        if kind != "keys":  # a stray key must not take a request away from the model
            self.model = None
        try:
            if not call.begun:
                await self._exchange(_start(self.turn.metadata))
            if call.disowned:
                await self._exchange({"type": "tools", "calls": [_NOT_ME]})
                call.disowned = False
            if kind != "start":
                await self._exchange(event)
        except gate.GateError as error:
            structlog.get_logger().warning("disclosure.gate_failed", reason=str(error))
            await self._fail(event)

    async def _exchange(self, event: dict[str, Any]) -> None:
        call = self.call
        call.seq += 1
        event = {"call": call.id, "id": uuid4().hex, "seq": call.seq, **event}
        reply = await gate.turn(event, tries=1 if call.down else 3)
        for event_id, text in reply.get("rewrite", {}).items():
            self.turn.rewrite(event_id, "" if "keys" in event else text)  # keys leave no trace
        if call.begun and reply.get("forget"):
            self.turn.forget(skills=True)
        call.begun, call.down, call.expects = True, False, reply.get("expects", "")
        self._mirror(reply)
        self.hang_up |= reply.get("hang_up", False)
        if (lines := reply.get("say", [])) or "model" in reply:
            self.model = reply.get("model")
        for line in lines:
            await self.turn.say(line, asks=bool(call.expects) and line is lines[-1])
        if "transfer" in reply:
            self.turn.remember({"disclosure_transfer_to": reply["transfer"]["to"]})
        if "skill" in reply or "transfer" in reply:
            self.turn.due_skill, self.model = reply.get("skill", NO_TRANSFER), self.model or NO_NOTE

    def _mirror(self, reply: gate.Reply) -> None:
        """Make project memory say where the call stands."""
        closed, given = reply["closed"], reply.get("memory", {})
        values = {"disclosure_call": self.call.id, "disclosure_closed": closed or None}
        for kind, held in (("stage", reply["stage"]), ("tier", reply["tier"])):
            top = NAMES[kind].index(held) if held in NAMES[kind] and not closed else -1
            for i, name in enumerate(NAMES[kind]):
                values[f"disclosure_{kind}_{name}"] = i <= top or None
        for key, (name, form) in NAMES["memory"].items():
            if closed and name not in NAMES["facts"]:
                values[key] = None
            elif name in given:
                values[key] = given[name][form]
        self.turn.remember(values)

    async def _fail(self, event: dict[str, Any]) -> None:
        """Treat the call as closed until the gate is back. Public skills go on."""
        call, kind = self.call, event["type"]
        first, call.down = not call.down, True
        meanings = [tool["arguments"].get("meaning") for tool in event.get("calls", [])]
        call.disowned |= "someone_else" in meanings or "joint_holder" in meanings
        if first:
            self.turn.forget(skills=False)
        self._mirror(gate.Reply(stage="", tier="", closed=True))
        if call.expects == "factor":
            self.turn.rewrite(self.turn.latest_input, "")
        # The model must neither hear a secret nor speak between a read-back and its yes.
        gates_own = call.expects in ("factor", "approval") or (first and call.expects)
        if kind in ("silence", "played") or (kind == "speech" and not gates_own):
            self.model = _OUTAGE
        elif call.expects == "approval" and first:  # it may be only the reply that was lost
            await self.turn.respond("utter_disclosure_pending")
        elif kind not in ("end", "resume") and (first or kind != "keys"):
            await self.turn.respond("utter_disclosure_unavailable")


def is_speech(text: str | None) -> bool:
    """Tell the caller's words from a channel's signal."""
    return bool(text and not text.startswith(("/session_", "/silence_timeout", "/vaig_event_")))


def _start(metadata: dict[str, Any]) -> dict[str, Any]:
    given = {**(metadata.get("extra") or {}), **metadata}
    outbound = str(given.get("direction")).startswith("outbound")
    number = given.get("bot_phone" if outbound else "user_phone") or ""
    context = {key: value for key, value in given.items() if isinstance(value, str)}
    return {"type": "start", "id": "start", "number": str(number), "context": context}
