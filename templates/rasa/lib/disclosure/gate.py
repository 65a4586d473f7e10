"""Requests to the gate, the HTTP handler of the generated Go package."""

import os
from http import HTTPStatus
from typing import Any

import aiohttp

Reply = dict[str, Any]

# Rasa gives a tool ten seconds.
DEFAULT_TIMEOUT_SECONDS = 5.0


class GateError(Exception):
    """The gate gave no usable reply. The message holds no value from the call."""


class NotDoneError(GateError):
    """The request certainly had no effect."""


async def post(route: str, **body: object) -> Reply:
    """Send one request, leaving out the keys that are None."""
    url, token = _setting("DISCLOSURE_GATE_URL"), _setting("DISCLOSURE_GATE_TOKEN")
    seconds = float(os.environ.get("DISCLOSURE_GATE_TIMEOUT", DEFAULT_TIMEOUT_SECONDS))
    try:
        async with aiohttp.request(
            "POST",
            f"{url.rstrip('/')}/{route}",
            json={key: value for key, value in body.items() if value is not None},
            headers={"Authorization": f"Bearer {token}"},
            timeout=aiohttp.ClientTimeout(total=seconds),
            allow_redirects=False,
        ) as response:
            if response.status != HTTPStatus.OK:
                failed = response.status >= HTTPStatus.INTERNAL_SERVER_ERROR
                error = GateError if failed else NotDoneError
                raise error(f"{route}: the gate answered {response.status}")
            reply: Reply = await response.json()
            return reply
    except aiohttp.ClientConnectorError as error:
        raise NotDoneError(f"{route}: {error}") from None
    except (aiohttp.ClientError, TimeoutError, ValueError) as error:
        raise GateError(f"{route}: {type(error).__name__}") from None


def _setting(name: str) -> str:
    if value := os.environ.get(name):
        return value
    raise NotDoneError(f"{name} is not set")
