"""Rasa has no transfer of its own. This is AudioCodes'; write your provider's in its place."""

from rasa.mantle.orchestration.turn_context import current_turn_context
from rasa.mantle.tools.decorator import ToolContext, tool
from rasa.mantle.tools.result import ToolResult

from lib.disclosure.handoff import transfer_failed


@tool(description="Transfer the call.")
async def transfer_call(context: ToolContext) -> ToolResult:
    turn, target = current_turn_context(), context.memory.get("project.disclosure_transfer_to")
    if turn.output_channel.name() == "audiocodes":
        event = {"type": "event", "name": "transfer", "activityParams": {"transferTarget": target}}
        await turn.output_channel.send_custom_json(turn.sender_id, event)
    else:
        transfer_failed()
    return ToolResult()
