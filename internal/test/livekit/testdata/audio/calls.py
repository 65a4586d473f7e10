"""An agent's worker and its callers, who meet in the rooms of a real LiveKit server.

Each line of input is an order and each line of output an event, as audio_test.go has them.
"""

import asyncio
import functools
import json
import os
import sys
from collections import deque
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
from livekit import agents, api, rtc
from livekit.agents import inference, llm

from disclosure_client.livekit import GuardedAgent

from ..devices import Model, deltas_of
from . import speech

MODELS = Path(sys.argv[1])
agents_voice = speech.Piper(MODELS / "agent.onnx")
callers_speech = functools.cache(speech.Piper(MODELS / "caller.onnx").over_the_phone)
recogniser = speech.Recogniser(MODELS / "whisper")
responses: deque[list[dict[str, str]]] = deque()

# The worker has one job at a time, and takes it however busy the machine is.
server = agents.AgentServer(
    job_executor_type=agents.JobExecutorType.THREAD,
    num_idle_processes=0,
    initialize_process_timeout=120,
    load_fnc=lambda: 0,
    host="127.0.0.1",
    http_proxy=None,
)


def report(kind: str, text: str = "") -> None:
    os.write(1, json.dumps({"Kind": kind, "Text": text}).encode() + b"\n")


def respond(history: llm.ChatContext, _: Any) -> list[llm.ChoiceDelta]:
    """Give the next scripted response, in which $words stands for what the caller last said."""
    report("prompt", " ".join(message.text_content or "" for message in history.messages()))
    words = [m.text_content or "" for m in history.messages() if m.role == "user"][-1]
    response = responses.popleft() if responses else []
    quoted = json.dumps(words)[1:-1]
    return deltas_of(
        [{**line, "Text": line["Text"].replace("$words", quoted)} for line in response]
    )


def report_line(event: agents.ConversationItemAddedEvent) -> None:
    item = event.item
    if isinstance(item, llm.ChatMessage) and item.role == "assistant":
        report("line cut" if item.interrupted else "line ended", item.text_content or "")


@server.rtc_session()
async def answer(job: agents.JobContext) -> None:
    await job.connect()
    caller = await job.wait_for_participant()
    # The defaults for turns and interruptions would call LiveKit's hosted models.
    session: agents.AgentSession[None] = agents.AgentSession(
        stt=recogniser,
        tts=agents_voice,
        llm=Model(respond),
        vad=inference.VAD(min_silence_duration=0.4),
        user_away_timeout=None,
        turn_handling={"turn_detection": "vad", "interruption": {"mode": "vad"}},
    )
    session.on("conversation_item_added", report_line)
    session.on("close", lambda _: report("session closed"))
    await session.start(
        GuardedAgent(job, caller, instructions="Be brief."), room=job.room, record=False
    )


class Caller:
    """Joins a room as LiveKit's SIP service would for a telephone."""

    def __init__(self) -> None:
        self.room = rtc.Room()
        # It queues a whole utterance, so that a busy machine cannot put gaps in one.
        self.microphone = rtc.AudioSource(speech.PHONE_RATE, 1, queue_size_ms=30_000)
        self.tasks: list[asyncio.Task[None]] = []

    async def dial(self, number: str) -> None:
        token = (
            api.AccessToken()
            .with_identity("caller")
            .with_kind("sip")
            .with_attributes({"sip.phoneNumber": number, "sip.callID": "sample"})
            .with_grants(api.VideoGrants(room_join=True, room=uuid4().hex))
        )
        self.room.on("track_subscribed", self.on_track)
        self.room.on("disconnected", lambda _: report("disconnected"))
        self.room.register_text_stream_handler("lk.transcription", self.on_captions)
        await self.room.connect(os.environ["LIVEKIT_URL"], token.to_jwt())
        track = rtc.LocalAudioTrack.create_audio_track("phone", self.microphone)
        options = rtc.TrackPublishOptions(source=rtc.TrackSource.SOURCE_MICROPHONE, dtx=False)
        await self.room.local_participant.publish_track(track, options)

    def on_track(self, track: rtc.Track, *_: Any) -> None:
        self.tasks.append(asyncio.create_task(self.listen(track)))

    async def listen(self, track: rtc.Track) -> None:
        was_audible = False
        async for event in rtc.AudioStream(track, sample_rate=speech.PHONE_RATE, frame_size_ms=200):
            audible = speech.is_audible(event.frame)
            if audible and not was_audible:
                report("sound")
            was_audible = audible

    def on_captions(self, reader: rtc.TextStreamReader, _: str) -> None:
        self.tasks.append(asyncio.create_task(self.read_captions(reader)))

    async def read_captions(self, reader: rtc.TextStreamReader) -> None:
        """Report a line's words so far, which LiveKit sends in step with its audio."""
        text = ""
        async for words in reader:
            text += words
            report("caption", text)

    async def say(self, pieces: list[str], pause: float) -> None:
        audio = [speech.silence(0.3)]
        for piece in pieces:
            audio += [await asyncio.to_thread(callers_speech, piece)]
            audio += [speech.silence(pause)]
        await self.microphone.capture_frame(
            speech.frame_of(np.concatenate(audio), speech.PHONE_RATE)
        )

    async def hang_up(self) -> None:
        for task in self.tasks:
            task.cancel()
        await self.room.disconnect()


async def main() -> None:
    server.on("worker_registered", lambda *_: report("ready"))
    worker = asyncio.create_task(server.run(devmode=False))
    caller = Caller()
    while line := await asyncio.to_thread(sys.stdin.readline):
        order = json.loads(line)
        match order["Kind"]:
            case "dial":
                os.environ["DISCLOSURE_GATE_URL"] = order["Gate"]
                caller = Caller()
                await caller.dial(order["Pieces"][0])
            case "caller":
                responses.clear()
                responses.extend(order["Model"] or [])
                recogniser.script = deque(order["Pieces"]) if order["Scripted"] else None
                await caller.say(order["Pieces"], order["Pause"])
            case "prepare":  # so that the words can come at once when they are due
                await asyncio.to_thread(callers_speech, order["Pieces"][0])
            case "caller hangs up":
                await caller.hang_up()
    worker.cancel()


asyncio.run(main())
