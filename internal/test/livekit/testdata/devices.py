"""Scripted speech recognition, synthesis, playback and model, behind LiveKit's own interfaces."""

import asyncio
from collections.abc import Callable
from typing import Any

from livekit import rtc
from livekit.agents import DEFAULT_API_CONNECT_OPTIONS, APIConnectOptions, APIError, llm, stt, tts
from livekit.agents.language import LanguageCode
from livekit.agents.voice import io

RATE = 16000


class Ear(stt.STT[Any]):
    def __init__(self) -> None:
        super().__init__(capabilities=stt.STTCapabilities(streaming=True, interim_results=True))
        self.events: asyncio.Queue[stt.SpeechEvent] = asyncio.Queue()

    def hear(self, kind: stt.SpeechEventType, *readings: str) -> None:
        english = LanguageCode("en")
        words = [stt.SpeechData(language=english, text=text, confidence=1) for text in readings]
        self.events.put_nowait(stt.SpeechEvent(kind, alternatives=words))

    async def _recognize_impl(self, *_: Any, **__: Any) -> stt.SpeechEvent:
        raise NotImplementedError

    def stream(self, **_: Any) -> stt.RecognizeStream:
        events = self.events

        class Stream(stt.RecognizeStream):
            async def _run(self) -> None:
                while True:
                    self._event_ch.send_nowait(await events.get())

        return Stream(stt=self, conn_options=DEFAULT_API_CONNECT_OPTIONS)


class Voice(tts.TTS[Any]):
    def __init__(self) -> None:
        capabilities = tts.TTSCapabilities(streaming=False)
        super().__init__(capabilities=capabilities, sample_rate=RATE, num_channels=1)
        self.broken = False

    def synthesize(self, text: str, **_: Any) -> tts.ChunkedStream:
        broken = self.broken

        class Stream(tts.ChunkedStream):
            async def _run(self, audio: tts.AudioEmitter) -> None:
                if broken:
                    raise APIError("the test has broken the voice", retryable=False)
                audio.initialize(
                    request_id="test", sample_rate=RATE, num_channels=1, mime_type="audio/pcm"
                )
                audio.push(bytes(RATE // 10))

        return Stream(tts=self, input_text=text, conn_options=APIConnectOptions(max_retry=0))


class Speaker(io.AudioOutput):
    """Plays each line in no time, unless `holds` says that it is to be still playing."""

    def __init__(self, holds: Callable[[], bool]) -> None:
        super().__init__(label="test", capabilities=io.AudioOutputCapabilities(pause=False))
        self.holds, self.playing, self.held = holds, False, False

    async def capture_frame(self, frame: rtc.AudioFrame) -> None:
        await super().capture_frame(frame)
        if not self.playing:
            self.playing = True
            self.on_playback_started(created_at=asyncio.get_running_loop().time())

    def flush(self) -> None:
        super().flush()
        self.held = self.playing and self.holds()
        if not self.held:
            self.finish()

    def clear_buffer(self) -> None:
        self.finish(interrupted=True)

    def finish(self, interrupted: bool = False) -> None:
        if self.playing:
            self.playing = self.held = False
            self.on_playback_finished(playback_position=0.05, interrupted=interrupted)


class Screen(io.TextOutput):
    """Gets the words of each line as it starts to play."""

    def __init__(self, show: Callable[[str], None]) -> None:
        super().__init__(label="test", next_in_chain=None)
        self.show, self.text, self.shown = show, "", True

    async def capture_text(self, text: str) -> None:
        self.text, self.shown = text if self.shown else self.text + text, False

    def flush(self) -> None:
        if not self.shown:
            self.show(self.text)
        self.shown = True


class Model(llm.LLM[Any]):
    def __init__(self, respond: Callable[[llm.ChatContext, Any], list[llm.ChoiceDelta]]) -> None:
        super().__init__()
        self.respond = respond

    def chat(self, *, chat_ctx: llm.ChatContext, tools: Any = None, **_: Any) -> llm.LLMStream:
        deltas = self.respond(chat_ctx, tools)

        class Stream(llm.LLMStream):
            async def _run(self) -> None:
                for delta in deltas:
                    self._event_ch.send_nowait(llm.ChatChunk(id="test", delta=delta))

        options = DEFAULT_API_CONNECT_OPTIONS
        return Stream(self, chat_ctx=chat_ctx, tools=tools, conn_options=options)


def deltas_of(response: list[dict[str, str]]) -> list[llm.ChoiceDelta]:
    """Return a response that is written as the model's lines of a saved call."""
    deltas = []
    for i, line in enumerate(response):
        if line["Kind"] == "model says":
            deltas.append(llm.ChoiceDelta(content=line["Text"]))
            continue
        name, _, arguments = line["Text"].partition(" ")
        call = llm.FunctionToolCall(name=name, arguments=arguments, call_id=f"call{i}")
        deltas.append(llm.ChoiceDelta(tool_calls=[call]))
    return deltas
