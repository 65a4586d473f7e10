"""The tools of the generated skills. Only disclosure_field is meant for your own."""

from collections.abc import Awaitable

import structlog
from rasa.mantle.tools.decorator import ToolContext, tool
from rasa.mantle.tools.result import ActivateSkill, ToolResult

from lib.disclosure import action as actions
from lib.disclosure import check, names
from lib.disclosure.call import Call, say
from lib.disclosure.gate import GateError
from lib.disclosure.steps import Next, Steps

_log = structlog.get_logger()


@tool(description="Get one fact about the caller's account, by the name of its field.")
async def disclosure_field(field: str, context: ToolContext) -> ToolResult:
    if field not in names.FIELDS:
        return ToolResult(llm_response={"error": "There is no field of that name."})
    try:
        reply = await Call(context).request("field", field=field)
    except GateError as error:
        _log.warning("disclosure.gate_failed", reason=str(error))
        return _hand_over("caller_unavailable", "The field cannot be fetched now.")
    if reply["result"] == "step_up_required":
        skill = f"caller_stage_{reply['needs_stage']}"
        return _hand_over(skill, "The caller is checked first. Call this again afterwards.")
    await say(reply)
    return ToolResult(llm_response={"result": reply["result"], "value": reply.get("spoken")})


@tool(description="Open the call.")
async def disclosure_greet(context: ToolContext) -> ToolResult:
    steps = Steps(context)
    return await _pick(steps, check.greet(steps))


@tool(description="Check who is calling.")
async def disclosure_check(context: ToolContext) -> ToolResult:
    steps = Steps(context)
    return await _pick(steps, check.check(steps))


@tool(description="Ask the open question again.")
async def disclosure_repeat(context: ToolContext) -> ToolResult:
    steps = Steps(context)
    return await _pick(steps, check.repeat_question(steps))


@tool(description="Close the call, since the caller is not the customer.")
async def disclosure_close(context: ToolContext) -> ToolResult:
    steps = Steps(context)
    return await _pick(steps, check.close(steps))


@tool(description="Request an action.")
async def disclosure_request(action: str, context: ToolContext) -> ToolResult:
    steps = Steps(context)
    return await _pick(steps, actions.request(steps, action))


async def _pick(steps: Steps, step: Awaitable[Next]) -> ToolResult:
    try:
        steps.put(disclosure_next=(await step).value)
    except GateError as error:
        _log.warning("disclosure.gate_failed", reason=str(error))
    return ToolResult()


def _hand_over(skill: str, note: str) -> ToolResult:
    return ToolResult(llm_response={"note": note}, next=[ActivateSkill(skill_id=skill)])
