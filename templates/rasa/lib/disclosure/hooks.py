"""The bodies of the generated hooks, and a way to add your own at the same points.

Rasa allows one modify hook at each point. Write @after_model_request in place of
@modify_model_request(), or @after_tool_result in place of @modify_tool_result().
"""

from collections.abc import Awaitable, Callable

from rasa.mantle.hooks import ModelRequestPayload, ToolResultPayload
from rasa.shared.core.events import SkillCancelled, ToolExecuted, UserUttered

from lib.disclosure import engine, names, prompt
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
    engine.rewind_interrupted_questions()
    messages = prompt.clean(payload.messages, engine.events())
    payload = payload.model_copy(update={"messages": messages})
    for hook in _model_request_hooks:
        payload = await hook(payload)
    return payload


async def tool_result(payload: ToolResultPayload) -> ToolResultPayload:
    """Tell the caller when the model drops a request, which Rasa does in silence."""
    for event in reversed(engine.events()):
        if isinstance(event, (UserUttered, ToolExecuted)):
            break
        if isinstance(event, SkillCancelled) and event.skill_id.startswith(engine.ACTION_PREFIX):
            await engine.say(names.CANCELLED)
            break
    for hook in _tool_result_hooks:
        payload = await hook(payload)
    return payload


def _refuse_second_call() -> None:
    """Close the call on a second /session_start, for which Rasa keeps the old memory."""
    said = [event.text for event in engine.events() if isinstance(event, UserUttered)]
    if "/session_start" in said[1:] and not engine.read(CLOSED):
        call = Call(engine.tool_context())
        call.close()
        call.deliver_no_later()
        engine.end_skills(lambda _: True)
        raise SecondCallError("give each call a sender ID of its own")
