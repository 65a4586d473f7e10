"""Plays calls through an AgentSession: a step on each line of input, and its outcome as output.

The steps and outcomes are those of phone_test.go. Nothing here connects to a LiveKit server.
"""

import asyncio
import json
import os
import sys
from collections.abc import Callable
from typing import Any

from livekit import agents, rtc
from livekit.agents import llm
from livekit.agents.stt import SpeechEventType as Speech
from livekit.agents.testing import fake_job_context
from livekit.rtc._proto import participant_pb2

from disclosure_client import timing
from disclosure_client.livekit import GuardedAgent

from .devices import Ear, Model, Screen, Speaker, Voice, deltas_of


def participant(identity: str, number: str) -> rtc.RemoteParticipant:
    info = participant_pb2.ParticipantInfo(
        identity=identity, attributes={"sip.phoneNumber": number}
    )
    return rtc.RemoteParticipant(participant_pb2.OwnedParticipant(info=info))


@agents.function_tool
async def opening_hours() -> str:
    """A tool of the team's own."""
    return "Open from nine to five."


async def until(done: Callable[[], bool]) -> None:
    """Wait until it has held for a few turns of the loop, since one task may start another."""
    async with asyncio.timeout(60):
        held = 0
        while held < 3:
            await asyncio.sleep(0.001)
            held = held + 1 if done() else 0


