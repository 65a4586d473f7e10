"""An agent for LiveKit Agents 1.8.10. It relays a call to the gate, which decides all else."""

import asyncio
import time
from collections.abc import AsyncIterator, Coroutine
from itertools import takewhile
from typing import Any

from livekit import agents, rtc
from livekit.agents import llm

from . import gate
from .call import WITHHELD, Call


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
        self.call = Call(caller.attributes.get("sip.phoneNumber", ""), context)
        self._job, self._caller = job, caller
        self._heard: dict[str, llm.ChatMessage] = {}
        self._lines: dict[str, agents.voice.SpeechHandle] = {}
        self._model: gate.ModelTurn | None = None  # set while the model has the floor
        self._rounds, self._history_from = 0, 0.0
        self._tasks: set[asyncio.Task[None]] = set()

    async def on_enter(self) -> None:
        self._job.room.on("sip_dtmf_received", self._on_key)
        self.session.on("user_state_changed", self._on_user_state)
        self.session.on("conversation_item_added", self._on_item)
        await self._relay("start")

    async def on_exit(self) -> None:
        await self._relay("end")

    async def on_user_turn_completed(
        self, turn_ctx: llm.ChatContext, new_message: llm.ChatMessage
    ) -> None:
        await self._hear(new_message)

    def _on_key(self, key: rtc.SipDTMF) -> None:
        if key.participant and key.participant.identity == self._caller.identity:
            self._relay("keys", keys=key.digit)

    def _on_user_state(self, event: agents.UserStateChangedEvent) -> None:
        if event.new_state == "away" and not self.call.ended:
            self.session.reset_away_timer()  # or there would be no second silence
            self._relay("silence")

    def _on_item(self, event: agents.ConversationItemAddedEvent) -> None:
        if isinstance(event.item, llm.ChatMessage):
            self._withhold(self.chat_ctx.get_by_id(event.item.id))  # if it is this agent's

    def _withhold(self, item: object) -> None:
        """Blank words that the gate has not seen. LiveKit stores some by itself at a hang-up."""
        if isinstance(item, llm.ChatMessage) and item.role == "user" and item.id not in self._heard:
            self._heard[item.id], item.content = item, [WITHHELD]

    def _hear(self, message: llm.ChatMessage) -> asyncio.Future[None]:
        text, self._model, self._rounds = message.text_content or "", None, 0
        self._withhold(message)
        return self._relay("speech", id=message.id, text=text)

    async def llm_node(
        self, chat_ctx: llm.ChatContext, tools: list[llm.Tool], model_settings: agents.ModelSettings
    ) -> AsyncIterator[Any]:
        said = [message for message in chat_ctx.messages() if message.role == "user"]
        if said and said[-1].id not in self._heard:  # text input skips on_user_turn_completed
            await self._hear(said[-1])
            if self._model:
                self.session.generate_reply()
            return
        if not (turn := self._model):
            return
        history, own = self._recent(chat_ctx), llm.ToolContext(tools).function_tools
        history.add_message(role="system", content=turn["context"])
        # They never run here: one response's calls go to the gate together, and into no history.
        tools = tools + [llm.function_tool(_never, raw_schema=t) for t in self.call.tools]
        calls: list[llm.FunctionToolCall] = []
        async for chunk in agents.Agent.default.llm_node(self, history, tools, model_settings):
            if isinstance(chunk, llm.ChatChunk) and chunk.delta:
                calls += chunk.delta.tool_calls
                chunk.delta.tool_calls = [c for c in chunk.delta.tool_calls if c.name in own]
            yield chunk
        self._rounds += 1
        asked = [{"name": c.name, "arguments": c.arguments} for c in calls if c.name not in own]
        if asked and self._rounds <= self.session.options.max_tool_steps + 1:
            await self._relay("tools", calls=asked, text=turn["text"])
        elif asked or not calls:  # after a tool of your own, the model goes on
            await self._relay("resume")

    def _recent(self, history: llm.ChatContext) -> llm.ChatContext:
        kept = {message.id for message in history.messages() if message.role == "system"}
        items = [i for i in history.items if i.id in kept or i.created_at >= self._history_from]
        return llm.ChatContext(items)

    def _relay(self, kind: str, **keys: Any) -> asyncio.Future[None]:
        # A line whose synthesis failed is not marked as interrupted, but leaves no item.
        whole = {i for i, s in self._lines.items() if s.chat_items and not s.interrupted}
        played = list(takewhile(whole.__contains__, self._lines))
        return self._spawn(self._exchange(kind, played=played, **keys))

    def _spawn(self, work: Coroutine[None, None, None]) -> asyncio.Future[None]:
        """Start work that an interruption cannot cancel."""
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return asyncio.shield(task)

    async def _exchange(self, kind: str, **keys: Any) -> None:
        began = self._heard[keys["id"]].created_at if kind == "speech" else time.time()
        reply = await self.call.send(kind, **keys)
        for event, text in reply.get("rewrite", {}).items():
            if event in self._heard:
                self._heard[event].content = [text]
        if self.call.ended:
            return
        if reply.get("forget"):
            self._history_from = began
            await self.update_chat_ctx(self._recent(self.chat_ctx))
        if (lines := reply.get("say", [])) or kind != "keys":  # a stray key changes nothing
            self._model = reply.get("model")
        if reply.get("forget") or (kind not in ("tools", "resume") and (lines or "model" in reply)):
            self.session.interrupt(force=True)  # what is still to be said has been overtaken
            self._lines = {}
        self._lines |= {line["id"]: self.session.say(line["text"]) for line in lines}
        if "model" in reply and kind != "speech":  # LiveKit starts the reply to speech itself
            self.session.generate_reply()
        if "transfer" in reply or reply.get("hang_up"):
            self._spawn(self._leave(reply))

    async def _leave(self, reply: gate.Reply) -> None:
        await asyncio.gather(*self._lines.values())
        if "transfer" in reply:
            await self._job.transfer_sip_participant(self._caller, reply["transfer"]["to"])
        else:
            await self._job.delete_room()


async def _never(raw_arguments: dict[str, object]) -> None: ...
