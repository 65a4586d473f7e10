"""Rasa's two hook decorators that teams use most, with longer time limits."""

from rasa.mantle.hooks import modify_model_request, modify_tool_result

after_model_request = modify_model_request(timeout_ms=2000)
after_tool_result = modify_tool_result(timeout_ms=10_000)
