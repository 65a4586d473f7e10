"""The current turn: its memory, its events and its stack of skills.

Hooks get none of these from Rasa's public API, and tools get no stack. Every use of
what lies behind that API is in this file.
"""

from collections.abc import Callable
from typing import Any

from rasa.dialogue_understanding.stack.frames.flow_stack_frame import FlowStackFrameType
from rasa.mantle.orchestration.skill_digression import park_frame, park_hybrid_skill_wrapper
from rasa.mantle.orchestration.turn_context import current_turn_context
from rasa.mantle.tools.decorator import ToolContext
from rasa.shared.core.events import Event, SessionStarted, create_memory_write_event

SESSION_START = "default_session_start"
CHECK = "caller_check"
CLOSING = "caller_is_someone_else"
ACTION_PREFIX = "guarded_"

Frame = Any  # a skill, or a block of one, on the stack


def read(key: str) -> Any:
    """Return a memory value by its full key, such as project.x, or None."""
    return _handle().get_slot(key)


def clear(key: str) -> None:
    """Unset a memory value of any skill."""
    write(key, None)


def write(key: str, value: object) -> None:
    """Set a memory value of any skill."""
    if read(key) != value:
        _handle().apply_events([create_memory_write_event(key, value)])


def events() -> list[Event]:
    """Return the sender's events, which may span several sessions."""
    return list(_handle().tracker.events)


def session_start(events: list[Event]) -> int:
    """Return the index at which the current session began."""
    return last(events, lambda event: isinstance(event, SessionStarted))


def last(events: list[Event], wanted: Callable[[Event], bool]) -> int:
    """Return the index of the last wanted event, or -1."""
    return next((i for i in reversed(range(len(events))) if wanted(events[i])), -1)


async def say(text: str, metadata: dict[str, Any] | None = None) -> None:
    """Say a line word for word."""
    await current_turn_context().send(text, variant_metadata=metadata)


def tool_context(skill: str) -> ToolContext:
    """Return what a tool of the skill would be given, for a hook."""
    return ToolContext(_handle(), memory_scope=(skill, f"{skill}__main"))


def active_skill() -> str:
    """Return the ID of the running skill, or ""."""
    return str(_handle().active_skill_id or "")


def skill_below() -> str:
    """Return the skill that the running one called from or interrupted, or ""."""
    active = active_skill()
    below = (frame.skill_id for frame in reversed(frames()))
    return next((skill for skill in below if skill != active), "")


def is_ours(skill: str) -> bool:
    """Report whether a skill is a generated one that asks questions."""
    return skill in (SESSION_START, CHECK) or skill.startswith(ACTION_PREFIX)


def frames() -> list[Frame]:
    """Return the stack, with the running skill last."""
    return list(_handle().stack.frames)


def set_frames(kept: list[Frame]) -> None:
    """Replace the stack."""
    stack = _handle().stack.copy()
    stack.frames = kept
    _handle().apply_events(_handle().create_stack_update_events(stack))


def interrupt(stack: list[Frame]) -> None:
    """Mark the last skill of a stack as interrupted, as a digression does."""
    top = stack[-1]
    stack[-1] = park_frame(top, FlowStackFrameType.INTERRUPT)
    park_hybrid_skill_wrapper(stack, top)


def _handle() -> Any:
    return current_turn_context().tracker_handle
