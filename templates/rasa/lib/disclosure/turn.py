"""One of Rasa's turns, under the relay."""

import copy
import time
from dataclasses import asdict, replace
from types import SimpleNamespace
from typing import Any

from rasa.agents.schemas.agent_tool_schema import AgentToolSchema
from rasa.core.channels.voice_stream.call_state import _call_state
from rasa.core.voice.dtmf import ActiveDTMFCollect
from rasa.dialogue_understanding.stack.dialogue_stack import DialogueStack
from rasa.dialogue_understanding.stack.frames.flow_stack_frame import FlowStackFrameType
from rasa.mantle.default_skills import DEFAULT_SESSION_START
from rasa.mantle.orchestration.orchestrator import Orchestrator
from rasa.mantle.orchestration.responses import AgentResponse, TurnResult
from rasa.mantle.orchestration.turn_context import current_turn_context
from rasa.mantle.state.turn import IncomingTurnTrigger as Trigger
from rasa.shared.core import events as ev
from rasa.tracing.turn import get_current_turn_input_anchor

from lib.disclosure import caller, gate, handoff
from lib.disclosure.relay import NAMES, NO_NOTE, PLAYED, SILENCE, Call, Relay, is_speech
from lib.disclosure.stream import BEGAN, Stream

_STATE, _LINE = "caller_check.call", "disclosure_line"  # a memory key, and a line's metadata key
KEYS = ActiveDTMFCollect(field_name="gate", length=1, finish_on_key=None, allow_audio_input=True)
_TOOLS = {tool["name"]: AgentToolSchema(strict=False, **tool) for tool in NAMES["tools"]}
_USE_TOOLS = "Whatever one of your tools does is supported, though no skill lists it."
_TOOL_RESULT = "Passed on. The last system message says where the call stands."
_MAX_ROUNDS = 10  # between the model and the gate, in one turn


