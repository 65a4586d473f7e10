"""The caller's end of a phone call, on Rasa's voice loop and its real output channels.

Audio is played when the caller listens, so only a channel with no markers depends on a clock.
"""

import asyncio
import base64
import json
from collections.abc import AsyncIterator
from types import SimpleNamespace
from typing import Any
from xml.etree import ElementTree

from rasa.core.channels.channel import CollectingOutputChannel, UserMessage
from rasa.core.channels.conversation_queue.queue import InMemoryConversationQueue
from rasa.core.channels.voice_ready.audiocodes import AudiocodesOutput
from rasa.core.channels.voice_ready.jambonz import JambonzWebsocketOutput
from rasa.core.channels.voice_ready.twilio_voice import TwilioVoiceInput
from rasa.core.channels.voice_stream.audio_bytes import MULAW_8KHZ, RasaAudioBytes
from rasa.core.channels.voice_stream.audiocodes import AudiocodesVoiceOutputChannel
from rasa.core.channels.voice_stream.call_state import CallState, InterruptionConfig, _call_state
from rasa.core.channels.voice_stream.genesys import GenesysOutputChannel
from rasa.core.channels.voice_stream.tts.tts_cache import TTSCache
from rasa.core.channels.voice_stream.tts.tts_engine import TTSEngine, TTSEngineConfig
from rasa.core.channels.voice_stream.twilio_media_streams import TwilioMediaStreamsOutputChannel
from rasa.core.voice.event_composition.events import input_events as events

HUNG_UP = "[hangs up]"
_SILENCE = b"\xff"


class TextAsAudio(TTSEngine):
    """Its audio is the text and a line feed, so the caller hears just what Rasa plays."""

    streaming_input = True

    def __init__(self) -> None:
        super().__init__("en", MULAW_8KHZ)
        self._texts: asyncio.Queue[str] = asyncio.Queue()
        self._text = ""
        self.padding = 0  # seconds of silence after each line

    @classmethod
    def name(cls) -> str:
        return "text"

    @staticmethod
    def get_default_config(language: str) -> Any:
        return TTSEngineConfig(language_map={language: {"language": language}})

    async def synthesize(self, text: str, config: Any = None) -> AsyncIterator[Any]:
        if text:
            audio = f"{' '.join(text.split())}\n".encode("utf-16-le")
            yield RasaAudioBytes(audio + _SILENCE * 8000 * self.padding, MULAW_8KHZ)

    async def prepare_response(self, streaming_config: Any = None) -> None:
        self._texts, self._text = asyncio.Queue(), ""

    async def send_text_chunk(self, text: str) -> None:
        self._text += text

    async def signal_text_done(self) -> None:
        self._texts.put_nowait(self._text)

    async def signal_interrupt(self) -> None:
        self._texts.put_nowait("")

    async def stream_audio(self) -> AsyncIterator[Any]:
        async for audio in self.synthesize(await self._texts.get()):
            yield audio


class PatientCallState(CallState):
    """Its silence timer runs out only when the caller chooses to stay silent."""

    silent = False

    @property
    def silence_timeout(self) -> float | None:
        silent, self.silent = self.silent, False
        return 1e-6 if silent else self._timeout

    @silence_timeout.setter
    def silence_timeout(self, seconds: float | None) -> None:
        self._timeout = seconds


class Stream:
    """A call on a streaming channel."""

    output: Any = TwilioMediaStreamsOutputChannel

    def __init__(self, agent: Any, sender: str, metadata: dict[str, Any], barge_in: bool) -> None:
        self.metadata = metadata
        self.unplayed: list[dict[str, Any]] = []
        self.hung_up = False
        self.state = PatientCallState(
            interruption_config=InterruptionConfig(enabled=barge_in), silence_timeout=86400
        )
        _call_state.set(self.state)
        self.queue = InMemoryConversationQueue(sender, self.output.name(), maxsize=0)
        self.voice = TextAsAudio()
        self.channel = self.output(self, self.voice, TTSCache(0), MULAW_8KHZ, 0, 0, 0)
        self.channel.input_queue = self.queue
        self.channel.set_interrupt_playback(self.clear)
        self.task = asyncio.create_task(agent.handle_conversation(self.queue, self.channel, self))

    async def send(self, message: str) -> None:
        """Take a message, as the provider's socket."""
        self.unplayed.append(json.loads(message))

    async def clear(self) -> None:
        """Drop the audio and return its marks, as Twilio does."""
        dropped, self.unplayed = self.unplayed, []
        for message in dropped:
            await self.acknowledge(message)

    async def invoke(self, _: object) -> None:
        """Hang up, as the channel's controller."""
        self.hung_up = True
        await self.queue.put(events.SessionEndedInputEvent())

    async def acknowledge(self, message: dict[str, Any]) -> None:
        if message["event"] == "mark":
            mark = message["mark"]["name"]
            await self.queue.put(events.PlaybackMarkerAcknowledgedInputEvent(marker_id=mark))

    async def act(self, kind: str, text: str) -> None:
        """Do something, without waiting for Rasa."""
        if kind == "dial":
            await self.queue.put(events.SessionStartedInputEvent(metadata=self.metadata))
        elif kind == "speech":
            await self.queue.put(
                events.FinalTranscriptInputEvent(text=text, metadata=self.metadata)
            )
        elif kind == "begin":
            await self.queue.put(events.PartialTranscriptInputEvent(text=text))
        elif kind == "slow_voice":
            self.voice.padding = int(text)
        elif kind == "keys":
            for key in text:
                await self.queue.put(events.DTMFKeypressInputEvent(digit=key))
        elif kind == "silence":
            self.state.silent = True
            await self.queue.put(events.PartialTranscriptInputEvent(text=""))  # restarts the timer
        else:
            self.unplayed = []
            await self.queue.put(events.SessionEndedInputEvent())
        await _let_others_run()

    async def settle(self) -> None:
        """Wait until Rasa has nothing left to do."""
        idle = False
        while True:
            await _let_others_run()
            if self.task.done():
                self.task.result()  # raises if the call has died
                return
            await self.channel.wait_for_response_deliveries()
            stream = self.state.channel_data["disclosure_stream"]
            on_the_way = self.queue.size or not stream._caught_up.is_set()
            turns = self.state.is_rasa_processing or (stream._turns and stream._turns.size)
            idle, was_idle = not (on_the_way or turns), idle
            if idle and was_idle:  # twice, since the end of a line may start a turn
                return
            await asyncio.sleep(0 if idle else 0.002)

    async def listen(self, lines: int) -> list[str]:
        """Play this many lines, or all if it is negative, and the start of the next."""
        await self.settle()
        heard: list[str] = []
        while self.unplayed:
            message = self.unplayed[0]
            if message["event"] == "media":
                if len(heard) == lines:
                    break
                heard += _lines_in(base64.b64decode(message["media"]["payload"]))
            await self.acknowledge(self.unplayed.pop(0))
            if not self.unplayed:
                await self.settle()
        await self.settle()
        hung_up, self.hung_up = self.hung_up, False
        return heard + [HUNG_UP] * hung_up


