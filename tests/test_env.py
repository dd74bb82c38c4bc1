import copy
import doctest
import os
import pickle
import random
import re

import gymnasium
import numpy as np
import pytest
from env_comparison import CASES, as_bytes, compare
from games import DEBUG, ESC, PANIC, TESTS, run_python, sample
from gymnasium.utils.env_checker import check_env
from nle import dataset, nethack

from savescum import Game, InputError, Run
from savescum.engine import _native
from savescum.nethack.character import ROLES
from savescum.verify import verify

TASKS = ("NetHackScore", "NetHackChallenge")
KEYBOARD = {"actions": range(256), "allow_all_modes": True, "allow_all_yn_questions": True}


def identifier(task="NetHackScore"):
    return f"savescum.env:savescum/{task}-v0"


def make(task="NetHackScore", **arguments):
    return gymnasium.make(identifier(task), **arguments)


def wander(env, steps=60, seed=0):
    """The results of some steps in the eight directions, with Return for any --More--."""
    chance, results = random.Random(seed), []
    moves = [env.actions.index(key) for key in (*nethack.CompassDirection, nethack.MiscAction.MORE)]
    for _ in range(steps):
        results.append(env.step(chance.choice(moves)))
        if results[-1][2]:
            break
    return [as_bytes(result) for result in results]


def live_generator(env):
    return _native.Machine(env.nethack.moment().snapshot).generator()


def check_saves_as_a_run(env):
    run = env.to_run()
    game, verdict = Game.from_run(run), verify(run, screen=True)
    assert live_generator(env) == _native.Machine(game.snapshot()).generator()
    assert verdict.rng_digest == game.rng_digest
    screen = env.last_observation[env._observation_keys.index("tty_chars")]
    assert "".join(verdict.screen) == screen.tobytes().decode("latin-1")


@pytest.fixture(scope="module")
def start():
    """Undescribed, and at a point where describing draws numbers: hallucinating near objects."""
    game = Game(seed=3, options=DEBUG)
    game.press(f"{ESC}\x17potion of hallucination\n{ESC}db{ESC}hdd{ESC}l{ESC}")
    game.press(f"qe{ESC * 4}\x06{ESC * 4}" + f"s{ESC}" * 150)
    assert "Hallu" in game.screen[-1]
    return game.to_run()


@pytest.mark.parametrize("case", CASES)
def test_everything_equals_plain_nle(case):
    episodes, depth = compare(case, 2500)
    assert episodes > 1
    assert depth > 10 or case != "deep"


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.filterwarnings("error", "ignore:.*support for the `seed` function")  # nle has it
def test_gymnasium_accepts_it(task):
    check_env(make(task))


def test_pixels_equal_plain_nle():
    ours, theirs = make(render_mode="pixel"), gymnasium.make("nle:NetHack-v0", render_mode="pixel")
    glyphs = ours.reset(seed=1)[0]["glyphs"]
    theirs.reset()[0]["glyphs"][:] = glyphs
    assert np.array_equal(ours.render(), theirs.render())
    assert ours.render().any()
    theirs.close()


@pytest.mark.parametrize("task", TASKS)
def test_a_seed_fixes_the_episode_and_those_after_it(task):
    env = make(task, penalty_mode="linear", penalty_step=-1.0)

    def two_episodes(seed):
        return as_bytes(env.reset(seed=seed)), wander(env), as_bytes(env.reset()), wander(env)

    first = two_episodes(1)
    assert first[0] != first[2]
    assert two_episodes(2) != first
    assert two_episodes(1) == first


def test_a_random_character_comes_from_the_seed():
    env, roles = make("NetHackChallenge"), []
    for seed in range(len(ROLES)):
        env.reset(seed=seed)
        roles.append(env.to_run().character[:3])
    assert tuple(roles) == ROLES


@pytest.mark.parametrize("task", TASKS)
def test_restore_returns_to_the_very_moment(task):
    env = make(task, penalty_mode="linear", penalty_step=-1.0)
    env.reset(seed=4)
    wander(env, 20)
    here, seen, run = env.snapshot(), env.last_observation, env.to_run()
    expected = wander(env, seed=1)
    env.reset(seed=5)
    wander(env, seed=2)
    for target in (env, make(task, penalty_mode="linear", penalty_step=-1.0)):
        target.restore(here)
        assert all(
            np.array_equal(*pair) for pair in zip(target.last_observation, seen, strict=True)
        )
        assert target.to_run() == run
        assert wander(target, seed=1) == expected


