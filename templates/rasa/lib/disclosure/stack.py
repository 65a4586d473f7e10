"""Keeping parked skills from resuming where they should not."""

from collections.abc import Callable
from dataclasses import replace
from itertools import dropwhile, takewhile

from lib.disclosure import engine
from lib.disclosure.engine import Frame

_FIRST_STEP = "open"
_INPUTS_STEP = "start"
_WAITING_STEP = "await_"
_RESOLVERS = ("caller_stage_", "caller_tier_")
_RESUME = "default_continue_interrupted"
# These return to the check that they interrupted.
_ASIDES = ("default_unsupported_request_handler", "default_silence_timeout", _RESUME)


def end_skills(ended: Callable[[str], bool]) -> None:
    """Take skills off the stack, so that they cannot resume."""
    engine.set_frames([frame for frame in engine.frames() if not ended(frame.skill_id)])


def rewind_interrupted_questions() -> None:
    """Make each interrupted question be asked again when its skill resumes.

    Otherwise the model would reword it, or take "yes, go back" for the answer.
    """
    engine.set_frames(
        [
            replace(frame, step_id=_FIRST_STEP)
            if _kind(frame) == "interrupt"
            and engine.is_ours(frame.skill_id)
            and getattr(frame, "step_id", "").startswith(_WAITING_STEP)
            else frame
            for frame in engine.frames()
        ]
    )


def restart_request(skill: str) -> None:
    """Send an action back to its inputs, and end the check that it was waiting for."""
    frames = engine.frames()
    at = max(i for i, frame in enumerate(frames) if frame.skill_id == skill)
    above = list(dropwhile(lambda frame: frame.skill_id == engine.CHECK, frames[at + 1 :]))
    if len(above) < len(frames[at + 1 :]):
        engine.clear(f"{engine.CHECK}.disclosure_next")  # no secret is awaited any more
    engine.set_frames([*frames[:at], replace(frames[at], step_id=_INPUTS_STEP), *above])


def end_abandoned_checks() -> None:
    """Take a check off the stack once the model has left it, and settle what waited for it.

    An action, or a skill that used the field tool, is parked and can resume. A skill that
    waits for its precondition is dropped: Rasa tests that only when the resolver finishes,
    and otherwise lets the skill come to the top of the stack and run.
    """
    kept: list[Frame] = []
    rest = engine.frames()
    while rest:
        waiting = list(takewhile(lambda frame: _kind(frame) == "pending", rest))
        check = list(takewhile(_is_checking, rest[len(waiting) :]))
        if not waiting and not check:
            kept.append(rest.pop(0))
            continue
        rest = rest[len(waiting) + len(check) :]
        if check and _returns_to_check(rest):
            # Of several skills under one resolver, Rasa tests only the last.
            kept += [f for f in waiting if f.skill_id == waiting[-1].skill_id] + check
        elif not check and rest and _was_called(rest[0]):
            kept += waiting  # for a resolver of the team's own
        elif not waiting and kept:
            _park(kept)
    engine.set_frames(kept)


def _park(stack: list[Frame]) -> None:
    skill = stack[-1].skill_id
    if skill.startswith(engine.ACTION_PREFIX):
        stack[-1] = replace(stack[-1], step_id=_FIRST_STEP)
        engine.clear(f"{skill}.disclosure_goal")
    engine.interrupt(stack)


def _returns_to_check(above: list[Frame]) -> bool:
    skills = {frame.skill_id for frame in above}
    declined = _RESUME in skills and engine.read(f"{_RESUME}.wants_to_resume") is False
    return not declined and skills.issubset(_ASIDES)


def _is_checking(frame: Frame) -> bool:
    return bool(frame.skill_id == engine.CHECK or frame.skill_id.startswith(_RESOLVERS))


def _was_called(frame: Frame) -> bool:
    before = frame.previous_frame_type
    return _kind(frame) == "call" or (before is not None and before.value == "call")


def _kind(frame: Frame) -> str:
    return str(frame.frame_type.value)
