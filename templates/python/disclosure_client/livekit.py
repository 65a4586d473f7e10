"""An agent for LiveKit Agents. It relays a call to the gate, which decides all else."""

import asyncio
import logging
import re
import time
from collections.abc import AsyncIterator, Coroutine
from dataclasses import dataclass, field
from typing import Any

from livekit import agents, rtc
from livekit.agents import llm, stt

from . import gate, lines, timing
from .call import WITHHELD, Call, Reply

# What was played, and what LiveKit stores by itself, depend on the order of its steps.
if not (1, 8, 10) <= tuple(map(int, re.findall(r"\d+", agents.__version__))) < (1, 9):
    raise ImportError(
        f"disclosure_client does not fit livekit-agents {agents.__version__}:"
        " run pip install 'livekit-agents>=1.8.10,<1.9'"
    )

_MAX_ALTERNATIVES = 4


@dataclass
class _Answer:
    """Words of the caller's that go to the gate as one event."""

    text: str
    played: list[str]
    readings: list[list[str]] = field(default_factory=list)  # of each transcript, best first

    def alternatives(self) -> list[str]:
        """Return the recogniser's other readings of the whole text."""
        whole = [
            " ".join(piece[rank] if rank < len(piece) else piece[0] for piece in self.readings)
            for rank in range(max(map(len, self.readings), default=0))
        ]
        if not whole or whole[0].split() != self.text.split():  # something has edited the text
            return []
        return [text for text in dict.fromkeys(whole) if text != whole[0]][:_MAX_ALTERNATIVES]