def test_restore_revives_an_episode_and_its_step_limit():
    env = make("NetHackChallenge", no_progress_timeout=5)
    env.reset(seed=1)
    escape = env.actions.index(nethack.Command.ESC)
    env.step(escape)
    here = env.snapshot()
    for _ in range(2):
        assert [env.step(escape)[2] for _ in range(2)] == [False, True]
        with pytest.raises(RuntimeError, match="call reset"):
            env.step(escape)
        env.restore(here)


@pytest.mark.parametrize("task", TASKS)
def test_a_deep_copy_goes_its_own_way(task):
    env = make(task)
    env.reset(seed=4)
    wander(env, 20)
    twin, other = copy.deepcopy(env), copy.deepcopy(env)
    expected = wander(env)
    assert wander(other, seed=1) != expected
    assert wander(twin) == expected
    assert as_bytes(twin.reset()) == as_bytes(env.reset())


def test_pickles_cross_processes(start):
    fresh, unsaveable, started = make("NetHackChallenge"), make(spawn_monsters=False), make()
    fresh.reset(seed=4)
    unsaveable.seed(1, 2, lgen=3)
    unsaveable.reset()
    started.reset(seed=4, options={"start": start, "reseed": True})
    envs = fresh, unsaveable, started
    for env in envs:
        wander(env, 20)
    script = """
        import pickle
        from test_env import wander
        results = []
        for env, snapshot in pickle.load(sys.stdin.buffer):
            results.append(wander(env, 10))
            env.restore(snapshot)
            results.append(wander(env, 10))
        pickle.dump(results, sys.stdout.buffer)
    """
    sent = pickle.dumps([(env, env.snapshot()) for env in envs])
    results = pickle.loads(run_python(script, input=sent, check=True).stdout)
    assert results[::2] == results[1::2] == [wander(env, 10) for env in envs]


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_vector_environments_play_as_single_ones(mode, start):
    arguments = {"start": start, "reseed": True}
    envs = gymnasium.make_vec(identifier(), 2, vectorization_mode=mode, **arguments)
    singles = [make(**arguments), make(**arguments)]
    envs.reset(seed=8)
    for index, single in enumerate(singles):
        single.reset(seed=8 + index)
    for action in [*range(1, 9)] * 3:
        together = envs.step([action, action])[0]
        for index, single in enumerate(singles):
            alone = single.step(action)[0]
            assert all(np.array_equal(together[key][index], alone[key]) for key in alone)
    assert envs.call("to_run") == tuple(single.to_run() for single in singles)
    envs.close()


@pytest.mark.parametrize("task", TASKS)
def test_an_episode_saves_as_a_run(task):
    env = make(task)
    env.reset(seed=6)
    wander(env, 150)
    check_saves_as_a_run(env)


@pytest.mark.parametrize(
    ("arguments", "seeds", "name"),
    [
        ({"spawn_monsters": False}, (1, 1), "spawn_monsters=False"),
        ({"fix_moon_phase": True}, (1, 1), "fix_moon_phase=True"),
        ({"options": ["catname:Tom"]}, (1, 1), "catname:Tom"),
        ({}, (1, 2), "disp=2"),
        ({}, (1, 1, True), "reseed=True"),
        ({}, (1, 1, False, 0), "lgen=0"),
    ],
)
def test_what_a_run_cannot_hold_is_refused_by_name(arguments, seeds, name):
    env = make(**arguments)
    expected = env.seed(*seeds)
    env.reset()
    assert env.get_seeds() == expected
    with pytest.raises(InputError, match=name):
        env.to_run()


def test_a_panic_ends_the_episode_and_says_so():
    env = make(wizard=True, **KEYBOARD)
    env.reset(seed=1)
    for key in (ESC + PANIC + ESC * 5).encode():
        *_, over, _, information = env.step(key)
        if over:
            break
    assert "Crash test" in information["fault"]


def test_ttyrecs_load_as_a_dataset(tmp_path):
    env = make(save_ttyrec_every=2, savedir=str(tmp_path / "data/games"))
    for seed in range(3):
        env.reset(seed=seed)
        wander(env, 10)
    keys = env.to_run().keys.encode("latin-1")
    copy.deepcopy(env).close()
    env.close()
    names = {path.name for path in (tmp_path / "data/games").iterdir()}
    assert names == {
        f"nle.{os.getpid()}.{end}" for end in ("0.ttyrec3.bz2", "2.ttyrec3.bz2", "xlogfile")
    }
    database = str(tmp_path / "games.db")
    dataset.db.create(database)
    dataset.add_nledata_directory(str(tmp_path / "data"), "games", database)
    games = dataset.TtyrecDataset("games", batch_size=1, seq_length=100, dbfilename=database)
    assert any(keys in batch["keypresses"].tobytes() for batch in games.get_ttyrec(2))


