"""Requesting an action: the read-back, the gate's decision and its result."""

from lib.disclosure import engine, names
from lib.disclosure.call import say
from lib.disclosure.gate import GateError, NotDoneError, Reply
from lib.disclosure.inputs import Inputs, fields, read
from lib.disclosure.steps import Next, Steps, plain

# Rasa does not hold the model to a field's type.
_AGREES = {"true": True, "yes": True, "false": False, "no": False}


async def request(steps: Steps, action: str) -> Next:
    """Take a request one step further. Its inputs are in the skill's memory."""
    inputs = read(action)
    steps.put(disclosure_alone=not engine.skill_below())
    needs_yes = action in names.IRREVERSIBLE and not steps.call.closed
    if needs_yes and steps.get("disclosure_approved") != inputs:
        is_open = steps.get("disclosure_read_back") == inputs
        answer = steps.take("disclosure_go_ahead", revocable=True) if is_open else None
        if isinstance(answer, Next):
            return answer
        steps.put(disclosure_go_ahead=None, disclosure_line=None)
        agrees = None if answer is None else _AGREES.get(plain(answer.value))
        if agrees is None:
            return await _read_back(steps, action, inputs)
        if not agrees:
            await engine.say(names.CANCELLED)
            return _finish(steps, action, Next.FINISH)
        steps.put(disclosure_approved=inputs, disclosure_goal=None)
    return await _act(steps, action, inputs)


async def _read_back(steps: Steps, action: str, inputs: Inputs) -> Next:
    steps.put(disclosure_approved=None)
    reply = await steps.call.request("read_back", action=action, inputs=inputs)
    if reply["result"] != "ok":
        return await _conclude(steps, action, inputs, reply)
    steps.put(disclosure_read_back=inputs, disclosure_line=reply["ask"])
    return Next.ASK


async def _act(steps: Steps, action: str, inputs: Inputs) -> Next:
    # While this is set, a failure is told as "pending", never as "not done".
    steps.put(disclosure_in_doubt=action in names.IRREVERSIBLE and not steps.call.closed)
    try:
        reply = await steps.call.request("action", action=action, inputs=inputs)
    except NotDoneError:
        steps.put(disclosure_in_doubt=False)
        raise
    steps.put(disclosure_in_doubt=False)
    return await _conclude(steps, action, inputs, reply)


async def _conclude(steps: Steps, action: str, inputs: Inputs, reply: Reply) -> Next:
    if reply["result"] == "step_up_required":
        goal = {"tier": reply["needs"], "action": action, "inputs": inputs}
        if goal == steps.get("disclosure_goal"):
            raise GateError("action: the gate asks again for a step-up that it has passed")
        if not steps.get("disclosure_warned"):
            await say(reply)
        steps.put(disclosure_goal=goal, disclosure_warned=True)
        return Next.CHECK
    await say(reply)
    if steps.call.closed:
        return _finish(steps, action, Next.STOP)
    if returns := reply.get("returns"):
        labels = names.LABELS.get(action, {})
        lines = (f"{labels.get(name, name)}: {given['spoken']}" for name, given in returns.items())
        steps.put(disclosure_line="\n".join(lines))
        return _finish(steps, action, Next.TELL)
    return _finish(steps, action, Next.FINISH)


def _finish(steps: Steps, action: str, then: Next) -> Next:
    """Clear the inputs, which would otherwise stay in other skills' prompts."""
    steps.put(**dict.fromkeys(fields(action)))
    return then
