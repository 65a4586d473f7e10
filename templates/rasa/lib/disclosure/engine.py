"""The current turn: its memory, its events and its stack of skills.

Hooks get none of these from Rasa's public API, and tools get no stack. Every use of
what lies behind that API is in this file.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rasa.mantle.orchestration.turn_context import current_turn_context
from rasa.mantle.tools.decorator import ToolContext
from rasa.shared.core.events import Event, SessionStarted, create_memory_write_event

SESSION_START = "default_session_start"
CHECK = "caller_check"
ACTION_PREFIX = "guarded_"

_FIRST_STEP = "open"
_WAITING_STEP = "await_"


def read(key: str) -> Any:
    """Return a memory value by its full key, such as project.x, or None."""
    return _handle().get_slot(key)


def clear(key: str) -> None:
    """Unset a memory value of any skill."""
    if read(key) is not None:
        _handle().apply_events([create_memory_write_event(key, None)])


def events() -> list[Event]:
    """Return the events of this session."""
    found = list(_handle().tracker.events)
    starts = (i for i, event in enumerate(found) if isinstance(event, SessionStarted))
    return found[max(starts, default=0) :]


async def say(text: str, metadata: dict[str, Any] | None = None) -> None:
    """Say a line word for word."""
    await current_turn_context().send(
        text, variant_metadata={"disclosure": True, **(metadata or {})}
    )


def tool_context() -> ToolContext:
    """Return what a tool would be given, for a hook."""
    return ToolContext(_handle())


def active_skill() -> str:
    """Return the ID of the running skill, or ""."""
    return str(_handle().active_skill_id or "")


def skill_below() -> str:
    """Return the skill that the running one called from or interrupted, or ""."""
    active = active_skill()
    below = (frame.skill_id for frame in reversed(_handle().stack.frames))
    return next((skill for skill in below if skill != active), "")


def is_ours(skill: str) -> bool:
    """Report whether a skill is a generated one that asks questions."""
    return skill in (SESSION_START, CHECK) or skill.startswith(ACTION_PREFIX)


def end_skills(ended: Callable[[str], bool]) -> None:
    """Take skills off the stack, so that they cannot resume."""
    _set_frames([f for f in _handle().stack.frames if not ended(f.skill_id)])


def rewind_interrupted_questions() -> None:
    """Make each interrupted question be asked again when its skill resumes.

    Otherwise the model would reword it, or take "yes, go back" for the answer.
    """
    _set_frames(
        [
            replace(frame, step_id=_FIRST_STEP)
            if frame.frame_type.value == "interrupt"
            and is_ours(frame.skill_id)
            and getattr(frame, "step_id", "").startswith(_WAITING_STEP)
            else frame
            for frame in _handle().stack.frames
        ]
    )


def _set_frames(frames: list[Any]) -> None:
    stack = _handle().stack.copy()
    stack.frames = frames
    _handle().apply_events(_handle().create_stack_update_events(stack))


def _handle() -> Any:
    return current_turn_context().tracker_handle
