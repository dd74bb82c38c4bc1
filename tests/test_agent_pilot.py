"""Intents, memory and users' skills. The scenarios test each skill and guard."""

import doctest
import json
import random

import pytest
from games import TESTS
from hypothesis import given, settings
from hypothesis import strategies as st
from piloting import letter_of, play_out, staged, terminal, wish

from savescum import InputError
from savescum.fair.pilot import Pilot
from savescum.fair.scripted import Scripted
from savescum.seeing import grid

MANUAL = TESTS.parent / "docs/skills.md"


@pytest.mark.parametrize(
    ("intent", "cause"),
    [
        ("", "one line"),
        ("explore\nquit", "one line"),
        ("dance", "no skill 'dance'"),
        ("travel", "write `travel X,Y`"),
        ("travel 80,3", "off the map"),
        ("travel 3,0", "off the map"),
        ("move hq", "write `move MOVES`"),
        ("rest 0", "write `rest"),
        ("rest \u0663\u0663", "write `rest"),
        ("pickup \x1b", "write `pickup"),
        ("x" * 400, "at most 300"),
        (None, "is text"),
    ],
)
def test_a_bad_intent_sends_no_key(intent, cause):
    game = terminal()
    with pytest.raises(InputError, match=cause):
        Pilot(game).do(intent)
    assert game.to_run().keys == ""


@pytest.mark.parametrize("keys", ["", "\u20ac", "\0", "s" * 1001, None])
def test_bad_keys(keys):
    with pytest.raises(InputError, match="keys must be"):
        Pilot(terminal()).keys(keys)


@pytest.mark.parametrize(
    "intent", ["travel 7,6", "\ufeff  Travel  (7, 6) \r\n", "move l", "MOVE l"]
)
def test_an_intent_as_people_type_it(intent):
    pilot = Pilot(terminal(seed=3))
    assert pilot.do(intent).finished
    assert pilot.look().cursor == (7, 6)


def test_a_batch_says_at_which_step_it_stopped():
    report = Pilot(terminal(seed=3)).do("move hhh")
    assert (report.finished, report.cause, report.turns) == (False, "square", 1)
    assert report.text() == "Stopped after 1 turn: at step 2 of 3: 4,6 is a wall"


def test_a_guard_refuses_until_overruled():
    pilot = Pilot(terminal())
    assert (pilot.do("pray").cause, pilot.result().turns) == ("guard", 1)
    assert "You begin praying to Tyr." in pilot.do("pray!").messages


def test_a_half_typed_command_does_not_spill_into_an_intent():
    pilot = Pilot(terminal())
    pilot.keys("20")
    assert pilot.do("move s").turns == 1


def test_armour_goes_on_under_a_cloak():
    _, pilot = staged(wish("uncursed +0 leather cloak", "uncursed +0 ring mail"))
    for words in ("cloak", "ring mail"):
        assert pilot.do(f"wear {letter_of(pilot, words)}").finished
    assert pilot.look().status.armor_class == 6 - 1 - 3


def test_a_creature_that_is_angered_is_no_longer_taken_for_peaceful():
    _, pilot = staged("\x07peaceful wood golem\r", seed=3)
    (golem,) = pilot.belief.creatures
    blow = grid.KEYS[golem.square - pilot.belief.square]
    assert pilot.do(f"attack {blow}").cause == "guard"
    pilot.do(f"attack! {blow}")
    assert [creature.attitude for creature in pilot.belief.creatures] == ["hostile"]


def test_a_trap_is_remembered_under_an_object():
    _, pilot = staged(seed=3)
    pilot.do("move l")
    pilot.do("drop b")
    pilot.keys(wish("squeaky board"))
    pilot.do("move h")
    assert pilot.do("move l").cause == "trap"
    pilot.do("move h")
    assert pilot.do("move l").reason.endswith("is a trap")


def test_a_game_goes_on_from_stored_memory():
    game = terminal(seed=2)
    pilot = play_out(game, 200, Scripted({"experience_per_depth": 0}))
    stored = json.loads(json.dumps(pilot.memory()))
    assert len(stored["levels"]) > 1
    resumed = Pilot(game, stored)
    assert (resumed.memory(), resumed.result()) == (stored, pilot.result())
    resumed.do("survey")
    assert resumed.look().features == pilot.look().features


def test_memory_of_another_game_is_dropped():
    stored = play_out(terminal(seed=2), most_intents=80).memory()
    assert Pilot(terminal(seed=3), stored).memory() == Pilot(terminal(seed=3)).memory()


def test_a_map_that_the_screen_contradicts_is_dropped():
    other = Pilot(terminal(seed=2))
    other.do("survey")
    stale, fresh = Pilot(terminal(seed=3), other.memory()), Pilot(terminal(seed=3))
    assert stale.do("explore") == fresh.do("explore")
    assert stale.look() == fresh.look()


def test_damaged_memory_never_crashes():
    stored, chance = (
        play_out(terminal(seed=2), most_intents=10).memory() | {"turn": 1},
        random.Random(1),
    )
    for _ in range(60):
        part = damaged = json.loads(json.dumps(stored))
        key = chance.choice(list(part))
        while part[key] and isinstance(part[key], dict) and chance.random() < 0.9:
            part = part[key]
            key = chance.choice(list(part))
        part[key] = chance.choice([None, -1, "x", [], {"99999": 1}, [1, 2, 3], 1.5])
        pilot = Pilot(terminal(seed=2), damaged)
        assert "Dlvl:1" in pilot.look().text()
        pilot.do("explore 2")
        pilot.do(Scripted().decide(pilot))


