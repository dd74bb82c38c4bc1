"""The tasks that workers run: load a bot, play a game, or check one by replay."""

import dataclasses
import hashlib
import itertools
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

from nle import nethack

from savescum.arena.bots import Bot
from savescum.arena.judge import TURNS_BETWEEN_LOOKS, Judge
from savescum.arena.process import BotFailedError, start_bot
from savescum.arena.records import BOT_FAILURES, Ending, Limits, Played
from savescum.arena.suites import Deal, Protocol
from savescum.arena.table import KEYS, table_for
from savescum.engine import timeline
from savescum.engine.views import Outcome, State
from savescum.engine.views.gauges import Gauge
from savescum.engine.views.glance import Glance
from savescum.errors import InputError
from savescum.nethack.progress import place_at
from savescum.runs.check import verify
from savescum.runs.run import MAX_KEYS, Run

_ENDINGS = {Outcome.ASCENDED: Ending.ASCENDED, Outcome.DIED: Ending.DIED, Outcome.QUIT: Ending.QUIT}
_ACTION_OF_KEY = {chr(key): index for index, key in enumerate(KEYS)}

Policy = Callable[[Iterable[memoryview]], int]


class Match(NamedTuple):
    bot: Bot
    deal: Deal
    protocol: Protocol
    limits: Limits


class Claim(NamedTuple):
    played: Played
    run: Run
    protocol: Protocol


def try_loading(task: tuple[Bot, Limits]) -> str | None:
    """Why the bot cannot be imported, if it cannot."""
    try:
        with start_bot(*task, seed=0, example=None) as process:
            process.reply()
    except BotFailedError as failure:
        return failure.detail
    except InputError as error:
        return str(error)
    return None


def play(match: Match) -> tuple[Played, Run, bytes]:
    """The game, its run, and the end of the bot's output."""
    started = time.perf_counter()
    example = table_for(match.deal.character).visible
    with start_bot(match.bot, match.limits, bot_seed(match.deal.seed), example) as process:
        played, run = _play(match.deal, match.protocol, lambda _: process.act)
        process.finish()
    seconds = round(time.perf_counter() - started, 3)
    return dataclasses.replace(played, printed=process.printed, seconds=seconds), run, process.log


def bot_seed(game_seed: int) -> int:
    """For the bot's own random numbers. It differs by game, and is not the game's."""
    return int.from_bytes(hashlib.sha256(b"bot %d" % game_seed).digest()[:4])


def check(claim: Claim) -> tuple[str | None, str]:
    """How the replay of a game differs from its record, if it does, and the steps in it."""
    claimed, run, protocol = claim

    def typist(opening: str) -> Policy:
        keys = iter(run.keys[len(opening) :])

        def act(*_: object) -> int:
            if (action := _ACTION_OF_KEY.get(next(keys, ""))) is None:
                ending = claimed.ending if claimed.ending in BOT_FAILURES else Ending.CRASHED
                raise BotFailedError(ending, claimed.detail)
            return action

        return act

    found, retyped = _play(Deal(claimed.seed, claimed.character), protocol, typist)
    if retyped != run:
        return "its run file is not of this game", ""
    return _difference(claimed, found, run), found.steps


def _difference(claimed: Played, found: Played, run: Run) -> str | None:
    for name in ("ending", "detail", "depth", "experience", "score", "turns", "actions"):
        if getattr(found, name) != getattr(claimed, name):
            return f"the replay has {name} {getattr(found, name)}, not {getattr(claimed, name)}"
    # Release 0.1.0 recorded neither.
    for name in ("places", "steps"):
        if getattr(claimed, name) not in ("", getattr(found, name)):
            return f"the replay has {name} {getattr(found, name)!r}, not {getattr(claimed, name)!r}"
    verdict = verify(run)
    if found.ending is Ending.GAME_FAULT and (verdict.error or verdict.panic):
        return None
    if verdict.error or verdict.rng_digest != timeline.rng_digest(run):
        return f"plain nle plays it differently: {verdict.error or 'it draws other numbers'}"
    if verdict.ascended != (found.ending is Ending.ASCENDED):
        return "plain nle disagrees on whether it is a win"
    return None


def _play(
    deal: Deal, protocol: Protocol, policy_after: Callable[[str], Policy]
) -> tuple[Played, Run]:
    """`policy_after` is given the keys with which nle itself opens the game."""
    table = table_for(deal.character)
    table.reset(seed=deal.seed)
    observation, status = (
        [array.data for array in table.visible.values()],
        table.visible["blstats"].data,
    )
    opening = table.to_run().keys
    act = policy_after(opening)
    most_actions = min(protocol.actions, MAX_KEYS - len(opening))
    depth = experience = score = turns = actions = turn_began = 0
    over, detail, levels = False, "", set()
    ending = None
    judge, judged_on = Judge(table.nethack.moment().snapshot), 0
    while not over:
        depth = max(depth, status[nethack.NLE_BL_DEPTH])
        experience = max(experience, status[nethack.NLE_BL_XP])
        levels.add((status[nethack.NLE_BL_DNUM], status[nethack.NLE_BL_DLEVEL]))
        score = status[nethack.NLE_BL_SCORE]
        if status[nethack.NLE_BL_TIME] > turns:
            turns, turn_began = status[nethack.NLE_BL_TIME], actions
            if turns >= judged_on + TURNS_BETWEEN_LOOKS:
                judge.look(table.nethack.moment().snapshot)
                judged_on = turns
        if actions - turn_began == protocol.actions_in_one_turn:
            ending = Ending.STALLED
            break
        if actions == most_actions:
            ending = Ending.OUT_OF_ACTIONS
            break
        try:
            action = act(observation)
        except BotFailedError as failure:
            ending, detail = failure.ending, failure.detail
            break
        over = table.press(action)
        actions += 1

    run, last = table.to_run(), State(table.nethack.moment().snapshot)
    if ending is None:
        ending, detail = _ENDINGS.get(last.outcome, Ending.GAME_FAULT), last.cause or ""
    if Glance(last.snapshot).gauge(Gauge.EXPLORE_MODE):
        ending, detail = Ending.CHEATED, "it entered explore mode"
    steps = judge.steps(last.snapshot, {branch << 8 | floor for branch, floor in levels})
    played = Played(
        **deal._asdict(), ending=ending, detail=detail, depth=depth, experience=experience,
        score=score, turns=turns, actions=actions,
        places=",".join(filter(None, itertools.starmap(place_at, sorted(levels)))),
        steps=",".join(steps),
    )  # fmt: skip
    return played, run
