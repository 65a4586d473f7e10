"""An action's inputs: what the model recorded, and what it tried to."""

from typing import Any

from lib.disclosure import engine, names, stack
from lib.disclosure.steps import is_blank, plain

# What the model records in place of a value.
_ON_FILE = "(on file)"
_LEFT_OUT = "(none)"

Inputs = dict[str, Any]


def read(action: str) -> Inputs:
    """Return a request's inputs as the gate takes them."""
    return {name: _input(action, name) for name in names.INPUTS[action]}


def fields(action: str) -> list[str]:
    """Return the memory fields that hold a request's inputs."""
    return [field for name in names.INPUTS[action] for field in _fields(action, name)]


def settle(tool: str, arguments: dict[str, Any]) -> bool:
    """Make the latest request hold what a tool call gave it. Report whether that changed it.

    Rasa's set_fields drops a value for a field that has one, but keeps a yes that came
    with it, which would then approve what the caller has just taken back.
    """
    actions = {skill: action for action, skill in names.SKILLS.items()}
    skill = next((f.skill_id for f in reversed(engine.frames()) if f.skill_id in actions), None)
    if skill is None or not (given := _given(actions[skill], tool, arguments)):
        return False
    action = actions[skill]
    changed = False
    for name in names.INPUTS[action]:
        changed |= _settle_input(action, name, given)
    goal = engine.read(f"{skill}.disclosure_goal") or {}
    asked_for = goal.get("inputs")
    if action in names.IRREVERSIBLE:
        asked_for = engine.read(f"{skill}.disclosure_read_back")
    if asked_for is not None and (changed or asked_for != read(action)):
        for field in ("go_ahead", "read_back", "approved", "goal", "line"):
            engine.clear(f"{skill}.disclosure_{field}")
        stack.restart_request(skill)
    return changed


def _given(action: str, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """Return the values in a tool call that were meant for a request's fields."""
    if tool == "correct":
        arguments = {str(arguments.get("memory_key")): arguments.get("value")}
    elif tool != "set_fields":
        return {}
    skill, active, own = names.SKILLS[action], engine.active_skill(), fields(action)
    return {
        field: value
        for key, value in arguments.items()
        if (field := key.removeprefix(f"{skill}.")) in own
        # A skill that runs above the request may have a field of the same name.
        and (active == skill or field != key or engine.read(f"{active}.{key}") is None)
    }


def _settle_input(action: str, name: str, given: dict[str, Any]) -> bool:
    """Unset an input's blanks and write its new values. Report whether there were any."""
    keys = {field: _key(action, field) for field in _fields(action, name)}
    new = {field: _tidy(action, name, given.get(field)) for field in keys}
    stated = any(value is not None for value in new.values()) and _ON_FILE not in new.values()
    changed = False
    for field, key in keys.items():
        held = _tidy(action, name, engine.read(key))
        if new[field] is not None and _text(new[field]) != _text(held):
            held, changed = new[field], True
        elif held == _ON_FILE and stated:  # it would outweigh the part that was stated
            held, changed = None, True
        engine.write(key, held)
    return changed


def _tidy(action: str, name: str, value: Any) -> Any:
    """Return None for a blank, and a marker in its one spelling."""
    if is_blank(value) or (value == [] and name not in names.OPTIONAL_LISTS.get(action, ())):
        return None
    if not isinstance(value, str):
        return value
    if plain(value) == "on file" and not isinstance(names.INPUTS[action][name], str):
        return _ON_FILE
    # Without brackets, "none" could be the caller's own word.
    return _LEFT_OUT if value.strip().lower() == _LEFT_OUT else value


def _text(value: Any) -> str | None:
    """Return a form in which 9931 equals "9931", and True equals "true"."""
    if isinstance(value, bool):
        return str(value).lower()
    return None if value is None else str(value).strip()


def _input(action: str, name: str) -> Any:
    held_in = names.INPUTS[action][name]
    if isinstance(held_in, str):
        value = engine.read(_key(action, held_in))
        if name in names.OPTIONAL_BOOLS.get(action, ()) and value in ("true", "false"):
            return value == "true"
        return None if value in (_LEFT_OUT, []) else value
    parts = {part: engine.read(_key(action, field)) for part, field in held_in.items()}
    return {"on_file": True} if _ON_FILE in parts.values() else parts


def _fields(action: str, name: str) -> list[str]:
    held_in = names.INPUTS[action][name]
    return [held_in] if isinstance(held_in, str) else list(held_in.values())


def _key(action: str, field: str) -> str:
    return f"{names.SKILLS[action]}.{field}"