class GuardedAgent(agents.Agent):
    """Takes the job, its caller, the call's context, and then the options of any Agent."""

    def __init__(
        self,
        job: agents.JobContext,
        caller: rtc.RemoteParticipant,
        context: dict[str, str] | None = None,
        **options: Any,
    ) -> None:
        # Words that are not final must reach neither the gate nor the model.
        turns = {**options.pop("turn_handling", {}), "preemptive_generation": {"enabled": False}}
        super().__init__(turn_handling=turns, **options)  # type: ignore[arg-type]
        number = caller.attributes.get("sip.phoneNumber", "")
        self.call = Call(number, context, reports_played=True)
        self._job, self._caller = job, caller
        self._playback, self._speech = timing.Playback(), timing.Speech()
        self._handles: list[agents.voice.SpeechHandle] = []  # of the lines in _playback
        self._readings: list[list[str]] = []
        self._held: _Answer | None = None
        self._heard: dict[str, llm.ChatMessage] = {}
        self._model: gate.ModelTurn | None = None  # set while the model may speak
        self._rounds, self._history_from = 0, 0.0
        self._transferring = self._closed = False
        self._approving, self._exchanging = asyncio.Lock(), asyncio.Lock()
        self._after_lines: asyncio.Task[None] | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    async def on_enter(self) -> None:
        self._job.room.on("sip_dtmf_received", self._on_key)
        self.session.on("user_state_changed", self._on_user_state)
        self.session.on("user_input_transcribed", self._on_transcript)
        self.session.on("agent_state_changed", self._on_agent_state)
        self.session.on("conversation_item_added", self._on_item)
        await self._relay("start")

    async def on_exit(self) -> None:
        self._closed = True
        # What the session says from now on is the next agent's.
        self.session.off("agent_state_changed", self._on_agent_state)
        self._cancel_after_lines()
        self._speech.close()
        async with self._approving:  # a held answer goes first
            await self.call.send("end", played=self._played())

    # What the caller does.

    async def stt_node(self, *args: Any, **options: Any) -> AsyncIterator[stt.SpeechEvent]:
        async for event in agents.Agent.default.stt_node(self, *args, **options):
            texts = [reading.text for reading in event.alternatives]
            if event.type is stt.SpeechEventType.FINAL_TRANSCRIPT and texts and texts[0]:
                self._readings.append(texts)
            yield event

    async def on_user_turn_completed(
        self, turn_ctx: llm.ChatContext, new_message: llm.ChatMessage
    ) -> None:
        # If this turn had to wait behind another, that one has taken its transcripts too.
        began = self._speech.take(new_message.metrics.get("started_speaking_at") or time.time())
        answer = _Answer(new_message.text_content or "", self._playback.played(began))
        answer.readings, self._readings = self._readings, []
        if held := self._held:
            text = f"{held.text} {answer.text}"
            answer = _Answer(text, held.played, held.readings + answer.readings)
        elif not self._may_approve(began):
            await self._hear(new_message, answer)
            return
        async with self._approving:
            self._held = answer
            if await self._speech.goes_on():  # the next turn takes these words, if there is one
                raise agents.StopResponse
            self._held = None
            await self._hear(new_message, answer)

    def _may_approve(self, began: float) -> bool:
        expects = self.call.latest.get("expects")
        return expects in gate.APPROVALS and self._playback.all_played(began)

    def _hear(
        self, message: llm.ChatMessage, answer: _Answer, *, typed: bool = False
    ) -> asyncio.Future[None]:
        self._model, self._rounds = None, 0
        self._cancel_after_lines()  # the gate repeats a transfer or a hang-up if it still holds
        self._withhold(message)
        keys = {"text": answer.text, "alternatives": answer.alternatives(), "played": answer.played}
        return self._relay("speech", livekit_replies=not typed, id=message.id, **keys)

    def _on_key(self, key: rtc.SipDTMF) -> None:
        if key.participant and key.participant.identity == self._caller.identity:
            self._relay("keys", keys=key.digit)

    def _on_user_state(self, event: agents.UserStateChangedEvent) -> None:
        if event.new_state == "speaking":
            self._speech.start(event.created_at)
        elif event.old_state == "speaking":
            self._speech.stop()
        if event.new_state != "away" or self._closed:
            return
        self.session.reset_away_timer()  # or there would be no second silence
        if not (self._exchanging.locked() or self._approving.locked()):  # or they wait for us
            self._held = None
            self._relay("silence")

    def _on_transcript(self, event: agents.UserInputTranscribedEvent) -> None:
        if event.transcript:
            (self._speech.final if event.is_final else self._speech.interim)(event.created_at)

    def _on_item(self, event: agents.ConversationItemAddedEvent) -> None:
        if isinstance(event.item, llm.ChatMessage):
            self._withhold(self.chat_ctx.get_by_id(event.item.id))  # if it is this agent's

    def _withhold(self, item: object) -> None:
        """Blank words that the gate has not seen. LiveKit stores some by itself at a hang-up."""
        if isinstance(item, llm.ChatMessage) and item.role == "user" and item.id not in self._heard:
            self._heard[item.id], item.content = item, [WITHHELD]

    # What the model does.

    async def llm_node(
        self, chat_ctx: llm.ChatContext, tools: list[llm.Tool], model_settings: agents.ModelSettings
    ) -> AsyncIterator[Any]:
        said = [message for message in chat_ctx.messages() if message.role == "user"]
        if said and said[-1].id not in self._heard:  # text input skips on_user_turn_completed
            answer = _Answer(said[-1].text_content or "", self._played())
            await _wait_briefly(self._hear(said[-1], answer, typed=True))
            return
        if not (turn := self._model):
            return
        history, own = self._recent(chat_ctx), llm.ToolContext(tools).function_tools
        history.add_message(role="system", content=turn["context"])
        # They never run here: one response's calls go to the gate together, and into no history.
        tools = tools + [llm.function_tool(_never, raw_schema=t) for t in self.call.tools]
        calls: list[llm.FunctionToolCall] = []
        words = ""
        async for chunk in agents.Agent.default.llm_node(self, history, tools, model_settings):
            if isinstance(chunk, llm.ChatChunk) and chunk.delta:
                calls += chunk.delta.tool_calls
                words += chunk.delta.content or ""
                chunk.delta.tool_calls = [c for c in chunk.delta.tool_calls if c.name in own]
            yield chunk
        self._rounds += 1
        asked = [{"name": c.name, "arguments": c.arguments} for c in calls if c.name not in own]
        if calls and not asked:  # after a tool of your own, the model goes on
            return
        self._model = None
        if asked and self._rounds <= self.session.options.max_tool_steps + 1:
            await _wait_briefly(self._relay("tools", calls=asked, text=turn["text"]))
        else:
            await _wait_briefly(self._relay("resume", said=words))

    def _recent(self, history: llm.ChatContext) -> llm.ChatContext:
        kept = {message.id for message in history.messages() if message.role == "system"}
        items = [i for i in history.items if i.id in kept or i.created_at >= self._history_from]
        return llm.ChatContext(items)

    # What the gate does.

    def _played(self) -> list[str]:
        return self._playback.played(self._speech.began(time.time()))

    def _relay(
        self, kind: str, *, livekit_replies: bool = False, **keys: Any
    ) -> asyncio.Future[None]:
        """Send an event and carry out its reply, in a task that an interruption cannot cancel."""
        event = {"played": self._played(), **keys}
        return self._spawn(self._exchange(kind, event, livekit_replies))

    def _spawn(self, work: Coroutine[None, None, None]) -> asyncio.Future[None]:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return asyncio.shield(task)

    async def _exchange(self, kind: str, keys: dict[str, Any], livekit_replies: bool) -> None:
        if self._transferring:
            return
        began = self._heard[keys["id"]].created_at if kind == "speech" else time.time()
        async with self._exchanging:
            answer = self.call.send(kind, **keys)
            reply = await timing.with_holding_line(answer, self._say_holding_line)
            for event, text in reply.get("rewrite", {}).items():
                if event in self._heard:
                    self._heard[event].content = [text]
            if reply.get("forget"):
                self._history_from = began
                await self.update_chat_ctx(self._recent(self.chat_ctx))
            if self._closed:
                return
            self._carry_out(kind, reply)
            if "model" in reply and not livekit_replies:
                self.session.generate_reply()

    async def _say_holding_line(self) -> None:
        if not self._closed:
            await self.session.say(lines.ONE_MOMENT, add_to_chat_ctx=False)

    def _carry_out(self, kind: str, reply: Reply) -> None:
        has_words = bool(reply.get("say")) or "model" in reply
        if has_words:  # a stray key gets none, and changes nothing
            self._model = reply.get("model")
            self._cancel_after_lines()
        if reply.get("forget") or (has_words and kind not in gate.FROM_AGENT):
            self.session.interrupt(force=True)  # what is still to be said has been overtaken
            self._playback.clear()
            self._handles = []
        handles = [self._say(line) for line in reply.get("say", [])]
        if gate.ends_call(reply) or gate.awaits_played(kind, reply):
            awaited = handles if gate.ends_call(reply) else list(self._handles)
            self._cancel_after_lines()
            self._after_lines = asyncio.create_task(self._follow_up(reply, awaited))

    def _say(self, line: gate.Line) -> agents.voice.SpeechHandle:
        barge_in = False if line.get("no_barge_in") else agents.NOT_GIVEN
        handle = self.session.say(line["text"], allow_interruptions=barge_in)
        handle.add_done_callback(self._on_line_done)
        self._handles.append(handle)
        self._playback.add(handle.id, line)
        return handle

    def _on_agent_state(self, event: agents.AgentStateChangedEvent) -> None:
        if event.new_state == "speaking" and self.session.current_speech:
            self._playback.start(self.session.current_speech.id, event.created_at)

    def _on_line_done(self, handle: agents.voice.SpeechHandle) -> None:
        if not handle.interrupted:
            if handle.chat_items:  # a line whose synthesis failed leaves none
                self._playback.finish(handle.id, time.time())
        elif handle in self._handles:  # LiveKit would go on to the next line, such as a question
            for later in self._handles[self._handles.index(handle) + 1 :]:
                later.interrupt(force=True)

    async def _follow_up(self, reply: Reply, handles: list[agents.voice.SpeechHandle]) -> None:
        """Do what comes after a reply's lines, unless the caller talks over them."""
        for handle in handles:
            await handle
        if any(handle.interrupted for handle in handles):
            return
        if handles and handles[-1].allow_interruptions:
            await self._speech.wait()
        if "transfer" in reply:
            self._transferring = True
            self._spawn(self._transfer(reply["transfer"]["to"]))
        elif reply.get("hang_up"):
            await asyncio.shield(self._job.delete_room())
        elif self._playback.all_played(time.time()):
            self._relay("played")

    def _cancel_after_lines(self) -> None:
        if self._after_lines:
            self._after_lines.cancel()

    async def _transfer(self, to: str) -> None:
        try:
            await self._job.transfer_sip_participant(self._caller, to)
        except Exception as error:  # for a caller who is not on SIP, it is an AssertionError
            logging.getLogger(__name__).warning("call %s: no transfer: %r", self.call.id, error)
            self._transferring = False
            await self._relay("transfer_failed")


async def _wait_briefly(exchange: asyncio.Future[None]) -> None:
    """Wait in llm_node, but not so long that its speech keeps the holding line from playing."""
    await asyncio.wait([exchange], timeout=timing.slow_reply())


async def _never(raw_arguments: dict[str, object]) -> None: ...
