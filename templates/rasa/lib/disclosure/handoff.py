"""For the tools of a hand-off skill."""

from rasa.mantle.orchestration.turn_context import current_turn_context

_FAILED = "disclosure_transfer_failed"


def transfer_failed() -> None:
    """Report that the caller could not be put through. They are told so, and the call goes on."""
    vars(current_turn_context())[_FAILED] = True


def take_failure() -> bool:
    """For the relay: report, once, that a tool has called transfer_failed in this turn."""
    return bool(vars(current_turn_context()).pop(_FAILED, False))
