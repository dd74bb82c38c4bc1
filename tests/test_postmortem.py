"""`savescum postmortem`, on staged deaths. Nothing here depends on how the real script plays."""

import itertools
import json
from pathlib import Path

import pytest
from agent_games import in_process, new_game, play  # noqa: F401
from games import ESC

from savescum import Game, Outcome, Run
from savescum.cli import postmortem as cli
from savescum.engine.views import PromptKind
from savescum.fair.registry import Registry
from savescum.fair.scripted import Scripted
from savescum.harness.record.folder import read_game
from savescum.postmortem.cases import load_case
from savescum.postmortem.choices import Choice
from savescum.postmortem.endings import Ending, cause_of, course_of
from savescum.postmortem.findings import Tally, Verdict, verdict_on
from savescum.postmortem.inquest import turning_points
from savescum.postmortem.ranking import cost_of
from savescum.postmortem.rewinding import last_decisions
from savescum.postmortem.sandbox import Sandbox
from savescum.postmortem.trials import RefusedError, Trials

# No colour, clock or marked pet, which a post-mortem has to supply.
BARE = ("playmode:debug", "!legacy", "!color", "!autopickup")
WINS = Path(__file__).absolute().parent.parent / "examples/wins"


@pytest.fixture(autouse=True)
def _a_script_that_waits(monkeypatch):
    """Only in this process: workers have the real one."""
    parse = Registry().parse
    offers = [parse("quit").because("bored"), parse("search! 5").because("idle")]
    monkeypatch.setattr(Scripted, "offers", lambda *_: iter(offers))


def do(game, *commands):
    """Passes each --More--, and agrees to die."""
    for key in "".join(commands):
        game.press(key)
        while (prompt := game.state.prompt).kind is PromptKind.MORE or "Die?" in prompt.question:
            game.press(" " if prompt.kind is PromptKind.MORE else "y")
    return game


def hero_with(*wishes, pet="none"):
    """A Valkyrie on a level with no monster, who has the wishes from the letter e on."""
    game = Game(seed=24, rng="sealed", options=(*BARE, f"pettype:{pet}"))
    return do(game, ESC, *(f"\x17{wish}\r" for wish in wishes))