class Phone:
    def __init__(self, job: agents.JobContext, step: dict[str, Any]) -> None:
        self.job, self.step, self.caller = job, step, participant("caller", step["Text"])
        self.lines: list[dict[str, str]] = []
        self.prompts: list[str] = []
        self.announced: list[str] = []
        self.speeches: list[agents.voice.SpeechHandle] = []
        self.ear, self.voice, self.speaker = Ear(), Voice(), Speaker(self.holds)
        self.screen = Screen(lambda text: self.note("agent", text))
        self.agent = GuardedAgent(
            job, self.caller, step["Context"], instructions="Be brief.", tools=[opening_hours]
        )
        # The defaults for turns and interruptions would call LiveKit's hosted models.
        self.session: agents.AgentSession[None] = agents.AgentSession(
            stt=self.ear,
            tts=self.voice,
            llm=Model(self.respond),
            vad=None,
            user_away_timeout=3600,
            aec_warmup_duration=0,
            session_close_transcript_timeout=0,
            turn_handling={
                "turn_detection": "stt",
                "endpointing": {"min_delay": 0},
                "interruption": {"mode": "vad", "resume_false_interruption": False},
                "preemptive_generation": {"enabled": True},
            },
        )
        self.session.output.audio = self.speaker
        self.session.output.transcription = self.screen
        self.session.on("speech_created", lambda event: self.speeches.append(event.speech_handle))
        self.session.on("conversation_item_added", self.announce)
        # These two are requests to the server.
        job.delete_room = lambda: self.leave("agent hangs up")  # type: ignore[assignment,method-assign,misc]
        job.transfer_sip_participant = lambda _, to: self.leave("transfer", to)  # type: ignore[assignment,method-assign,misc]

    def note(self, kind: str, text: str = "") -> None:
        self.lines.append({"Kind": kind, "Text": text})

    async def leave(self, kind: str, text: str = "") -> None:
        self.note(kind, text)
        if kind == "transfer" and self.step["TransferFails"]:
            raise AssertionError("Participant must be a SIP participant")  # as LiveKit does

    def announce(self, event: agents.ConversationItemAddedEvent) -> None:
        if isinstance(event.item, llm.ChatMessage) and event.item.role == "user":
            self.announced.append(event.item.text_content or "")

    def holds(self) -> bool:
        return bool(self.step["Hold"]) and self.step["Hold"] in self.screen.text

    def respond(self, history: llm.ChatContext, tools: Any) -> list[llm.ChoiceDelta]:
        schemas = llm.ToolContext(tools).parse_function_tools("openai")
        self.prompts.append(text_of(history) + json.dumps(schemas))
        return deltas_of(self.step["Model"].pop(0)) if self.step["Model"] else []

    async def speak(self, text: str, guess: str) -> None:
        turns = len(self.announced)
        self.ear.hear(Speech.START_OF_SPEECH)
        if guess:
            self.ear.hear(Speech.PREFLIGHT_TRANSCRIPT, guess)
            await until(lambda: self.ear.events.empty() and not self.agent._tasks)
        self.ear.hear(Speech.FINAL_TRANSCRIPT, text, *self.step["Alternatives"] or [])
        self.ear.hear(Speech.END_OF_SPEECH)
        await until(lambda: len(self.announced) > turns or self.is_holding(text))

    def is_holding(self, text: str) -> bool:
        held = self.agent._held
        return bool(self.step["Pause"] and held and held.text.endswith(text))

    async def play(self, step: dict[str, Any]) -> dict[str, Any]:
        self.step, self.lines, self.prompts = step, [], []
        self.voice.broken, text = step["BrokenVoice"], step["Text"]
        os.environ["DISCLOSURE_APPROVAL_PAUSE"] = str(step["Pause"])
        os.environ["DISCLOSURE_SLOW_REPLY"] = str(step["SlowReply"] or 3600)
        timing._TRANSCRIPT_DELAY = step["TranscriptDelay"] or 3600
        match step["Kind"]:
            case "dial":
                await self.session.start(self.agent, record=False)
                await until(lambda: bool(self.speeches))
            case "caller interrupts":  # and recognition is so slow that the next lines could play
                self.step = {**step, "Hold": ""}
                assert self.session.current_speech
                await self.session.current_speech.interrupt()
                await until(self.settled)
                self.step = step
                await self.speak(text, "")
            case "caller":
                await self.speak(text, step["Guess"])
            case "makes a sound":  # which has no transcript yet
                self.ear.hear(Speech.START_OF_SPEECH)
                await until(lambda: self.session.user_state == "speaking")
                self.ear.hear(Speech.END_OF_SPEECH)
                await until(lambda: self.session.user_state == "listening")
            case "transcript arrives":
                turns = len(self.announced)
                self.ear.hear(Speech.FINAL_TRANSCRIPT, text)
                self.ear.hear(Speech.END_OF_SPEECH)
                await until(lambda: len(self.announced) > turns or self.is_holding(text))
            case "waits":  # for something that takes real time
                await until(lambda: bool(self.lines))
            case "caller types":
                await self.session.run(user_input=text)
            case "keys" | "another's keys":
                who = self.caller if step["Kind"] == "keys" else participant("another", "")
                for key in text:
                    self.job.room.emit("sip_dtmf_received", rtc.SipDTMF(0, key, who))
            case "silence" if self.session.user_state != "away":  # LiveKit tells of it only once
                self.session.options.user_away_timeout = 0
                self.session.reset_away_timer()
                self.session.options.user_away_timeout = 3600
            case "hand-off":
                self.session.update_agent(agents.Agent(instructions="Take over."))
                await until(lambda: self.agent.call.ended)
                await until(lambda: self.session._next_activity is None)  # the swap is over
                await self.session.wait_for_idle()
            case "line ends":
                self.speaker.finish()
            case "caller hangs up":
                if text:  # in mid-turn
                    self.ear.hear(Speech.START_OF_SPEECH)
                    self.ear.hear(Speech.FINAL_TRANSCRIPT, text)
                    await until(self.ear.events.empty)
                await self.session.aclose()
        await until(self.settled)
        return {
            "Lines": self.lines,
            "Prompts": self.prompts,
            "Held": self.speaker.held,
            "History": text_of(self.agent.chat_ctx),
            "Transcript": text_of(self.session.history),
            "Announced": self.announced,
        }

    def settled(self) -> bool:
        if self.agent._tasks or not (self.speaker.held or all(s.done() for s in self.speeches)):
            return False
        after = self.agent._after_lines
        return not after or after.done() or self.speaker.held or self.agent._speech.is_under_way()


def text_of(history: llm.ChatContext) -> str:
    return json.dumps(history.to_dict(exclude_metrics=True)["items"], default=str)


async def main() -> None:
    with fake_job_context() as job:
        phone = None
        while line := await asyncio.to_thread(sys.stdin.readline):
            step = json.loads(line)
            if step["Kind"] == "dial":
                os.environ["DISCLOSURE_GATE_URL"] = step["Gate"]
                phone = Phone(job, step)
            assert phone
            print(json.dumps(await phone.play(step)), flush=True)


asyncio.run(main())
