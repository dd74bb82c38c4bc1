"""Ask a model for each intent. Every prompt is built afresh, so none grows with the game."""

import collections
import json
import time
from typing import Any

from savescum.errors import InputError, SavescumError
from savescum.fair.intents import Intent
from savescum.fair.scripted import Scripted
from savescum.harness.aids.overview import overview
from savescum.harness.aids.pricing import price
from savescum.harness.limits import LimitReachedError
from savescum.harness.session import DO, KEYS, Session
from savescum.harness.strategist import handbook
from savescum.harness.strategist.journal import FILE_NAME, Journal
from savescum.harness.strategist.replies import Wish, parse_reply
from savescum.harness.strategist.service import Reply, Service, estimate_tokens
from savescum.harness.strategist.settings import ModelSettings
from savescum.nethack.lookup import look_up
from savescum.support.spelling import unspell

_MOST_MISTAKES, _MOST_LOOKUPS = 2, 3
_MOST_FAULTS_IN_A_ROW = 3 * _MOST_MISTAKES
_STEPS_SHOWN = 8
# In characters. With the journal's limit, these bound a prompt.
_LONGEST_STEP, _LONGEST_FEEDBACK, _LONGEST_OBSERVATION = 300, 1000, 8000
_LONGEST_ANSWER = 3000
_LONGEST_RECORDED_REPLY = 4000

_ROLE = """\
You are playing NetHack 3.6 to win. You choose intents, and skills carry them out.
Answer with one JSON object, in one of these forms:
{"intent": "explore"} to use a skill
{"keys": "i"} to type raw keys, such as <esc>, <enter> or <ctrl-d>, when no skill fits
{"lookup": "floating eye"} for facts about a monster or an item, and your old notes on it
{"lookup": "overview"} for your last prayer, corpses' ages, and each level's stairs, altars, \
shops and stashes; "overview altar" keeps the lines with that word
{"lookup": "price scroll 27"} for what an item of that price can be; "price 2 wands 150 offered" \
if you are selling
Add "note": "..." to write a line in your journal, which is all that you will remember."""
_QUESTION = 'What next? Answer with one JSON object, such as {"intent": "explore"}.'
_MALFORMED = 'Your answer must hold exactly one of "intent" and "keys".'
_CUT_OFF = "Your answer was cut off, so nothing was done. Be brief."


class ModelStrategist:
    """Serves one game, and knows nothing of any other."""

    def __init__(self, session: Session, settings: ModelSettings, deadline: float | None) -> None:
        self._session, self._settings, self._deadline = session, settings, deadline
        self._service = Service(settings)
        self._journal = Journal(session.folder / FILE_NAME)
        self._system = f"{_ROLE}\n\n{handbook.guide(session.pilot)}"
        self._fallback = Scripted()
        self._steps: collections.deque[str] = collections.deque(maxlen=_STEPS_SHOWN)
        for intent, outcome in session.record.steps:
            if intent["text"]:
                self._remember(intent["text"], outcome["report"])
        events = session.record.events
        self._tokens = self._tokens_recorded = sum(event.get("tokens", 0) for event in events)
        self._fallbacks = sum("fallback" in event for event in events)
        self._asides: list[str] = []
        self._faults_in_a_row = 0

    def step(self) -> None:
        """One intent that the skills accept: the model's or, failing that, the script's."""
        feedback: list[str] = []
        mistakes = lookups = 0
        while mistakes < _MOST_MISTAKES:
            observation = self._session.pilot.look().text()
            answer = self._ask(observation, feedback)
            # What stands before a cut may be a plan that the rest would have rejected.
            wish = Wish() if answer.cut_off or answer.fault else parse_reply(answer.text)
            reply = answer.text[-_LONGEST_RECORDED_REPLY:]
            self._journal.add(self._session.pilot.result().turns, wish.note)
            if wish.action == "lookup" and lookups < _MOST_LOOKUPS:
                lookups += 1
                self._asides.append(reply)
                feedback.append(self._look_up(wish.text))
                continue
            if wish.action in ("intent", "keys"):
                verb, text = (
                    (DO, wish.text) if wish.action == "intent" else (KEYS, unspell(wish.text))
                )
                try:
                    return self._act(verb, text, observation=observation, reply=reply)
                except InputError as error:
                    feedback.append(f"That was refused: {error}"[:_LONGEST_FEEDBACK])
                except (OSError, SavescumError):
                    raise
                except Exception as error:
                    # It is in the trail. A fault in one skill should not cost a long game.
                    feedback.append(
                        f"That crashed, so try another way: {error!r}"[:_LONGEST_FEEDBACK]
                    )
            else:
                self._asides.append(reply or str(answer.fault))
                feedback.append(_CUT_OFF if answer.cut_off else _MALFORMED)
            mistakes += 1
        self._fallbacks += 1
        intent, reason = self._fallback.choose(self._session.pilot.belief)
        return self._act(DO, intent, fallback=True, reason=reason)

    def totals(self) -> dict[str, int]:
        return {"tokens": self._tokens, "fallbacks": self._fallbacks}

    def close(self) -> None:
        self._service.close()

    def _ask(self, observation: str, feedback: list[str]) -> Reply:
        sections = {
            "Journal": self._journal.recent(),
            "Your last steps": self._steps,
            "Now": [observation[:_LONGEST_OBSERVATION]],
            "In answer to you": feedback,
        }
        parts = ["\n".join([f"# {title}", *lines]) for title, lines in sections.items() if lines]
        prompt = "\n\n".join([*parts, _QUESTION])
        at_most = estimate_tokens(self._system + prompt) + self._settings.reply_tokens
        if self._tokens + at_most > self._settings.game_tokens:
            raise LimitReachedError("token limit")
        seconds = None if self._deadline is None else self._deadline - time.monotonic()
        try:
            reply = self._service.ask(self._system, prompt, seconds)
        except TimeoutError:
            raise LimitReachedError("time limit") from None
        self._tokens += reply.tokens
        self._faults_in_a_row = self._faults_in_a_row + 1 if reply.fault else 0
        if self._faults_in_a_row == _MOST_FAULTS_IN_A_ROW:
            raise SavescumError(
                f"the model gave no answer {_MOST_FAULTS_IN_A_ROW} times in a row: {reply.fault}"
            )
        return reply

    def _look_up(self, name: str) -> str:
        topic, _, rest = name.strip().lower().partition(" ")
        belief = self._session.pilot.belief
        if topic == "overview":
            return overview(belief, rest)[:_LONGEST_ANSWER]
        if topic == "price":
            try:
                return price(rest, belief)[:_LONGEST_ANSWER]
            except InputError as error:
                return str(error)
        return "\n".join([look_up(name), *self._journal.search(name.strip())])[:_LONGEST_FEEDBACK]

    def _act(self, verb: str, order: str | Intent, **notes: Any) -> None:
        notes["tokens"] = self._tokens - self._tokens_recorded
        if self._asides:
            notes["asides"] = self._asides
        self._tokens_recorded, self._asides = self._tokens, []
        self._remember(str(order), self._session.act(verb, order, **notes))
        self._session.save()

    def _remember(self, text: str, report: str) -> None:
        self._steps.append(f"{json.dumps(text)}: {' '.join(report.split())}"[:_LONGEST_STEP])
