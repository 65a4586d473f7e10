"""The bodies of the generated hooks, and a way to add your own at the same points.

Rasa allows one modify hook at each point. Write @after_model_request in place of
@modify_model_request(), or @after_tool_result in place of @modify_tool_result().
"""

from collections.abc import Awaitable, Callable

from rasa.mantle.hooks import ModelRequestPayload, ToolResultPayload
from rasa.shared.core.events import SkillCancelled, ToolExecuted, UserUttered

from lib.disclosure import check, engine, names, prompt, stack
from lib.disclosure.call import CLOSED, Call

ModelRequestHook = Callable[[ModelRequestPayload], Awaitable[ModelRequestPayload]]
ToolResultHook = Callable[[ToolResultPayload], Awaitable[ToolResultPayload]]

_model_request_hooks: list[ModelRequestHook] = []
_tool_result_hooks: list[ToolResultHook] = []


class SecondCallError(Exception):
    """A sender began a call in a session that another call had used."""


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
    _refuse_second_call()
    stack.rewind_interrupted_questions()
    messages = prompt.clean(payload.messages, engine.events())
    payload = payload.model_copy(update={"messages": messages})
    for hook in _model_request_hooks:
        payload = await hook(payload)
    return payload


async def tool_result(payload: ToolResultPayload) -> ToolResultPayload:
    """Tidy up after the model has left a generated skill."""
    stack.end_unchecked_requests()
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


def _refuse_second_call() -> None:
    """Close the call on a second /session_start, for which Rasa keeps the old memory."""
    events = engine.events()
    session = events[engine.session_start(events) + 1 :]
    said = [event.text for event in session if isinstance(event, UserUttered)]
    if "/session_start" in said[1:] and not engine.read(CLOSED):
        call = Call(engine.tool_context(engine.SESSION_START))
        call.close()
        call.deliver_no_later()
        stack.end_skills(lambda _: True)
        raise SecondCallError("give each call a sender ID of its own")
