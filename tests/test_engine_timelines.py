"""However games are played, saved and restored, each is the straight replay of its keys."""

import copy
import hashlib

import pytest
from games import DEBUG, ESC, WALK, fingerprint, generator, teleport
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from savescum import Game, Outcome, Run
from savescum.engine import timeline
from savescum.nethack.character import CHARACTERS
from savescum.runs.run import RNG_MODES
from savescum.verify import verify

GAMES = 3
QUIT = f"{ESC * 3}#quit\ny{ESC * 8}"
# Turning to stone, and saying yes when debug mode asks whether to die.
DIE = f"{ESC * 3}#wizintrinsic\nb\n{ESC}" + "s   y" * 40 + ESC * 12

phrases = st.one_of(
    st.text("hjklyubns.,:;ie<>\x1b\r ", min_size=1, max_size=30),
    st.integers(1, 45).map(lambda depth: ESC * 3 + teleport(depth)),
    st.integers(1, 3).map(lambda depth: ESC * 3 + teleport(depth)),
    st.sampled_from([WALK, "20s", "#", "#pray\n", "E-", "\x17", "\x06", "\x07jackal\n", "i"]),
    st.sampled_from([QUIT, DIE]),
)
players = st.integers(0, GAMES - 1)
actions = st.one_of(
    st.tuples(st.just("press"), players, phrases),
    st.tuples(st.just("press"), players, phrases),
    st.tuples(st.just("snapshot"), players, st.none()),
    st.tuples(st.just("restore"), players, st.integers(0, 99)),
    st.tuples(st.just("copy"), players, players),
)
starts = st.tuples(st.sampled_from(CHARACTERS), st.integers(0, 2**64 - 1))

# Leaves levels and returns to them, on both sides of a restore, and rewinds from each ending.
TOUR = [
    ("press", 0, ESC + teleport(2) + WALK),
    ("snapshot", 0, None),
    ("press", 0, ESC + teleport(1) + teleport(2) + WALK + teleport(3)),
    ("press", 1, DIE),
    ("snapshot", 1, None),
    ("press", 0, QUIT),
    ("restore", 1, GAMES),
    ("press", 2, ESC + teleport(2)),
    ("press", 1, ESC + teleport(3) + teleport(2) + WALK + teleport(1)),
    ("restore", 0, GAMES + 1),
    ("press", 2, ESC + teleport(1) + WALK),
]


def assert_is_the_replay_of(game, run):
    assert game.to_run() == run
    digest = hashlib.sha256()
    straight = Game()
    straight.restore(
        timeline.replay(run, drawn=True, after_each_key=lambda it: digest.update(it.generator()))
    )
    assert fingerprint(game) == fingerprint(straight)
    plain = verify(run, screen=True)
    assert plain.error is None
    assert digest.hexdigest()[:16] == game.rng_digest == plain.rng_digest
    assert tuple(game.screen) == plain.screen
    assert (game.state.hero.turn, game.outcome is not Outcome.PLAYING) == (plain.turns, plain.over)


@pytest.mark.parametrize("rng", RNG_MODES)
@settings(
    max_examples=5,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.tuples(*[starts] * GAMES), st.lists(actions, min_size=25, max_size=60))
@example((("val-dwa-law-fem", 1), ("wiz-elf-cha-mal", 2), ("mon-hum-neu-fem", 3)), TOUR)
def test_any_order_of_keys_snapshots_and_restores_agrees_with_plain_nle(rng, starts, actions):
    games = [Game(character, seed, rng, DEBUG) for character, seed in starts]
    # What each game should be is tracked here, apart from the engine's own record.
    runs = [Run(character=name, seed=seed, rng=rng, options=DEBUG) for name, seed in starts]
    saved = [(game.snapshot(), run) for game, run in zip(games, runs, strict=True)]
    for action, player, argument in actions:
        game, run = games[player], runs[player]
        if action == "press":
            runs[player] = run.replace(keys=run.keys + argument[: game.press(argument)])
            # Every press is compared, since a later restore may hide it.
            assert fingerprint(game) == fingerprint(Game.from_run(runs[player]))
        elif action == "snapshot":
            saved.append((game.snapshot(), run))
        elif action == "restore":
            snapshot, runs[player] = saved[argument % len(saved)]
            game.restore(snapshot)
        else:
            games[player], runs[player] = copy.deepcopy(games[argument]), runs[argument]
    for game, run in zip(games, runs, strict=True):
        assert_is_the_replay_of(game, run)


@pytest.mark.parametrize(("keys", "outcome"), [(QUIT, Outcome.QUIT), (DIE, Outcome.DIED)])
def test_the_endings_above_do_end_a_game(keys, outcome):
    game = Game(seed=1, options=DEBUG)
    game.press(keys)
    assert game.outcome is outcome


@pytest.mark.parametrize("rng", RNG_MODES)
def test_a_rewind_before_every_key_leaves_the_digest_of_plain_nle(rng):
    keys = ESC + WALK + "".join(teleport(depth) + WALK for depth in (2, 5, 1, 2))
    game = Game(seed=5, rng=rng, options=DEBUG)
    digest = hashlib.sha256(generator(game))
    for index, key in enumerate(keys):
        before = game.snapshot()
        game.press(QUIT if index % 3 == 0 else ESC * 3 + teleport(1 + index % 6) + WALK)
        game.restore(before)
        game.press(key)
        digest.update(generator(game))
    plain = verify(game.to_run(), screen=True)
    assert (plain.pressed, plain.rng_digest) == (len(keys), digest.hexdigest()[:16])
    assert plain.screen == tuple(game.screen)
