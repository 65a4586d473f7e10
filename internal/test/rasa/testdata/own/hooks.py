from rasa.mantle.hooks import ModelRequestPayload, ToolResultPayload

from lib.disclosure.hooks import after_model_request, after_tool_result


@after_model_request
async def add_to_prompt(payload: ModelRequestPayload) -> ModelRequestPayload:
    note = {"role": "system", "content": "Added to the prompt."}
    return payload.model_copy(update={"messages": [*payload.messages, note]})


@after_tool_result
async def add_to_result(payload: ToolResultPayload) -> ToolResultPayload:
    return payload.model_copy(update={"value": f"{payload.value} Added to the result."})