class AudioCodesStream(Stream):
    """A call on a channel with no markers, whose audio takes real time to play."""

    output: Any = AudiocodesVoiceOutputChannel

    async def send(self, message: str | bytes) -> None:
        if isinstance(message, str):
            message = base64.b64decode(json.loads(message).get("audioChunk", ""))
        self.unplayed.append({"audio": message})

    async def listen(self, lines: int) -> list[str]:
        """Play everything and report nothing, or else report at once that some audio has ended."""
        await self.settle()
        if lines >= 0:
            await self.queue.put(events.BotPlaybackStoppedInputEvent())
            await self.settle()
        heard: list[str] = []
        while self.unplayed:
            audio, self.unplayed = b"".join(message["audio"] for message in self.unplayed), []
            if lines < 0:
                await asyncio.sleep(len(audio) / 8000 + 0.01)
            heard += _lines_in(audio)
            await self.settle()
        # Rasa's input channel hangs up at the end of any audio that follows the request.
        return heard + [HUNG_UP] * self.state.hangup_requested


class GenesysStream(AudioCodesStream):
    output = GenesysOutputChannel


class AppStream(Stream):
    """A call on websockets_voice, as far as its name goes."""

    output = type("Output", (Stream.output,), {"name": staticmethod(lambda: "websockets_voice")})


def _lines_in(audio: bytes) -> list[str]:
    return audio.decode("utf-16-le").replace("\uffff", "").splitlines()


async def _let_others_run() -> None:
    for _ in range(60):
        await asyncio.sleep(0)


def _as_heard(message: dict[str, Any]) -> str:
    if message.get("name") == "transfer":
        return f"[transfers to {message['activityParams']['transferTarget']}]"
    return str(message.get("text", HUNG_UP))


class Exchange:
    """A call on a channel that trades whole messages, which are those that it would make."""

    def __init__(self, agent: Any, sender: str, metadata: dict[str, Any], channel: str) -> None:
        self.agent, self.sender, self.metadata, self.name = agent, sender, metadata, channel
        self.heard: list[str] = []

    async def act(self, kind: str, text: str) -> None:
        if self.name == "twilio_voice":
            return await self._post_form(kind, text)
        metadata = self.metadata if kind == "dial" or self.name == "rest" else {}
        if kind == "keys" and self.name == "audiocodes":
            text, metadata = "/vaig_event_DTMF", {"value": text}
        if kind == "transfer_status":
            text, metadata = "/vaig_event_transferStatus", {"value": {"status": text}}
        signals = {"dial": "/session_start", "hang_up": "/session_end"}
        text = {**signals, "silence": "/vaig_event_noUserInput"}.get(kind, text)
        channel = {
            "rest": CollectingOutputChannel(),
            "audiocodes": AudiocodesOutput(),
            "jambonz": JambonzWebsocketOutput(self, self.sender),
        }[self.name]
        await self.agent.handle_message(
            UserMessage(
                text,
                channel,
                self.sender,
                None,
                self.name,
                None,
                metadata,
                is_voice=self.name != "rest",
            )
        )
        self.heard += [_as_heard(message) for message in getattr(channel, "messages", [])]
        return None

    async def send(self, message: str) -> None:
        """Take a message, as jambonz's socket."""
        verb = json.loads(message)["data"][-1]
        self.heard.append(verb["say"]["text"] if "say" in verb else HUNG_UP)

    async def _post_form(self, kind: str, text: str) -> None:
        number = self.metadata["user_phone"]
        status = {"dial": "ringing", "hang_up": "completed"}.get(kind, "in-progress")
        form = {"From": self.sender, "Caller": number, "CallStatus": status}
        if kind == "speech":
            form["SpeechResult"] = text
        request = SimpleNamespace(form=form, app=SimpleNamespace(ctx=self))
        webhook = TwilioVoiceInput.from_credentials({})
        response = await webhook._handle_voice_webhook(request, self.agent.handle_message)
        verbs = ElementTree.fromstring(response.body).iter()
        self.heard += [verb.text or HUNG_UP for verb in verbs if verb.tag in ("Say", "Hangup")]

    async def listen(self, lines: int) -> list[str]:
        heard, self.heard = self.heard, []
        return heard
