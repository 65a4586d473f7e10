"""The generated hooks. To add your own at these points, see lib/disclosure/hooks.py."""

from rasa.mantle.hooks import (
    ModelRequestPayload,
    ToolResultPayload,
    modify_model_request,
    modify_tool_result,
)

from lib.disclosure import hooks


@modify_model_request(timeout_ms=2000)
async def disclosure_model_request(payload: ModelRequestPayload) -> ModelRequestPayload:
    return await hooks.model_request(payload)


@modify_tool_result(timeout_ms=10_000)  # it may call the gate
async def disclosure_tool_result(payload: ToolResultPayload) -> ToolResultPayload:
    return await hooks.tool_result(payload)
