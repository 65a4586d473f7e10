"""Sends a call's events to the gate, and carries out its replies. The gate decides all else."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import structlog
import yaml

from lib.disclosure import gate, timing

if TYPE_CHECKING:
    from lib.disclosure.turn import Turn

NAMES = yaml.safe_load(Path(__file__).with_name("names.yml").read_bytes())
NO_NOTE = gate.ModelTurn(text="", context="")
PLAYED = "/disclosure_played"  # stands for the input of a turn that the end of a line has begun
SILENCE = "/silence_timeout"
_OUTAGE = gate.ModelTurn(text="", context="Accounts are out of reach. Give only general help.")
_MASKED = "[secret]"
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
    ending: dict[str, Any] = field(default_factory=dict)  # a transfer or hang-up, after the lines
    transferring: bool = False  # the hand-off skill has been started, and nothing has come of it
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
        self._may_hold_passphrase: set[str] = set()  # the IDs of speech events

    async def hear(self, event_id: str, text: str, keys: object, value: Any) -> None:
        """Relay a message from the channel. AudioCodes gives a value with some of its signals."""
        if keys:
            self.turn.rewrite(event_id, "")
            await self.send("keys", id=event_id, keys=str(keys))
        elif text == "/session_end":
            await self.send("end")
        elif text in (SILENCE, "/vaig_event_noUserInput"):
            # A caller who is still here after a hand-off has not been put through.
            await self.send("transfer_failed" if self.call.transferring else "silence")
        elif text == "/vaig_event_transferStatus":
            if isinstance(value, dict) and value.get("status") == "failed":
                await self.send("transfer_failed")
        elif text == PLAYED:
            await (self._end_call() if self.call.ending else self.send("played"))
        elif is_speech(text):
            await self.send("speech", id=event_id, text=text)
            if self.model and self.model.get("secret"):
                self._may_hold_passphrase.add(event_id)

    def blank_passphrases(self) -> None:
        """Blank what the gate has yet to rewrite, since a turn cannot be changed once stored."""
        for event_id in self._may_hold_passphrase:
            self.turn.rewrite(event_id, _MASKED)

    async def send(self, kind: str, **keys: object) -> None:
        """Send an event, after whatever an outage kept from the gate."""
        call, event = self.call, {"type": kind, "played": self.played, **keys}
        call.ended, self.played = kind == "end", []
        if kind != "keys":  # a stray key must not take a request away from the model
            self.model = None
        if kind in ("speech", "silence", "transfer_failed"):
            call.ending = {}  # the gate says it again if it still holds
        try:
            if not call.begun:
                await self._exchange({"type": "start", "id": "start", **self.turn.opening()})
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
        answer = gate.turn(event, tries=1 if call.down else 3)
        if self.turn.stream and not call.ended:  # other channels would say it along with the reply
            answer = timing.with_holding_line(answer, self._say_holding_line)
        reply = await answer
        for event_id, text in reply.get("rewrite", {}).items():
            self._may_hold_passphrase.discard(event_id)
            self.turn.rewrite(event_id, "" if "keys" in event else text)  # keys leave no trace
        if call.begun and reply.get("forget"):
            self.turn.forget(skills=True)
        call.begun, call.down, call.expects = True, False, reply.get("expects", "")
        self._mirror(reply)
        await self._carry_out(event["type"], reply)

    async def _say_holding_line(self) -> None:
        await self.turn.respond("utter_disclosure_one_moment")

    async def _carry_out(self, kind: str, reply: gate.Reply) -> None:
        call, stream, lines = self.call, self.turn.stream, reply.get("say", [])
        if lines or "model" in reply:
            self.model, call.ending, call.transferring = reply.get("model"), {}, False
            if stream:
                stream.begin_reply(reply, follows=kind in gate.FROM_AGENT)
        for line in lines:
            await self.turn.say(line, asks=bool(call.expects) and line is lines[-1])
        if gate.ends_call(reply):
            call.ending = {"transfer": reply.get("transfer"), "skill": reply.get("skill")}
        elif "skill" in reply:
            self._start_skill(reply["skill"])
        if stream and ((lines and call.ending) or gate.awaits_played(kind, reply)):
            stream.report_when_played()
        elif gate.ends_call(reply):
            await self._end_call()

    async def _end_call(self) -> None:
        ending, self.call.ending = self.call.ending, {}
        if not ending["transfer"]:
            self.hang_up = True
        elif self.turn.has_skill(ending["skill"]):
            self.call.transferring = True
            self.turn.remember({"disclosure_transfer_to": ending["transfer"]["to"]})
            self._start_skill(ending["skill"])
        else:
            await self.send("transfer_failed")

    def _start_skill(self, name: str) -> None:
        self.turn.due_skill, self.model = name, self.model or NO_NOTE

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
        first, call.down, call.transferring = not call.down, True, False
        meanings = [tool["arguments"].get("meaning") for tool in event.get("calls", [])]
        call.disowned |= "someone_else" in meanings or "joint_holder" in meanings
        if first:
            self.turn.forget(skills=False)
        self._mirror(gate.Reply(stage="", tier="", closed=True))
        if call.expects == "factor":
            self.turn.rewrite(self.turn.latest_input, "")
        # The model must neither hear a secret nor speak between a read-back and its yes.
        gates_own = call.expects in ("factor", *gate.APPROVALS) or (first and call.expects)
        if kind == "silence" or (kind == "speech" and not gates_own):
            self.model = _OUTAGE
        elif call.expects in gate.APPROVALS and first:  # it may be only the reply that was lost
            await self.turn.respond("utter_disclosure_pending")
        elif kind not in ("end", "resume", "played") and (first or kind != "keys"):
            await self.turn.respond("utter_disclosure_unavailable")


def is_speech(text: str | None) -> bool:
    """Tell the caller's words from a channel's signal."""
    return bool(text and not text.startswith(("/session_", "/vaig_event_", SILENCE, PLAYED)))
