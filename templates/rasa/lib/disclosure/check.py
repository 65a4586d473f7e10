"""Asking who is calling: the name question, an identifier and factors."""

from lib.disclosure import engine
from lib.disclosure.call import forget_guess, say
from lib.disclosure.gate import Reply
from lib.disclosure.steps import QUESTION, Answer, Next, Steps

# The field in which the answer to each of the gate's prompts is recorded.
_FIELDS = {"confirmation": "answer", "identifier": "identifier", "factor": "secret"}
_RESEND = "(resend)"


async def greet(steps: Steps) -> Next:
    """Open the call, and ask the name question until it is answered."""
    answer = _take(steps)
    if isinstance(answer, Next):
        return answer
    if answer is None:
        reply = await steps.call.begin()
    else:
        forget_guess()
        reply = await _send_answer(steps, answer)
    steps.put(answer=None, candidate_name=reply.get("name"))
    spoke = await say(reply)
    if reply.get("next") == "confirmation":
        return _ask(steps, reply)
    return Next.STOP if spoke else Next.FINISH


async def check(steps: Steps) -> Next:
    """Ask what the gate wants, until the call holds the goal of the skill below."""
    steps.put(disclosure_passed=None)
    engine.end_skills(lambda skill: skill == engine.SESSION_START)  # its question moves here
    forget_guess()
    goal = engine.read(f"{engine.skill_below()}.disclosure_goal")

    answer = _take(steps)
    if isinstance(answer, Next):
        return answer
    resend = answer is not None and _is_resend(steps, answer)
    reply: Reply = {}
    if answer is not None and not resend and not _choose_factor(steps, answer):
        reply = await _send_answer(steps, answer)
    steps.put(**dict.fromkeys(_FIELDS.values()))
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
    return Next.STOP if steps.call.closed else Next.FINISH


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
    return steps.take(field) if field else None


def _ask(steps: Steps, reply: Reply) -> Next:
    steps.put(disclosure_expects=reply["next"], disclosure_line=reply["ask"])
    return Next.ASK


def _is_resend(steps: Steps, answer: Answer) -> bool:
    return bool(steps.get("disclosure_expects") == "factor" and answer.value == _RESEND)


def _choose_factor(steps: Steps, answer: Answer) -> bool:
    """Report whether the caller asked for another factor. The gate says if it will do."""
    text = str(answer.value)
    if steps.get("disclosure_expects") != "factor" or not text.startswith("(use "):
        return False
    factor = text.removeprefix("(use ").removesuffix(")")
    if factor in steps.get("disclosure_choices"):
        steps.put(disclosure_factor=factor)
    return True


async def _send_answer(steps: Steps, answer: Answer) -> Reply:
    text = str(answer.value)
    match steps.get("disclosure_expects"):
        case "identifier":
            return await steps.call.request("identify", identifier=text)
        case "factor":
            factor = steps.get("disclosure_factor")
            return await steps.call.request(
                "verify", factor=factor, secret=text, attempt=answer.attempt
            )
    if text == "no" or answer.value is False:
        return await steps.call.hear_no()
    known = text in ("yes", "joint_holder")
    return await steps.call.request("answer", answer=text if known else "unclear")