def recorded(folder):
    """The screens and keys of the one recording, as nle's dataset gives them."""
    (path,) = folder.glob("*.bz2")
    converter, length = dataset.Converter(24, 80, 3), 200
    converter.load_ttyrec(str(path))
    characters, colors = np.zeros((length, 24, 80), np.uint8), np.zeros((length, 24, 80), np.int8)
    cursors, times = np.zeros((length, 2), np.int16), np.zeros(length, np.int64)
    keys, scores = np.zeros(length, np.uint8), np.zeros(length, np.int32)
    frames = length - converter.convert(characters, colors, cursors, times, keys, scores)
    return [screen.tobytes() for screen in characters[:frames]], keys[:frames].tobytes()


def shown_for(env, keys, **options):
    """The screen before each key."""
    screens = [env.reset(options=options)[0]["tty_chars"].tobytes()]
    screens += [env.step(key)[0]["tty_chars"].tobytes() for key in keys]
    return screens[:-1]


@pytest.mark.parametrize(
    ("arguments", "seeds", "options"),
    [
        ({}, (42,), {}),
        ({}, (1, 2, True, 3), {}),
        ({"fix_moon_phase": True}, (2, 2), {}),
        ({"spawn_monsters": False, "options": ["catname:Tom", "pettype:cat"]}, (1, 1), {}),
        ({"wizard": True}, (1, 1), {"wizkit_items": ["magic lamp"]}),
        ({"character": "val"}, (1, 1), {}),
    ],
)
def test_a_recording_shows_the_episode_under_any_settings(arguments, seeds, options, tmp_path):
    env = make(save_ttyrec_every=1, savedir=str(tmp_path), **KEYBOARD | arguments)
    env.seed(*seeds)
    keys = f"{ESC}{ESC}i{ESC}\x18 {ESC}hhjj99sll".encode()
    screens = shown_for(env, keys, **options)
    env.close()
    assert [part[-len(keys) :] for part in recorded(tmp_path)] == [screens, keys]


def test_a_recording_from_a_start_holds_only_the_episode(tmp_path, start):
    env, keys = make(save_ttyrec_every=1, savedir=str(tmp_path), **KEYBOARD), b"hjkls"
    screens = shown_for(env, keys, start=start, reseed=True)
    env.close()
    assert recorded(tmp_path) == (screens, keys)


def test_an_episode_that_panics_is_recorded_up_to_its_last_key(tmp_path):
    env = make(save_ttyrec_every=2, savedir=str(tmp_path), wizard=True, **KEYBOARD)
    env.reset(seed=1)
    for key in (ESC + PANIC + ESC * 5).encode():
        if env.step(key)[2]:
            break
    keys = env.to_run().keys.encode()
    env.reset(seed=2)
    assert recorded(tmp_path)[1] == keys[:-1]


@pytest.mark.parametrize("character", ["@", "val", "elf", "wiz-fem", "val-dwa-fem", "@-law"])
def test_a_character_that_nethack_picks_is_nles_and_saves_as_a_run(character, tmp_path):
    arguments = {"character": character, "fix_moon_phase": True}
    ours, theirs = make(**arguments), gymnasium.make("nle:NetHackScore-v0", **arguments).unwrapped
    for seed in range(5):
        assert ours.seed(seed, seed, False) == theirs.seed(seed, seed, False)
        assert np.array_equal(ours.reset()[0]["glyphs"], theirs.reset()[0]["glyphs"])
    theirs.close()
    env = make(character=character)
    env.seed(4, 4, False)
    env.reset()
    wander(env, 20)
    check_saves_as_a_run(env)
    run = env.to_run()
    run.save(tmp_path / "run.json")
    assert Run.load(tmp_path / "run.json") == run
    assert verify(run.replace(keys=f"{ESC * 3}#quit\ny{ESC * 20}")).character == run.character


def test_a_run_must_name_the_character_that_nethack_picks():
    run = Run(seed=1, character="val-dwa-law-fem", asked="random-any-any-any")
    with pytest.raises(InputError, match=r"NetHack picks .*, not val-dwa-law-fem"):
        Game.from_run(run)


def test_a_reward_comes_with_its_deed_whatever_the_status_line_shows():
    def rewards(options):
        game = Game(seed=3, options=(*DEBUG, *options))
        game.press(ESC + f"\x07lichen\n{ESC}" * 8)
        env = make(start=game.to_run(), penalty_step=0, **KEYBOARD)
        env.reset()
        keys = "".join(f"F{way}{ESC}" * 3 for way in "hjklyubn").encode()
        steps = (env.step(key) for key in keys)
        return [(reward, seen["blstats"][nethack.NLE_BL_EXP]) for seen, reward, *_ in steps]

    on_time = rewards(("time", "showexp"))
    assert sum(reward > 0 for reward, _ in on_time) > 3
    assert rewards(()) == on_time


