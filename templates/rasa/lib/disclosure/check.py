"""Asking who is calling: the name question, an identifier and factors."""

import contextlib

from lib.disclosure import engine, stack
from lib.disclosure.call import forget_guess, say
from lib.disclosure.gate import GateError, Reply
from lib.disclosure.steps import QUESTION, Answer, Next, Steps, is_blank, plain

# The field in which the answer to each of the gate's prompts is recorded.
_FIELDS = {"confirmation": "answer", "identifier": "identifier", "factor": "secret"}


async def greet(steps: Steps) -> Next:
    """Open the call, and ask the name question until it is answered."""
    answer = _take(steps)
    if isinstance(answer, Next):
        return answer
    reply = await (steps.call.begin() if answer is None else _deliver(steps, answer))
    steps.put(answer=None, candidate_name=reply.get("name"), disclosure_line=None)
    spoke = await say(reply)
    if reply.get("next") == "confirmation":
        return _ask(steps, reply)
    return Next.STOP if spoke else Next.FINISH


async def check(steps: Steps) -> Next:
    """Ask what the gate wants, until the call holds the goal of the skill below."""
    steps.put(disclosure_passed=None)
    _end_session_start()  # its question moves here
    goal = engine.read(f"{engine.skill_below()}.disclosure_goal")

    answer = _take(steps)
    if isinstance(answer, Next):
        return answer
    resend = answer is not None and _is_resend(steps, answer)
    reply = {} if answer is None else await _deliver(steps, answer)
    _clear_answers(steps)
    await say(reply)

    if not reply.get("closed") and reply.get("next") != "confirmation":
        factor = steps.get("disclosure_factor")
        reply = await steps.call.request("step_up", **goal, factor=factor, resend=resend or None)
        await say(reply)
    if "next" in reply:
        steps.put(
            disclosure_factor=reply.get("factor"),
            disclosure_choices=reply.get("choices"),
            disclosure_digits=reply.get("digits"),
        )
        return _ask(steps, reply)
    steps.put(disclosure_expects=None, disclosure_passed=reply.get("result") == "ok")
    return Next.FINISH if engine.skill_below() else Next.STOP


async def deliver_stranded_answers() -> None:
    """Send an answer whose skill the model left in the same breath.

    That is how it treats "yes, and I have lost my card", and also "no, but when are you open?".
    """
    for skill in (engine.SESSION_START, engine.CHECK):
        if skill == engine.active_skill() or not engine.read(f"{skill}.disclosure_expects"):
            continue
        steps = Steps(engine.tool_context(skill), skill)
        if not isinstance(answer := _take(steps), Answer):
            continue
        _end_session_start()
        _clear_answers(steps)
        steps.put(disclosure_next=Next.FINISH.value)
        with contextlib.suppress(GateError):  # the question comes again when it matters
            await say(await _deliver(steps, answer))


async def close(steps: Steps) -> Next:
    """Take a "no" that comes outside the name question."""
    await say(await steps.call.hear_no())
    return Next.STOP


async def repeat_question(steps: Steps) -> Next:
    """After a silence, ask the open question again.

    "Are you still there?" would invite a yes that passed for its answer.
    """
    skill = engine.skill_below()
    if not engine.is_ours(skill) or not (question := engine.read(f"{skill}.disclosure_line")):
        return Next.FINISH
    if engine.read(f"{skill}.disclosure_expects") == "confirmation":
        reply = await steps.call.request("answer", answer="unclear")
        await say(reply)
        question = reply.get("ask")
    if question:
        await engine.say(question, {QUESTION: skill})
    return Next.STOP


def _take(steps: Steps) -> Answer | Next | None:
    field = _FIELDS.get(steps.get("disclosure_expects"))
    if field is None:
        return None
    answer = steps.take(field)
    if isinstance(answer, Answer) and is_blank(answer.value):  # it must not cost an attempt
        steps.put(**{field: None})
        return Next.ASK
    return answer


def _ask(steps: Steps, reply: Reply) -> Next:
    steps.put(disclosure_expects=reply["next"], disclosure_line=reply["ask"])
    return Next.ASK


def _clear_answers(steps: Steps) -> None:
    steps.put(**dict.fromkeys(_FIELDS.values()))


def _end_session_start() -> None:
    stack.end_skills(lambda skill: skill == engine.SESSION_START)
    forget_guess()


def _is_resend(steps: Steps, answer: Answer) -> bool:
    if steps.get("disclosure_expects") != "factor" or plain(answer.value) != "resend":
        return False
    # Without brackets it could be a password, unless the factor takes digits.
    return "(" in answer.value or bool(steps.get("disclosure_digits"))


def _is_choice(steps: Steps, text: str) -> bool:
    return text.strip().lower().startswith("(use ") or _chosen(steps, text) is not None


def _chosen(steps: Steps, text: str) -> str | None:
    choices = steps.get("disclosure_choices") or []
    return next((factor for factor in choices if plain(text) == f"use {factor}".lower()), None)


async def _deliver(steps: Steps, answer: Answer) -> Reply:
    text = str(answer.value)
    match steps.get("disclosure_expects"):
        case "identifier":
            return await steps.call.request("identify", identifier=text)
        case "factor" if _is_resend(steps, answer):
            return {}
        case "factor" if _is_choice(steps, text):
            if factor := _chosen(steps, text):
                steps.put(disclosure_factor=factor)
            return {}
        case "factor":
            factor = steps.get("disclosure_factor")
            return await steps.call.request(
                "verify", factor=factor, secret=text, attempt=answer.attempt
            )
    # Rasa does not hold the model to a field's allowed values.
    text = text.strip().lower()
    if text in ("no", "false"):
        return await steps.call.hear_no()
    known = text in ("yes", "joint_holder")
    return await steps.call.request("answer", answer=text if known else "unclear")
