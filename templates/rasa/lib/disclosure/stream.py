"""Follows the audio of a call on a streaming channel, which Rasa's turns cannot see."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

from rasa.core.channels.voice_stream.call_state import _call_state
from rasa.core.channels.voice_stream.voice_channel import MarkerInput
from rasa.core.voice.event_composition.composer.composer import get_current_turn_input_queue
from rasa.core.voice.event_composition.events import composite_events as turns
from rasa.core.voice.event_composition.events import input_events as raw
from rasa.core.voice.event_composition.events.constants import RESPONSE_EVENT_ID_METADATA_KEY

from lib.disclosure import gate, timing

BEGAN = "disclosure_began"  # in a transcript's metadata: when the caller began those words
_KEY = "disclosure_stream"

# These say only that some audio has ended, so each line is timed by the length of its own.
_WITHOUT_MARKERS = ("audiocodes_stream", "genesys")


class LinesPlayed(turns.CompositeEvent):
    """Begins a turn once the gate's lines have ended, unless other lines have replaced them."""

    is_current: Callable[[], bool]

    def to_user_message(self, *_: Any) -> None:
        return None


class Stream:
    """Stands between a channel's queue of raw events and the voice loop that reads it."""

    def __init__(self, queue: Any, channel: Any) -> None:
        self.conversation_id, self.input_channel = queue.conversation_id, queue.input_channel
        self._queue, self._channel = queue, channel
        self._turns: Any = None  # the voice loop's queue, which is known from the first turn
        self._playback, self._speech = timing.Playback(), timing.Speech()
        self._awaits_approval = False
        self._held: list[Any] = []  # the final transcripts of an answer that may yet go on
        self._holding: asyncio.Task[None] | None = None
        self._reporting: asyncio.Task[None] | None = None
        self._caught_up = asyncio.Event()  # set while the voice loop has read all that we passed on

        self._markers: dict[str, tuple[str, Any]] = {}  # by ID: the response, and the marker's type
        self._responses: set[str] = set()  # those begun since audio was last dropped
        self._interrupted_at = self._sent_at = self._audio_ends = 0.0
        self._interrupt, channel.interrupt_response = channel.interrupt_response, self._on_interrupt
        self._send_audio, channel.send_audio_bytes = channel.send_audio_bytes, self._on_audio
        _call_state.get().channel_data[_KEY] = self

    @staticmethod
    def current() -> "Stream | None":
        """Return the stream of the turn that is running, if its channel has one."""
        call, queue = _call_state.get(None), get_current_turn_input_queue()
        if call is None or queue is None:
            return None
        stream: Stream = call.channel_data[_KEY]
        stream._turns = queue
        return stream

    def close(self) -> None:
        _cancel(self._holding)
        _cancel(self._reporting)

    # What the agent says.

    def begin_reply(self, reply: gate.Reply, *, follows: bool) -> None:
        """Get ready for a reply's lines, which either follow the last ones or replace them."""
        _cancel(self._reporting)
        self._reporting, self._awaits_approval = None, reply.get("expects") in gate.APPROVALS
        if not follows:
            self._playback.clear()

    def next_audio_at(self) -> float:
        """Return the earliest time at which audio that is sent now can be played."""
        return max(time.time(), self._audio_ends)

    def add_line(self, line: gate.Line, response: str | None, starts: float) -> None:
        """Follow a line that has just been sent. With no response, it was not sent whole."""
        self._playback.add(response or line["id"], line)
        if response and self._channel.name() in _WITHOUT_MARKERS:
            self._playback.start(response, starts)
            self._playback.finish(response, self.next_audio_at())

    def played(self, at: float) -> list[str]:
        return self._playback.played(self._speech.began(at))

    def report_when_played(self) -> None:
        _cancel(self._reporting)
        self._reporting = asyncio.create_task(self._report())

    async def _report(self) -> None:
        await self._playback.wait()
        await self._speech.wait()
        await self._caught_up.wait()  # so that words over the lines get their turn first
        this = asyncio.current_task()
        await self._turns.put(LinesPlayed(is_current=lambda: self._reporting is this))

    async def hang_up(self, sender: str) -> None:
        """Rasa hangs up when audio ends, so give it a moment of silence to end."""
        await self._channel.wait_for_response_deliveries()
        await self._channel.hangup(sender)
        start = MarkerInput(recipient_id=sender, marker_type=raw.MarkerType.START)
        end = MarkerInput(recipient_id=sender, marker_type=raw.MarkerType.END)
        await self._channel.send_start_marker(start)
        await self._channel.apply_pacing_delay(sender, 0.1)
        await self._channel.send_end_marker(end)

    async def _on_audio(self, recipient: str, audio: Any) -> None:
        self._sent_at, self._audio_ends = time.time(), self.next_audio_at() + audio.full_seconds()
        await self._send_audio(recipient, audio)

    async def _on_interrupt(self) -> None:
        """Providers acknowledge the markers of audio that they drop, as if it had been played."""
        self._interrupted_at = time.time()
        self._markers.clear()
        self._responses.clear()
        self._playback.interrupt()
        await self._interrupt()

    # What the channel reports.

    async def get_batch(self) -> list[Any]:
        """Return the next raw events, for the voice loop."""
        self._caught_up.set()
        events = await self._queue.get_batch()
        self._caught_up.clear()
        passed = [await self._observe(event) for event in events]
        # Rasa joins the transcripts of a batch, and keeps only the last one's metadata.
        finals = [event for event in passed if isinstance(event, raw.FinalTranscriptInputEvent)]
        for event in finals:
            event.metadata[BEGAN] = finals[0].metadata[BEGAN]
        return [event for event in passed if event is not None]

    async def _observe(self, event: Any) -> Any:
        """Take note of an event, and return what the voice loop gets in its place, if anything."""
        at = event.created_at.timestamp()
        if isinstance(event, raw.PartialTranscriptInputEvent | raw.FinalTranscriptInputEvent):
            return None if self._playback.forbids_barge_in(at) else self._on_words(event, at)
        if isinstance(event, raw.PlaybackMarkerSentInputEvent):
            self._on_marker_sent(event, at)
        elif isinstance(event, raw.PlaybackMarkerAcknowledgedInputEvent):
            self._on_marker_played(event, at)
        elif isinstance(event, raw.BotPlaybackStoppedInputEvent):
            if self._sent_at <= self._interrupted_at:  # the provider has dropped the rest
                self._audio_ends = at
        elif isinstance(event, raw.SessionEndedInputEvent):
            _cancel(self._reporting)
            self._speech.close()
            if self._holding:  # so that held words get their turn before the hang-up does
                self._caught_up.set()
                await asyncio.wait([self._holding])
        return event

    def _on_marker_sent(self, event: Any, at: float) -> None:
        response = (event.metadata or {}).get(RESPONSE_EVENT_ID_METADATA_KEY, "")
        if event.marker_type is raw.MarkerType.START and at > self._interrupted_at:
            self._responses.add(response)
        if response in self._responses:
            self._markers[event.marker_id] = (response, event.marker_type)

    def _on_marker_played(self, event: Any, at: float) -> None:
        response, kind = self._markers.pop(event.marker_id, ("", None))
        if kind is raw.MarkerType.START:
            self._playback.start(response, at)
        elif kind is raw.MarkerType.END:
            self._playback.finish(response, at)

    def _on_words(self, event: Any, at: float) -> Any:
        if not event.text:
            return event
        if not self._speech.is_under_way():  # Rasa's only sign of speech is a transcript
            self._speech.start(at)
            self._speech.stop()
        if isinstance(event, raw.PartialTranscriptInputEvent):
            self._speech.interim(at)
            return event
        self._speech.final(at)
        began = self._speech.take(at)
        event = event.model_copy(update={"metadata": {**(event.metadata or {}), BEGAN: began}})
        if not (self._held or (self._awaits_approval and self._playback.all_played(began))):
            return event
        self._held.append(event)
        _cancel(self._holding)
        self._holding = asyncio.create_task(self._hold())
        # To Rasa the caller is still speaking, so it neither drops a short yes nor hears silence.
        return raw.PartialTranscriptInputEvent(text=event.text, metadata=event.metadata)

    async def _hold(self) -> None:
        """Pass on an answer to a read-back, once the caller has had a moment to add to it."""
        unfinished = await self._speech.goes_on()  # only at a hang-up, since more words cancel this
        # Without this wait, Rasa would take the words for a barge-in on their own turn.
        await self._caught_up.wait()
        held, self._held = self._held, []
        if not unfinished:
            answer = turns.UserTranscript(
                text=" ".join(event.text for event in held),
                metadata=held[0].metadata,
                turn_triggered_at_monotonic=held[-1].created_at_monotonic,
            )
            await self._turns.put(answer)


def _cancel(task: asyncio.Task[None] | None) -> None:
    if task:
        task.cancel()