def test_an_environment_that_renders_pixels_can_be_pickled():
    env = make(render_mode="pixel")
    env.reset(seed=1)
    expected = env.render().copy()
    for twin in (pickle.loads(pickle.dumps(env)), copy.deepcopy(env)):
        assert np.array_equal(twin.render(), expected)


def test_a_start_is_the_end_of_its_run_and_has_descriptions(start):
    env, game = make(), Game.from_run(start)
    observation, _ = env.reset(options={"start": start})
    assert env.to_run() == start
    assert observation["tty_chars"].tobytes() == game.terminal.characters
    assert observation in env.observation_space
    for _ in range(30):
        x, y = observation["blstats"][:2]
        assert b"called wizard" in observation["screen_descriptions"][y, x].tobytes()
        drawn = observation["chars"] != ord(" ")
        assert (observation["screen_descriptions"][drawn][:, 0] >= ord(" ")).all()
        observation = env.step(int(x + y) % 8 + 1)[0]
    check_saves_as_a_run(env)
    episode = env.to_run()
    assert verify(episode.replace(describe=True)).rng_digest != verify(episode).rng_digest


def test_descriptions_made_aside_are_nles_own():
    env = make(character="val-dwa-law-fem")
    expected = env.reset(seed=2)[0]["screen_descriptions"]
    undescribed = env.to_run().replace(describe=False)
    assert np.array_equal(
        env.reset(options={"start": undescribed})[0]["screen_descriptions"], expected
    )


@pytest.mark.parametrize("rng", ["stock", "tempered", "sealed"])
def test_fresh_luck_changes_what_follows_and_nothing_before(rng):
    env, run = make(), Run(seed=1, character="val-dwa-law-fem", options=("!legacy",), rng=rng)

    def episode(seed, **options):
        return as_bytes(env.reset(seed=seed, options={"start": run} | options)), wander(env)

    same = episode(1)
    assert episode(2) == same
    one, two = episode(1, reseed=True), episode(2, reseed=True)
    assert one[0] == two[0] == same[0]
    assert one[1] != two[1]
    assert episode(1, reseed=True) == one
    check_saves_as_a_run(env)


def test_a_start_that_ends_in_a_reseed_can_take_another(start):
    env = make(start=start.replace(reseed=[(len(start.keys), 1)]), reseed=True)
    env.reset(seed=1)
    ((index, luck),) = env.to_run().reseed
    assert (index, luck != 1) == (len(start.keys), True)


def test_starts_come_from_files_and_folders(tmp_path, start):
    env = make(start=tmp_path)

    def seeds_begun(**options):
        return {env.reset(seed=seed, options=options) and env.to_run().seed for seed in range(12)}

    for seed in (1, 2):
        start.replace(seed=seed, keys="").save(tmp_path / f"{seed}.json")
    assert seeds_begun() == {1, 2}
    assert seeds_begun(start=str(tmp_path / "2.json")) == {2}
    assert seeds_begun(start=None) == set(range(12))
    start.replace(seed=3, keys="").save(tmp_path / "2.json")
    assert seeds_begun() == {1, 3}


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ({}, {"start": "missing.json"}, "missing.json: cannot be read"),
        ({}, {"start": "."}, "no run file"),
        ({}, {"start": 7}, "start must be a Run"),
        ({}, {"start": sample("debug-ascension.json")}, "is over: ascended"),
        ({}, {"strat": "x"}, "unknown option 'strat'"),
        ({}, {"reseed": 5}, "reseed must be True or False"),
        ({}, {"wizkit_items": ["apple"]}, "needs wizard=True"),
        ({"wizard": True}, {"wizkit_items": "apple"}, "list of strings"),
        ({"spawn_monsters": False}, {"start": "x"}, "not with spawn_monsters=False"),
        ({"character": "val-orc-law-mal"}, {}, "no character"),
        ({"options": ["number_pad:x"]}, {}, "refused one of the options number_pad:x"),
    ],
)
def test_bad_input_is_named(arguments, options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=re.escape(message)):
        make(**arguments).reset(options=options)


def test_a_snapshot_of_something_else_is_refused():
    env, other = make(), make(observation_keys=("glyphs",))
    with pytest.raises(RuntimeError, match="call reset"):
        other.snapshot()
    other.reset(seed=1)
    with pytest.raises(InputError, match="other observation_keys"):
        env.restore(other.snapshot())
    with pytest.raises(InputError, match="needs the result"):
        env.restore(Game(seed=1).snapshot())


def test_the_examples_in_the_docs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = TESTS.parent / "docs/environment.md"
    failed, attempted = doctest.testfile(str(page), module_relative=False)
    assert (failed, attempted > 8) == (0, True)
