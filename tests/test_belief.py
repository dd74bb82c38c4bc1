"""What a player knows is a value, which rewinds with the game."""

import functools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from piloting import staged, terminal

from savescum import InputError
from savescum.fair.pilot import Pilot
from savescum.fair.registry import Registry
from savescum.fair.scripted import Scripted
from savescum.fair.skills import eating, using, walking
from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.perception import perceive
from savescum.seeing.screen.symbols import Terrain

# In a hurry, so that a short game has several levels.
SCRIPT = Scripted({"experience_per_depth": 0})
# Each leaves a menu, a question, a count or a cursor open, or else nothing.
RAW_KEYS = ("", "i", "e", "20", ";l", "/", "hh", "\x18")


def play_on(game, pilot, intents):
    """Returns the reports."""
    reports = []
    while len(reports) < intents and not game.is_over():
        reports.append(pilot.do(SCRIPT.choose(pilot.belief).intent))
    return reports


@functools.cache
def moments(seed):
    """The snapshot and the belief before each intent of one game."""
    game = terminal(seed, "random")
    pilot, kept = Pilot(game), []
    while len(kept) < 250 and not game.is_over():
        kept.append((game.game.snapshot(), pilot.belief))
        play_on(game, pilot, 1)
    return kept


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.integers(0, 5), st.data(), st.sampled_from(RAW_KEYS), st.sampled_from(RAW_KEYS))
def test_a_fork_plays_as_its_original_did(seed, data, keys, detour):
    game = terminal()
    pilot = Pilot(game)
    snapshot, pilot.belief = data.draw(st.sampled_from(moments(seed)))
    game.game.restore(snapshot)
    if keys:
        pilot.keys(keys)
    snapshot, fork, written = game.game.snapshot(), pilot.belief, repr(pilot.belief)

    def timeline(player, first_keys=""):
        game.game.restore(snapshot)
        player.belief = fork
        if first_keys:
            player.keys(first_keys)
        return play_on(game, player, 15), game.game.to_run(), player.belief

    first = timeline(pilot)
    timeline(pilot, detour)
    assert timeline(pilot) == first
    assert timeline(Pilot(game)) == first
    assert repr(fork) == written


def test_a_fork_finishes_the_very_game():
    kept = moments(1)
    game = terminal()
    pilot = Pilot(game)
    snapshot, pilot.belief = kept[40]
    game.game.restore(snapshot)
    play_on(game, pilot, len(kept) - 41)
    assert pilot.belief == kept[-1][1]


def test_a_belief_shares_the_levels_that_were_left():
    *_, (_, before), (_, after) = moments(1)
    shared = [key for key, level in before.other_levels.items() if after.other_levels[key] is level]
    assert len(shared) == len(before.other_levels) > 0


def test_keys_and_screens_alone_give_the_map_and_the_pack():
    game = terminal(seed=2)
    watcher, send = [perceive(Belief(), "", game.screen())], game.send

    def send_in_view(keys):
        send(keys)
        watcher.append(perceive(watcher[-1], keys, game.screen(), game.is_over()))

    game.send = send_in_view
    pilot = Pilot(game)
    play_on(game, pilot, 200)
    seen, known = watcher[-1], pilot.belief
    assert len(seen.levels) == len(known.levels) > 1
    assert seen.level.squares(Terrain.WALL) == known.level.squares(Terrain.WALL) != 0
    assert (seen.pack, seen.creatures, seen.role) == (known.pack, known.creatures, "Valkyrie")


def test_half_a_menu_is_not_taken_for_the_pack():
    game, pilot = staged("".join(f"\x17dagger named {number}\r" for number in range(25)))
    belief = pilot.belief
    for key in "i\x1b":
        game.send(key)
        belief = perceive(belief, key, game.screen())
    assert belief.pack == pilot.belief.pack
    assert len(belief.pack) > 25


def test_only_a_belief_can_be_set():
    pilot = Pilot(terminal())
    with pytest.raises(InputError, match="a belief must be"):
        pilot.belief = pilot.memory()


def test_every_decision_has_a_reason_and_reads_back_from_its_text():
    registry = Registry()
    decisions = [SCRIPT.choose(belief) for seed in range(6) for _, belief in moments(seed)]
    assert len({intent.skill for intent, _ in decisions}) > 10
    for intent, reason in decisions:
        assert registry.parse(str(intent)) == intent
        assert len(reason.split()) > 2


@pytest.mark.parametrize(
    ("intent", "text"),
    [
        (walking.travel.intent(grid.square_at(40, 12)), "travel 40,12"),
        (eating.eat.intent(square=grid.square_at(3, 4)).insisting(), "eat! 3,4"),
        (using.zap.intent("f", ">"), "zap f >"),
    ],
)
def test_an_intent_is_written_as_a_person_would_type_it(intent, text):
    assert str(intent) == text


def test_the_script_uses_a_skill_that_replaces_ours(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from savescum.agent.skills import skill\n"
        "mine = skill('travel TEXT')(lambda player, where: f'not going to {where}')\n"
    )
    pilot = Pilot(terminal(), skill_files=[tmp_path / "mine.py"])
    assert pilot.do(walking.travel.intent(grid.square_at(40, 12))).reason == "not going to 40,12"
