"""What a channel's metadata truly says about who is on the line."""

import inspect
import os
from typing import Any

import structlog
from rasa.core.channels.voice_ready.jambonz_protocol import NewSessionMessage
from rasa.core.channels.voice_stream import jambonz

# On these, user_phone is whoever placed the call, which on an outbound call is the company.
_NEED_A_DIRECTION = ("audiocodes", "audiocodes_stream", "genesys", "jambonz", "jambonz_stream")


def number(channel: str, metadata: dict[str, Any]) -> str:
    """Return the number of the person on the line, or nothing if it is not known."""
    given = context(channel, metadata)
    direction = given.get("direction")
    if not direction and channel in _NEED_A_DIRECTION:
        direction = os.environ.get("DISCLOSURE_CALL_DIRECTION")
        if direction not in ("inbound", "outbound"):
            structlog.get_logger().warning(
                "disclosure.no_calling_number",
                reason=f"{channel} does not say who placed the call:"
                " set DISCLOSURE_CALL_DIRECTION to inbound or outbound",
            )
            return ""
    outbound = str(direction).startswith("outbound")
    return str(given.get("bot_phone" if outbound else "user_phone") or "")


def context(channel: str, metadata: dict[str, Any]) -> dict[str, str]:
    """Return what the provider says about the call."""
    if channel == "websockets_voice":  # there is no provider: the caller's own app writes it all
        return {}
    given = {**(metadata.get("extra") or {}), **metadata}
    return {key: value for key, value in given.items() if isinstance(value, str)}


def _keep_jambonz_direction() -> None:
    """Both of Rasa's jambonz channels drop the direction that jambonz gives them."""
    read_session = inspect.unwrap(NewSessionMessage.from_message)
    read_stream = inspect.unwrap(jambonz.map_call_params)

    def from_message(message: dict[str, Any]) -> Any:
        session = read_session(message)
        session.call_params.direction = message.get("data", {}).get("direction")
        return session

    def map_call_params(data: dict[str, Any]) -> Any:
        parameters = read_stream(data)
        parameters.direction = data.get("direction")
        return parameters

    # Each model that is loaded replaces the last one's functions.
    vars(from_message)["__wrapped__"] = read_session
    vars(map_call_params)["__wrapped__"] = read_stream
    NewSessionMessage.from_message = staticmethod(from_message)
    jambonz.map_call_params = map_call_params


_keep_jambonz_direction()