def saved(game, path="run.json"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    game.to_run().save(path)
    return path


def zapped():
    return do(hero_with("wand of death"), "ss", "ze.")


def stoned(*wishes):
    """The egg is eaten on turn 3, and the hero then waits."""
    game = do(hero_with("cockatrice egg", *wishes), "ss", "ee")
    while game.state.prompt.kind is PromptKind.COMMAND:
        do(game, "s")
    return game


def gave_up():
    return do(hero_with(), "#quit\ry", ESC * 10)


def examined(savescum, *arguments):
    status, out, err = savescum("postmortem", *arguments, "--json")
    assert status == 0, err
    return json.loads(out)["games"][0]


def test_a_fatal_command_is_named_with_its_counts(savescum):
    status, out, _ = savescum("postmortem", saved(zapped()))
    lines = out.splitlines()
    assert status == 0
    assert lines[0].startswith("run.json: shot herself with a death ray; depth 1, experience 1")
    assert lines[1].startswith("  avoidable: the last good chance was on turn 3, after ")
    assert lines[2:4] == [
        "    chosen:     lived 0 of 20: keys 'ze.'",
        "    best other: lived 20 of 20: search! 5 (the script's offer 2: idle)",
    ]
    assert lines[-1].endswith(" T:3")


@pytest.mark.parametrize(
    ("cure", "intent", "gamble"),
    [("lizard corpse", "eat f", False), ("uncursed potion of acid", "quaff f", True)],
)
def test_a_cure_in_the_pack_is_a_later_chance_than_the_mistake(savescum, cure, intent, gamble):
    decision = examined(savescum, saved(stoned(cure)))["decision"]
    assert decision["screen"][-1].endswith("Stone")
    assert (decision["made"]["keys"], decision["made"]["lived"]) == ("s", 0)
    assert (decision["best"]["intents"], decision["best"]["gamble"]) == ([intent], gamble)


def test_with_no_cure_it_goes_back_to_the_mistake(savescum):
    game = examined(savescum, path := saved(stoned()))
    assert (game["verdict"], game["decision"]["turn"]) == ("avoidable", 3)
    assert Run.load(path).keys[game["decision"]["keys"] :].startswith("ee")
    assert examined(savescum, path) == game


def test_it_says_when_it_finds_nothing_or_runs_out_of_time(savescum):
    path = saved(stoned())
    game = examined(savescum, path, "--turns", 1)
    assert (game["verdict"], game["decision"]) == ("nothing found", None)
    assert game["trials"] > 0
    assert "  out of time: " in savescum("postmortem", path, "--time-limit", 1e-9)[1]


def test_a_death_that_seldom_happens_is_bad_luck(savescum):
    """One zap in 121 wrests a charge from an empty wand (zap.c: zappable)."""
    run = do(hero_with("wand of death (0:0)"), "s").to_run()
    lucky = (run.replace(reseed=[(len(run.keys), luck)]) for luck in itertools.count())
    games = (do(Game.from_run(it), "ze.") for it in lucky)
    game = examined(savescum, saved(next(it for it in games if it.state.hero.hit_points <= 0)))
    assert (game["verdict"], game["decision"]["made"]["keys"][:2]) == ("bad luck", "ze")
    assert game["decision"]["made"]["lived"] >= 18


def test_a_choice_that_only_won_the_screening_is_not_reported(savescum, monkeypatch):
    lucks = []

    def lives(_trials, _start, choice, luck, **_):
        lucks.append(luck)
        return choice.intents == ("flee",) and luck % 2**32 < 10

    monkeypatch.setattr(Trials, "lives", lives)
    game = examined(savescum, saved(zapped()), "--seed", 7, "--trials", 6)
    assert game["verdict"] == "nothing found"
    assert set(lucks) == {7 << 32 | trial for trial in range(16)}


def test_chance_says_how_often_a_good_choice_must_live(savescum, monkeypatch):
    monkeypatch.setattr(Trials, "lives", lambda _t, _s, _choice, luck, **_: luck % 5 > 0)
    path = saved(zapped())
    assert examined(savescum, path, "--chance", 80)["verdict"] == "bad luck"
    assert examined(savescum, path, "--chance", 81)["verdict"] == "nothing found"


def test_neither_a_death_put_off_nor_a_refused_choice_saves_the_hero():
    game = hero_with("cockatrice egg")
    sandbox = Sandbox(run := game.to_run(), 600)
    sandbox.press(run.keys)
    trials = Trials(sandbox, turn_of_death=-28)  # The hero has to reach turn 2.
    start = trials.prepared(sandbox.position())
    assert trials.lives(start, Choice(keys="s"), 0, must_act=False)
    assert not trials.lives(start, Choice(keys="ee"), 0, must_act=False)
    with pytest.raises(RefusedError):
        trials.lives(start, Choice(("quaff z",)), 0, must_act=True)


def test_the_player_remembers_a_run_that_never_looked_around(savescum):
    game = do(hero_with("wand of death", pet="cat"), "#pray\ryn", "\x163\r", "s", "i", ESC, "ze.")
    case = load_case(Path(saved(game)))
    moments = last_decisions(Sandbox(case.run, 600), case, course_of(case.run), 300)
    assert [moment.made.keys for moment in moments[:2]] == ["ze.", "s"]
    belief = moments[0].position.belief
    assert [level.label for level in belief.levels] == ["Dlvl:1", "Dlvl:3"]
    assert belief.last_prayer is not None
    assert "tame" in [creature.attitude for creature in moments[-1].position.belief.creatures]


def test_the_decisions_of_a_games_folder_are_its_intents(savescum):
    folder = new_game(Path("games/prayers"))
    while not read_game(folder).result:
        play(folder, ("do", "pray!"))
    game = examined(savescum, folder, "--trials", 5, "--chance", 50)
    assert game["score"] == read_game(folder).result["score"]
    assert game["decision"]["made"]["intents"] == ["pray!"]
    assert examined(savescum, "games", "--time-limit", 1e-9)["game"] == "games/prayers"


@pytest.mark.parametrize("place", ["lost", "lost/runs"])
def test_a_folder_is_ranked_and_a_bad_file_stops_nothing(savescum, place):
    saved(zapped(), f"{place}/a.json")
    saved(gave_up(), f"{place}/b.json")
    saved(do(hero_with("500 gold pieces"), "s"), f"{place}/c.json")
    Path(place, "d.json").write_text("[]")
    Path(place, "notes.txt").write_text("")
    status, out, err = savescum("postmortem", "lost", "--workers", 1, "--time-limit", 1e-9)
    assert status == 2
    assert f"savescum: {place}/d.json: not a run: a run file holds one JSON object\n" in err
    assert [" ".join(line.split()) for line in out.splitlines()[-5:]] == [
        "3 games, 3 lost, mean score 167",
        "cause cost games avoidable bad luck what would have worked",
        "gave up 167 1 0 0",
        "shot herself with a death ray 167 1 0 0",
        "unfinished 0 1 0 0",
    ]


def test_workers_try_choices_with_the_real_script(savescum):
    saved(zapped(), "lost/a.json")
    game = examined(savescum, "lost", "--trials", 5)
    assert (game["verdict"], game["decision"]["made"]["keys"]) == ("avoidable", "ze.")


def test_ctrl_c_keeps_the_games_that_are_done(savescum, monkeypatch):
    def two_and_no_more(_executor, function, requests):
        yield from ((request, function(request), None) for request in requests[:2])
        raise KeyboardInterrupt

    monkeypatch.setattr(cli, "run_all", two_and_no_more)
    for name in "abc":
        saved(stoned("lizard corpse"), f"lost/{name}.json")
    status, out, _ = savescum("postmortem", "lost", "--json", "--trials", 5)
    report = json.loads(out)
    assert (status, report["interrupted"], len(report["games"])) == (130, True, 2)
    assert [(it["verdicts"], it["remedies"]) for it in report["causes"]] == [
        ({"avoidable": 2}, {"eat": 2})
    ]


def test_a_game_that_was_given_up_is_not_rewound(savescum):
    assert gave_up().outcome is Outcome.QUIT
    game = examined(savescum, saved(gave_up()))
    assert (game["cause"], game["verdict"], game["trials"]) == ("gave up", None, 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["none.json"], "none.json: cannot be read"),
        ([""], "is empty"),
        (["empty"], "empty holds no game's folder and no run file"),
        (["alive.json"], "the game goes on"),
        ([min(WINS.glob("**/*.json"), key=lambda it: it.stat().st_size)], "the game was won"),
        (["pad.json"], "number_pad"),
        (["other.json"], "needs a game of nle's build"),
        (["alive.json", "--trials", 1], "--trials"),
    ],
)
def test_bad_input_gets_one_line(savescum, arguments, cause):
    Path("empty").mkdir()
    run = Run.load(saved(hero_with(), "alive.json"))
    run.replace(game="Other 1.0", game_hash="0" * 64, rng="stock").save("other.json")
    dead = do(hero_with("wand of death"), "ze.").to_run()
    dead.replace(options=(*dead.options, "number_pad:1")).save("pad.json")
    status, out, err = savescum("postmortem", *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize(
    ("death", "helpless", "cause"),
    [
        ("killed by an invisible hallucinogen-distorted soldier ant", None, "soldier ant"),
        ("killed by a kitten called Tom", None, "kitten"),
        ("killed by Ms. Sipaliwini; the shopkeeper", None, "shopkeeper"),
        ("killed by a priestess of Anhur", None, "priest"),
        ("poisoned by a rotted gnome corpse", None, "poisoned by a rotted corpse"),
        ("died of starvation", None, "hunger"),
        ("killed by a newt", "fainted from lack of food", "hunger"),
        ("killed by a newt", "praying", "while praying"),
    ],
)
def test_deaths_of_one_kind_share_a_cause(death, helpless, cause):
    assert cause_of(death, helpless) == cause


def test_a_helpless_death_is_read_from_the_log():
    game = do(hero_with("amulet of strangulation", "wand of sleep"), "Pe", "zf.")
    assert course_of(game.to_run()).ending.cause == "while sleeping"


def test_a_cause_costs_what_its_games_would_have_gone_on_to_score():
    scores = [("ant", 100), ("bee", 100), ("ant", 200), ("cat", 400), ("bee", 1000)]
    endings = [Ending(Outcome.DIED, "", cause, 1, 1, 1, score) for cause, score in scores]
    # Both of the ant's games would have ended as the cat's or the best did.
    assert cost_of("ant", endings) == (600 + 500) / 5
    assert cost_of("cat", endings) == 600 / 5
    assert cost_of("bee", endings) == pytest.approx((1600 / 3 - 100) / 5)


@pytest.mark.parametrize(
    ("made", "best", "verdict"),
    [
        (15, 20, Verdict.AVOIDABLE),  # p = 0.024
        (16, 20, Verdict.BAD_LUCK),  # p = 0.053
        (15, None, Verdict.BAD_LUCK),
        (12, 15, Verdict.UNCLEAR),
        (0, 14, None),
    ],
)
def test_another_choice_must_be_clearly_better(made, best, verdict):
    other = best and Tally(Choice(), best, 20)
    assert verdict_on(Tally(Choice(), made, 20), other, 75) is verdict


@pytest.mark.parametrize("first", [0, 1, 5, 77, 299])
def test_the_last_chance_is_found_in_few_looks(first):
    asked = []
    points = turning_points(300, lambda index: asked.append(index) or index >= first)
    assert next(points) == first
    assert len(asked) < 30
