"""Loading this puts the agent under the relay, which sends the model's calls to the gate."""

from rasa.mantle.tools.decorator import ToolContext, tool
from rasa.mantle.tools.result import ToolResult

from lib.disclosure import engine


@engine.guards_its_agent
@tool(description="Get one fact about the caller's account, by the name of its field.")
async def disclosure_field(field: str, context: ToolContext) -> ToolResult:
    return ToolResult(llm_response={"error": "This is for the model, not for execute_tool."})
