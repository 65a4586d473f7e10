"""Puts an agent under the relay.

Rasa's hooks cannot see a turn before a skill's steps do, end one, or add tools. So this
extends the orchestrator and the message processor, for guarded agents only. Only this file,
turn.py, stream.py and caller.py use Rasa's private parts.
"""

import operator
from typing import Any

from rasa import __version__

try:
    if not __version__.startswith(("3.21.", "3.22.")):
        raise ImportError("they need 3.21 or 3.22")
    from rasa.core.channels.channel import complete_channel_turn
    from rasa.mantle.orchestration.orchestrator import Orchestrator
    from rasa.mantle.processor import MantleMessageProcessor
    from rasa.mantle.state.turn import IncomingTurn
    from rasa.shared.core import events as ev

    from lib.disclosure.relay import PLAYED
    from lib.disclosure.stream import LinesPlayed, Stream
    from lib.disclosure.turn import KEYS, Turn, is_asking, stored_call

    # An override of a method that has been renamed would never run.
    _ = Orchestrator._iterate_turn, Orchestrator._build_llm_call, Orchestrator._dispatch_tool_calls
except (ImportError, AttributeError) as error:
    raise RuntimeError(f"disclosegen's files do not fit rasa-pro {__version__}: {error}") from None


def guards_its_agent(tool: Any) -> Any:
    """Mark the agent that loads this tool."""
    tool.turn_class = Turn
    return tool


def _turn_class(owner: Any) -> Any:
    agent = getattr(owner, "mantle_static_data", None) or owner._static_data
    tool = agent.tool_funcs.get("caller_check", {}).get("disclosure_field")
    return getattr(tool, "turn_class", None)


def _extend(cls: Any, name: str, extension: Any) -> None:
    """Put a function around one of Rasa's methods, in place of an earlier model's."""
    original = getattr(getattr(cls, name), "original", getattr(cls, name))

    async def method(self: Any, *args: Any) -> Any:
        return await (extension if _turn_class(self) else operator.call)(original, self, *args)

    method.__dict__["original"] = original
    setattr(cls, name, method)


async def _run_turn(_: Any, plain: Any, handle: Any, turn: Any) -> Any:
    return await _turn_class(plain)(plain, handle).run(turn)


async def _watch_stream(
    original: Any, processor: Any, queue: Any, channel: Any, *rest: Any
) -> None:
    stream = Stream(queue, channel)
    try:
        await original(processor, stream, channel, *rest)
    finally:
        stream.close()


async def _take_playback(original: Any, processor: Any, event: Any, *rest: Any) -> None:
    """Run a turn at the end of the gate's lines, as Rasa does at a silence."""
    if not isinstance(event, LinesPlayed):
        await original(processor, event, *rest)
        return
    channel, sender, _ = rest
    tracker = await processor.get_tracker(sender)
    if tracker.terminated or not event.is_current():
        return
    await channel.notify_message_processing_started()
    try:
        turn = IncomingTurn(text=PLAYED, sender_id=sender, is_voice=True)
        await processor._run_orchestrator_turn(turn, tracker, channel)
        await processor.save_tracker(tracker)
    finally:
        await complete_channel_turn(channel, tracker)


async def _take_keys(original: Any, processor: Any, sender: str) -> Any:
    """Rasa drops keys that no collect step waits for."""
    theirs = await original(processor, sender)
    return theirs if theirs and not is_asking(await processor.get_tracker(sender)) else KEYS


async def _take_redial(original: Any, processor: Any, message: Any, tracker: Any) -> None:
    """Where the sender ID is the phone number, Rasa would go on with the last call's session."""
    call = stored_call(tracker)
    redial = call.last_turn_end if message.text == "/session_start" else call.ended
    if redial and message.text != "/session_end" and not tracker.terminated:
        await processor._start_new_session(tracker, message.output_channel, message.metadata)
    await original(processor, message, tracker)


async def _record_event(original: Any, processor: Any, tracker: Any, event: Any) -> None:
    """Rasa stores short speech that it ignored, which may be a PIN said over the question."""
    if isinstance(event, ev.UserInputSuppressed) and stored_call(tracker).expects == "factor":
        event.text = ""
    await original(processor, tracker, event)


_extend(Orchestrator, "run_turn", _run_turn)
_extend(MantleMessageProcessor, "handle_voice_conversation", _watch_stream)
_extend(MantleMessageProcessor, "_handle_voice_input_event", _take_playback)
_extend(MantleMessageProcessor, "_resolve_active_dtmf_collect", _take_keys)
_extend(MantleMessageProcessor, "_handle_message_with_tracker", _take_redial)
_extend(MantleMessageProcessor, "record_event_on_tracker", _record_event)
