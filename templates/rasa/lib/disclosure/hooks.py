"""The bodies of the generated hooks, and a way to add your own at the same points.

Rasa allows one modify hook at each point. Write @after_model_request in place of
@modify_model_request(), or @after_tool_result in place of @modify_tool_result().
"""

from collections.abc import Awaitable, Callable
from itertools import pairwise

from rasa.mantle.hooks import ModelRequestPayload, ToolResultPayload
from rasa.shared.core.events import SkillCancelled, ToolExecuted, UserUttered

from lib.disclosure import check, engine, inputs, names, prompt, stack
from lib.disclosure.call import CLOSED, Call

ModelRequestHook = Callable[[ModelRequestPayload], Awaitable[ModelRequestPayload]]
ToolResultHook = Callable[[ToolResultPayload], Awaitable[ToolResultPayload]]

_model_request_hooks: list[ModelRequestHook] = []
_tool_result_hooks: list[ToolResultHook] = []


class StaleSessionError(Exception):
    """The session's memory was earned by someone who may no longer be the caller."""


def after_model_request(hook: ModelRequestHook) -> ModelRequestHook:
    """Run a hook on each prompt, once the generated one has cleaned it."""
    _model_request_hooks.append(hook)
    return hook


def after_tool_result(hook: ToolResultHook) -> ToolResultHook:
    """Run a hook on each tool result, after the generated one."""
    _tool_result_hooks.append(hook)
    return hook


async def model_request(payload: ModelRequestPayload) -> ModelRequestPayload:
    """Clean a prompt. If this raises, Rasa does not call the model."""
    _close_if_stale()
    stack.rewind_interrupted_questions()
    messages = prompt.clean(payload.messages, engine.events())
    payload = payload.model_copy(update={"messages": messages})
    for hook in _model_request_hooks:
        payload = await hook(payload)
    return payload


async def tool_result(payload: ToolResultPayload) -> ToolResultPayload:
    """Tidy up after the model has changed a request, or left a generated skill."""
    if inputs.settle(payload.tool_name, payload.arguments):
        payload = payload.model_copy(update={"value": "Recorded.", "is_error": False})
    stack.end_abandoned_checks()
    stack.rewind_interrupted_questions()
    await check.deliver_stranded_answers()
    if _just_cancelled_a_request():
        await engine.say(names.CANCELLED)  # Rasa would drop it in silence
    for hook in _tool_result_hooks:
        payload = await hook(payload)
    return payload


def _just_cancelled_a_request() -> bool:
    events = engine.events()
    before = engine.last(events, lambda event: isinstance(event, (UserUttered, ToolExecuted)))
    return any(
        isinstance(event, SkillCancelled)
        and event.skill_id.startswith((engine.ACTION_PREFIX, engine.CHECK))
        for event in events[before + 1 :]
    )


def _close_if_stale() -> None:
    """Close a call that Rasa would carry on without asking the gate.

    The prompt is already built from the open call, so the turn has to fail.
    """
    events = engine.events()
    said = [e for e in events[engine.session_start(events) + 1 :] if isinstance(e, UserUttered)]
    if engine.read(CLOSED):
        return
    if any(event.text == "/session_start" for event in said[1:]):
        reason = "a second call began in one session: give each call its own sender ID"
    elif any(b.timestamp - a.timestamp >= names.IDLE_SECONDS for a, b in pairwise(said)):
        reason = "the call went idle"
    else:
        return
    call = Call(engine.tool_context(engine.SESSION_START))
    call.close()
    call.deliver_no_later()
    stack.end_skills(lambda _: True)
    raise StaleSessionError(reason)