class Turn(Orchestrator):
    """One turn. The gate hears the caller first, and Rasa goes on only if it says so."""

    def __init__(self, plain: Any, handle: Any) -> None:
        executor, prompts = plain._skill_executor, plain._prompt_constructor
        super().__init__(executor, prompts, plain._static_data)
        self.context, self.handle, self.tracker = current_turn_context(), handle, handle.tracker
        self.call, self.stream = stored_call(self.tracker), Stream.current()
        self.relay = Relay(self, self.call, self._played())
        self.latest_input = self.due_skill = self._ended_skill = ""
        self._needs: list[dict[str, str]] = []
        self._assemble, prompts._assemble_messages = prompts._assemble_messages, self._prompt
        self._advance, executor.advance_steps = executor.advance_steps, self._advance_steps
        self._activate = executor._activate_with_preconditions
        executor._activate_with_preconditions = self._activate_or_wait
        executor._activate_default_completed_for = self._note_end

    async def run(self, turn: Any) -> Any:
        if voice := _call_state.get(None):  # 3.21.0 drops a streaming call that lacks this slot
            seconds = self.tracker.get_slot("silence_timeout") or voice.silence_timeout
            self._write("silence_timeout", seconds)
        self._scrub()
        try:
            result = await self._converse(turn)
        finally:
            self.relay.blank_passphrases()
        if result.hangup_requested or self.relay.hang_up:
            await self.relay.send("end")
            result = await self._hang_up(self.context.output_channel)
        self.call.last_turn_end = time.time()
        self._write(_STATE, asdict(self.call))
        return result

    async def _converse(self, turn: Any) -> Any:
        relay, result, new, cut = self.relay, TurnResult(), self._utterances()[-1:], False
        if turn.trigger is Trigger.SESSION_START or turn.text == "/session_start":
            opening = {"trigger": Trigger.SESSION_START, "suppress_llm_user_message": True}
            turn, new, relay.model = turn.model_copy(update=opening), [], NO_NOTE
        elif turn.trigger is Trigger.SILENCE_TIMEOUT:
            new = [ev.UserUttered(SILENCE)]
        elif turn.text == PLAYED:
            new = [ev.UserUttered(PLAYED)]
        for _ in range(_MAX_ROUNDS):
            for utterance in new:
                await self._hear(utterance)
            if relay.model is None and not self._needs:
                break
            if new:  # less its secret, and less the keys or silence that the gate has taken
                theirs = self.call.down or (relay.model is NO_NOTE and not self.due_skill)
                trigger = turn.trigger if theirs else Trigger.USER_MESSAGE
                turn = turn.model_copy(update={"text": new[-1].text, "trigger": trigger})
            seen = len(self._utterances())
            # No step of a skill may take an answer to the gate's question for its own.
            hold = not (self.due_skill or self._needs) and (
                cut or (new and is_asking(self.tracker))
            )
            outcome = await self._iterate_turn(self.handle, turn, reconsider=bool(hold))
            new, cut = self._utterances()[seen:], outcome is None
            if cut:  # Rasa took more input, and stopped the audio
                turn = self.context.turn
                continue
            result, was_asked, relay.model = outcome, relay.model, None
            if result.cancelled or result.hangup_requested:
                break
            turn = turn.model_copy(update={"trigger": Trigger.USER_MESSAGE})
            if not await self._report() and was_asked and self._has_finished_speaking():
                await relay.send("resume", said=self._last_words())
        return result

    async def _hang_up(self, channel: Any) -> Any:
        """Rasa's own hang-up raises on two channels, and would bar a Twilio number for good."""
        if channel.name() == "twilio_voice":
            channel.messages.append({"text": "", "custom": {"hangup": True}})
        elif channel.name() == "jambonz":
            await channel.hangup(self.context.sender_id)
        elif self.stream:
            await self.stream.hang_up(self.context.sender_id)
        return TurnResult(hangup_requested=channel.name() not in ("twilio_voice", "jambonz"))

    async def _hear(self, utterance: Any) -> None:
        self.latest_input, text = str(utterance.timestamp), utterance.text or ""
        field = next((c["name"] for c in utterance.parse_data.get("commands") or []), None)
        value = utterance.metadata.get("value")
        keys = value if text == "/vaig_event_DTMF" else field and text
        if self._starting_up() and text != "/session_end":
            self.relay.model = NO_NOTE
        elif field and field != KEYS.field_name:  # a skill collects these keys
            await self.relay.send("played")
            self.relay.model = NO_NOTE
        else:
            await self.relay.hear(self.latest_input, text, keys, value)

    def _last_response(self) -> Any:
        """Return what the model or a skill has said, if nothing has happened since."""
        said = self.tracker.get_last_event_for((ev.BotUttered, ev.UserUttered, ev.ActionExecuted))
        return said if isinstance(said, ev.BotUttered) and _LINE not in said.metadata else None

    def _last_words(self) -> str:
        said = self._last_response()
        return str(said.text) if said else ""

    def _has_finished_speaking(self) -> bool:
        """Report whether the model or a skill spoke last, and no skill awaits an answer."""
        said = self._last_response()
        if self.call.down or not said:
            return False
        asks = said.text.strip().endswith("?") or "utter_action" in said.metadata
        collects = self._skill_executor.active_collect_step(self.handle)
        return not (self.handle.stack_depth and (asks or collects))

    def _starting_up(self) -> bool:
        return not self.call.begun and self.handle.active_skill_id == DEFAULT_SESSION_START

    async def _advance_steps(self, handle: Any, **options: Any) -> Any:
        while self.relay.model or self._needs:
            if self.due_skill:
                self._start_due_skill()
            if response := await self._advance(handle, **options):
                self._ended_skill = ""  # it ended in action_listen, so it awaits an answer
                return response
            if not await self._report():
                return None
        return AgentResponse(text="")  # ends the turn with no model call

    async def _report(self) -> bool:
        """Tell the gate of one thing that the skills have done, if there is any."""
        ended, self._ended_skill = self._ended_skill, ""
        if self._needs:
            await self.relay.send("need", **self._needs.pop(0))
        elif handoff.take_failure():
            await self.relay.send("transfer_failed")
        elif not (self.call.begun or self.call.down or self._starting_up()):
            await self.relay.send("start")
        elif ended and not self.handle.stack_depth:
            await self.relay.send("resume", skill=ended, said=self._last_words())
        else:
            return False
        return True

    def _unmet(self, target: str) -> Any:
        """Return the stage or tier that a skill requires, if the call lacks it."""
        catalog, held = self._static_data.skill_catalog, self.tracker.get_slot
        skill = catalog.skill_by_id(target) or catalog.owning_skill_for_target_id(target)
        goal = NAMES["preconditions"].get(skill and skill.precondition, {})
        return {k: v for k, v in goal.items() if not held(f"project.disclosure_{k}_{v}")}

    def _activate_or_wait(self, target: str, handle: Any, memory: Any, **how: Any) -> Any:
        """Keep a skill off the stack, with all that waits for it, until the gate names it."""
        if not (goal := self._unmet(target)):
            return self._activate(target, handle, memory, **how)
        self.call.waiting[target] = (handle.stack.as_dict(), how)
        self._needs.append({"skill": target, **goal})
        self.tracker.update_stack(DialogueStack.empty())
        return True

    def _start_due_skill(self) -> None:
        target, self.due_skill = self.due_skill, ""
        frames, how = self.call.waiting.pop(target, ([], {}))
        how = {k: FlowStackFrameType(v) if "frame_type" in k else v for k, v in how.items()}
        self.tracker.update_stack(DialogueStack.from_dict(frames))
        memory = self._skill_executor.current_memory_values(self.handle)
        self._activate_or_wait(target, self.handle, memory, **how)

    def _note_end(self, frame: Any, _: Any) -> None:
        if frame and not frame.skill_id.startswith("default_"):
            self._ended_skill = frame.skill_id

    def _prompt(self, context: Any, system: str) -> Any:
        """Build any kind of prompt from the history that the model may still see."""
        events = [e for e in self._session() if e.timestamp >= self.call.history_from]
        events = [e for e in events if not isinstance(e, ev.UserUttered) or is_speech(e.text)]
        turn = context.turn.model_copy(update={"text": ""})  # the history has it, less secrets
        tracker = SimpleNamespace(events=events)
        return self._assemble(replace(context, tracker=tracker, turn=turn), system)

    def _build_llm_call(self, *args: Any, **options: Any) -> Any:
        messages, tools, gated = super()._build_llm_call(*args, **options)
        note = f"{(self.relay.model or NO_NOTE)['context']}\n\n{_USE_TOOLS}".strip()
        tools = [*(tool for tool in tools if tool.name not in _TOOLS), *_TOOLS.values()]
        return [*messages, {"role": "system", "content": note}], tools, gated

    async def _dispatch_tool_calls(self, calls: list[Any], *args: Any) -> None:
        ours, relayed = [call for call in calls if call.tool_name in _TOOLS], []
        for call in ours:
            name, given = call.tool_name, call.tool_args
            ids = {"tool_call_id": call.id, "tool_batch_id": ours[0].id}
            self.tracker.update(ev.ToolExecuted(name, given, "local", _TOOL_RESULT, metadata=ids))
            relayed.append({"name": name.removeprefix("disclosure_do_"), "arguments": given})
        more = any(call.tool_name in ("activate", "cannot_help") for call in calls)
        if ours:
            text = (self.relay.model or NO_NOTE)["text"]
            await self.relay.send("tools", calls=relayed, text=text, more=more)
        await super()._dispatch_tool_calls([call for call in calls if call not in ours], *args)
        if more and self.handle.stack_depth:  # the model has also started a skill
            self.relay.model = self.relay.model or NO_NOTE
        if ours:  # the gate has already said what comes next
            self._ended_skill = ""

    def opening(self) -> dict[str, Any]:
        """Return the keys of the start event."""
        metadata = self.tracker.get_slot("session_started_metadata") or {}
        channel = self.context.output_channel.name()
        return {
            "number": caller.number(channel, metadata),
            "context": caller.context(channel, metadata),
            "reports_played": self.stream is not None,
        }

    def has_skill(self, name: str | None) -> bool:
        catalog = self._static_data.skill_catalog
        return bool(
            name and (catalog.skill_by_id(name) or catalog.owning_skill_for_target_id(name))
        )

    async def say(self, line: gate.Line, *, asks: bool) -> None:
        starts = self.stream.next_audio_at() if self.stream else 0
        await self.context.send(line["text"], variant_metadata={_LINE: line["id"], "asks": asks})
        if self.stream:
            # A hook may have put other words in the line's place, or a barge-in cut it short.
            said = self.tracker.get_last_event_for(ev.BotUttered)
            whole = said and said.metadata.get(_LINE) == line["id"]
            whole = whole and not self.context.is_interrupted
            self.stream.add_line(line, said.event_id if whole else None, starts)

    async def respond(self, name: str) -> None:
        text = self._skill_executor.resolve_response_name(name, self.handle).text
        await self.context.send(text, response_name=name)

    def remember(self, values: dict[str, Any]) -> None:
        """Write project memory, and end the skills if one has lost its precondition."""
        for key, value in values.items():
            self._write(f"project.{key}", value)
        if any(self._unmet(frame.skill_id) for frame in self.handle.stack.frames):
            self.tracker.update_stack(DialogueStack.empty())

    def forget(self, *, skills: bool) -> None:
        """Drop the earlier turns, and if asked, the skills and all that they have remembered."""
        self.call.history_from = max((u.timestamp for u in self._utterances()), default=0)
        if skills:
            self.call.waiting.clear()
            self.tracker.update_stack(DialogueStack.empty())
            written = [e.key for e in self._session() if isinstance(e, ev.MemorySet)]
            for key in written[written.index("project.disclosure_call") :]:
                self._write(key, None)

    def rewrite(self, event_id: str, text: str) -> None:
        self.call.rewrites[event_id] = (text, time.time())
        self._scrub()

    def _scrub(self) -> None:
        """Take secrets out of the caller's words, and out of what the model made of them."""
        until = 0.0
        for event in self._session():
            if isinstance(event, ev.UserUttered) and str(event.timestamp) in self.call.rewrites:
                event.text, until = self.call.rewrites[str(event.timestamp)]
                event.parse_data = {"text": event.text, "intent": event.intent, "entities": []}
                for key in ("merged_transcripts", "value", "asr"):
                    event.metadata.pop(key, None)
            elif isinstance(event, ev.UserInputSuppressed) and self.call.expects == "factor":
                event.text = ""
            elif isinstance(event, ev.ToolExecuted) and event.timestamp <= until:
                event.arguments = {}
            elif isinstance(event, ev.BotUttered) and event.timestamp <= until:
                event.text = event.text if _LINE in event.metadata else ""

    def _played(self) -> list[str]:
        """Return the gate's lines that were played to their end before this input came."""
        anchor = get_current_turn_input_anchor()
        came = time.time() - (time.monotonic() - anchor.triggered_at_monotonic if anchor else 0)
        if self.stream:
            played = self.stream.played(self.context.turn.metadata.get(BEGAN, came))
            return [line for line in self._lines_since(0) if line in played]
        # This channel reports no playback, so a line counts as played once its turn is over.
        if came < self.call.last_turn_end:
            return []
        since, self.call.playback_from = self.call.playback_from, time.time()
        return self._lines_since(since)

    def _lines_since(self, since: float) -> list[str]:
        """Return the gate's lines, less any question after which the model or a skill spoke."""
        said: list[Any] = []
        for event in self._session():
            if not isinstance(event, ev.BotUttered) or event.timestamp <= since:
                continue
            if _LINE in event.metadata:
                said.append(event)
            else:  # a yes may be to these words
                said = [line for line in said if not line.metadata["asks"]]
        return [line.metadata[_LINE] for line in said]

    def _session(self) -> list[Any]:
        events = list(self.tracker.events)
        starts = (i for i, event in enumerate(events) if isinstance(event, ev.SessionStarted))
        return events[max(starts, default=0) :]

    def _utterances(self) -> list[Any]:
        spoken = (event for event in self._session() if isinstance(event, ev.UserUttered))
        return [event for event in spoken if not event.metadata.get("discarded")]

    def _write(self, key: str, value: object) -> None:
        if self.tracker.get_slot(key) != value:
            self.handle.apply_events([ev.create_memory_write_event(key, value)])


def stored_call(tracker: Any) -> Call:
    return Call(**copy.deepcopy(tracker.get_slot(_STATE) or {}))


def is_asking(tracker: Any) -> bool:
    """Report whether the last thing said was a question of the gate's."""
    said = tracker.get_last_event_for(ev.BotUttered)
    return bool(said and said.metadata.get("asks"))