def test_random_intents_and_keys_always_return():
    chance = random.Random(6)
    for seed in range(6):
        game = terminal(seed, "random")
        pilot = Pilot(game)
        usages = [
            line.partition(":")[0].split() for line in pilot.describe_skills().splitlines()[:-1]
        ]
        for _ in range(150):
            x, y = (at + chance.randint(-3, 3) for at in pilot.look().cursor)
            samples = {
                "X,Y": f"{min(78, max(0, x))},{min(21, max(1, y))}",
                "ITEM": chance.choice("abcdefghij$-"),
                "DIRECTION": chance.choice("hjklyubn.<>"),
                "COUNT": "3",
                "MOVES": "".join(chance.choices("hjklyubns", k=4)),
                "TEXT": "a",
            }
            name, *words = chance.choice([usage for usage in usages if usage != ["quit"]])
            given_words = [
                samples[w.strip("[]")] for w in words if w[0] != "[" or chance.random() < 0.5
            ]
            if chance.random() < 0.1:
                pilot.keys("".join(chance.choices("aeiF;_5,dtzO/", k=2)))
            pilot.do(" ".join([name + chance.choice(["", "", "!"]), *given_words]))
            seen = pilot.look()
            assert seen.over or (seen.menu, seen.prompt) == (None, None)


def test_the_manual_is_right_and_lists_every_skill():
    assert doctest.testfile(str(MANUAL), module_relative=False) == (0, 6)
    for line in Pilot(terminal()).describe_skills().splitlines()[:-1]:
        assert f"`{line.partition(':')[0]}`" in MANUAL.read_text()


def test_the_skill_in_the_manual(tmp_path):
    source = MANUAL.read_text().split("```python\n")[-1].partition("```")[0]
    (tmp_path / "mine.py").write_bytes(b"\xef\xbb\xbf" + source.replace("\n", "\r\n").encode())
    pilot = Pilot(terminal(seed=3), skill_files=[tmp_path / "mine.py"])
    assert "sign TEXT: Write in the dust" in pilot.describe_skills()
    assert pilot.do("sign Kilroy").reason == "signed"
    assert "Something is written here in the dust." in pilot.keys(":").messages
    assert "sign" not in Pilot(terminal()).describe_skills()


HEAD = "from savescum.agent.skills import skill\n"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (None, "cannot be read"),
        ("x = 1", "defines no skill"),
        ("def f(:", "SyntaxError"),
        ("\n\n1 / 0", "line 3: ZeroDivisionError"),
        ("raise SystemExit", "line 1: SystemExit"),
        (HEAD + "@skill\ndef f(player): pass", "a usage starts with"),
        (HEAD + "@skill('f WHO')\ndef f(player, who): pass", "WHO is no kind of argument"),
        (HEAD + "@skill('f COUNT')\ndef f(player): pass", "needs a function of 2 arguments"),
        (HEAD + "@skill('f', ignores=['pain'])\ndef f(player): pass", "'pain' is no interrupt"),
    ],
)
def test_a_bad_file_of_skills(tmp_path, source, cause):
    if source:
        (tmp_path / "mine.py").write_text(source)
    with pytest.raises(InputError, match=f"mine.py[:,] .*{cause}"):
        Pilot(terminal(), skill_files=[tmp_path / "mine.py"])


@pytest.mark.parametrize(
    ("body", "cause", "words"),
    [
        ("player.press('i'); [][0]", "error", "mine.py, line 4: IndexError"),
        ("raise SystemExit", "error", "mine.py, line 4: SystemExit"),
        ("while True: player.press('\\x1b')", "turns", "too many keys"),
        ("while True: player.press('s'); player.check()", "turns", "300 turns"),
    ],
)
def test_a_faulty_skill_is_stopped(tmp_path, body, cause, words):
    head = HEAD + "@skill('f', ignores=['creature', 'damage'])\ndef f(player):\n    "
    (tmp_path / "mine.py").write_text(head + body)
    pilot = Pilot(terminal(seed=3), skill_files=[tmp_path / "mine.py"])
    report = pilot.do("f")
    assert (report.cause, pilot.look().menu) == (cause, None)
    assert words in report.reason


CORNER = [grid.square_at(x, y) for x in (0, 1, 2, 3, 76, 77, 78) for y in range(1, 5)]


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(
    st.sets(st.sampled_from(CORNER)), st.sets(st.sampled_from(CORNER), max_size=5), st.booleans()
)
def test_paths_are_those_of_a_plain_search(rock, doors, narrow):
    ground, start = set(CORNER) - rock, grid.square_at(1, 2)

    def may_step(one, other):
        (x, y), (to_x, to_y) = grid.position(one), grid.position(other)
        if other not in ground or grid.distance(one, other) != 1:
            return False
        sides = {grid.square_at(x, to_y), grid.square_at(to_x, y)}
        return (
            x == to_x or y == to_y or not ({one, other} & doors or (narrow and not sides & ground))
        )

    steps, queue = {start: 0}, [start]
    for square in queue:
        for other in CORNER:
            if other not in steps and may_step(square, other):
                steps[other] = steps[square] + 1
                queue.append(other)
    allowed = grid.set_of(ground)
    for goal in CORNER:
        path = grid.shortest_path(
            start, 1 << goal, allowed, grid.set_of(doors), allowed if narrow else None
        )
        assert (None if path is None else len(path)) == steps.get(goal)
        assert all(map(may_step, [start, *(path or ())], path or ()))
