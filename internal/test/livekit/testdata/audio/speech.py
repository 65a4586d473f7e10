"""Real speech synthesis and recognition, behind LiveKit's own interfaces."""

import asyncio
from collections import deque
from pathlib import Path
from typing import Any

import numpy as np
from faster_whisper import WhisperModel
from livekit import rtc
from livekit.agents import APIConnectOptions, stt, tts, utils
from livekit.agents.language import LanguageCode
from numpy.typing import NDArray
from piper import PiperVoice, SynthesisConfig

Samples = NDArray[np.int16]
PHONE_RATE = 8000
_WHISPER_RATE = 16000
_AUDIBLE = 500


def samples_of(frames: list[rtc.AudioFrame]) -> Samples:
    return np.concatenate([np.frombuffer(frame.data, np.int16) for frame in frames])


def frame_of(samples: Samples, rate: int) -> rtc.AudioFrame:
    return rtc.AudioFrame(samples.tobytes(), rate, 1, len(samples))


def resample(frame: rtc.AudioFrame, rate: int) -> Samples:
    resampler = rtc.AudioResampler(frame.sample_rate, rate)
    return samples_of(resampler.push(frame) + resampler.flush())


def is_audible(frame: rtc.AudioFrame) -> bool:
    return bool(samples_of([frame]).max() > _AUDIBLE)


def silence(seconds: float) -> Samples:
    return np.zeros(int(seconds * PHONE_RATE), np.int16)


class Piper(tts.TTS[Any]):
    def __init__(self, model: Path) -> None:
        self.voice = PiperVoice.load(model)
        rate = self.voice.config.sample_rate
        capabilities = tts.TTSCapabilities(streaming=False)
        super().__init__(capabilities=capabilities, sample_rate=rate, num_channels=1)

    def speak(self, text: str) -> Samples:
        same_every_time = SynthesisConfig(noise_scale=0, noise_w_scale=0, volume=0.7)
        chunks = self.voice.synthesize(text, same_every_time)
        return np.concatenate([chunk.audio_int16_array for chunk in chunks])

    def over_the_phone(self, text: str) -> Samples:
        """Return speech as 8 kHz mu-law leaves it, with no silence at either end."""
        level = resample(frame_of(self.speak(text), self.sample_rate), PHONE_RATE) / 32768
        code = np.round(np.sign(level) * np.log1p(255 * np.abs(level)) / np.log(256) * 127) / 127
        samples: Samples = (np.sign(code) * (256 ** np.abs(code) - 1) / 255 * 32767).astype("int16")
        audible = np.flatnonzero(np.abs(samples) > _AUDIBLE / 5)
        return samples[audible[0] : audible[-1]]

    def synthesize(self, text: str, **_: Any) -> tts.ChunkedStream:
        piper = self

        class Stream(tts.ChunkedStream):
            async def _run(self, audio: tts.AudioEmitter) -> None:
                rate = piper.sample_rate
                audio.initialize(
                    request_id="test", sample_rate=rate, num_channels=1, mime_type="audio/pcm"
                )
                audio.push((await asyncio.to_thread(piper.speak, text)).tobytes())

        return Stream(tts=self, input_text=text, conn_options=APIConnectOptions(max_retry=0))


class Recogniser(stt.STT[Any]):
    """Gets each stretch of speech from the voice detector. With a script, it gives those words."""

    def __init__(self, model: Path) -> None:
        super().__init__(capabilities=stt.STTCapabilities(streaming=False, interim_results=False))
        self.whisper = WhisperModel(str(model), compute_type="int8", cpu_threads=1)
        self.script: deque[str] | None = None

    def transcribe(self, frame: rtc.AudioFrame) -> str:
        audio = resample(frame, _WHISPER_RATE).astype(np.float32) / 32768
        segments, _ = self.whisper.transcribe(
            audio, language="en", temperature=0, without_timestamps=True, max_new_tokens=40
        )
        return " ".join(segment.text.strip() for segment in segments)

    async def _recognize_impl(self, buffer: utils.AudioBuffer, **_: Any) -> stt.SpeechEvent:
        if self.script is None:
            text = await asyncio.to_thread(self.transcribe, rtc.combine_audio_frames(buffer))
        else:
            text = self.script.popleft() if self.script else ""
        words = stt.SpeechData(language=LanguageCode("en"), text=text)
        return stt.SpeechEvent(stt.SpeechEventType.FINAL_TRANSCRIPT, alternatives=[words])
