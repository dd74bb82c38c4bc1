"""Make this folder's fixtures. See README.md."""

import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tarfile
import tempfile
from importlib import resources
from pathlib import Path

import gymnasium
import public_surface
from model_server import Raw, serving
from released.programs.terminal import Terminal

from savescum import Game, Run
from savescum.agent.pilot import OPTIONS, Pilot
from savescum.agent.scripted import Scripted

HERE = Path(__file__).absolute().parent
INTENTS = (
    "status", "company", "pack", "floor", "echo 40,12 f west 25 hh jk", "maybe",
    "maybe (3, 4) $ > 7 two words", "pray", "refuse", "refuse blocked", "stumble", "hesitate",
    "stray", "sign Elbereth", "beware", "flinch 10", "endure 6", "sign! x", "shed ration", "floor",
    "throw-away b", "pack", "status", "company",
)  # fmt: skip
WALKER = "programs/walker --protocol screen --workers 1"
SMALL = "--games 2 --screen-games 2 --final-games 2 --islands 1"
REPORTS = (
    "verify win.json",
    "diff trace.jsonl.gz whole-trace.jsonl",
    "scenarios scenario.json",
    "audit game",
    "audit batch",
    "audit supervised",
    "audit model-batch",
    "agent --games 2 --seed 11 --max-turns 60 --purpose training --out batch",
    "bench --seeds 2 --first-seed 1 --rng sealed --yardstick-steps 100 --resume bench.jsonl",
    f"evaluate {WALKER} --games 3 --out evaluation",
    "compare evaluation other-evaluation --replay",
    "evolve status evolution",
)


def command_line(words, *more):
    return [sys.executable, "-m", "savescum", *words.split(), *more]


def savescum(words, *more, status=0):
    done = subprocess.run(
        command_line(words, *more), stdout=subprocess.PIPE, text=True, check=False
    )
    assert done.returncode == status, (words, done.stdout)
    return done.stdout


def write_entries(path, entries):
    lines = (f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in entries.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def record_surfaces():
    write_entries(HERE / "python.json", public_surface.python_surface())
    write_entries(HERE / "commands.json", public_surface.command_surface())
    pilot = Pilot(Terminal(Game(seed=5, options=OPTIONS)), skill_files=["programs/skills.py"])
    reports = [(intent, pilot.do(intent)) for intent in INTENTS]
    with (HERE / "skills.jsonl").open("w") as stream:
        for intent, report in reports:
            step = {"intent": intent, "cause": report.cause, "turns": report.turns}
            # The words for an interrupt or an error are savescum's, and may change.
            if report.cause not in ("damage", "creature", "error"):
                step["reason"] = report.reason
            print(json.dumps(step), file=stream)


def make_runs():
    savescum("ascend --seed 7 --rng sealed --out win.json")
    savescum("ascend --seed 7 --until wishes --out wishes.json --tree tree.json")
    short = Run(seed=2, character="wiz-elf-cha-mal", rng="tempered", options=("time", "!legacy"))
    short.replace(keys="\x1bsssjkl", reseed=((3, 99),)).save("short.json")
    savescum("trace short.json --out trace.jsonl.gz")
    savescum("trace short.json --whole --out whole-trace.jsonl")
    Path("kit.txt").write_text(
        "# For a long trip.\nblessed +5 silver dragon scale mail\n"
        "3 blessed scrolls of genocide   # luck makes it 3\n"
    )
    savescum(
        "bench --seeds 2 --first-seed 1 --rng sealed --yardstick-steps 100 --resume bench.jsonl"
    )


def make_pickles():
    game = Game.from_run(Run.load("short.json"))
    Path("game-screen.txt").write_text("\n".join(game.screen))
    Path("game.pickle").write_bytes(pickle.dumps(game))
    Path("run.pickle").write_bytes(pickle.dumps(game.to_run()))
    for task in ("Score", "Challenge"):
        with gymnasium.make(f"savescum.env:savescum/NetHack{task}-v0") as environment:
            environment.reset(seed=7)
            for action in (1, 2, 3, 4):
                environment.step(action)
            if task == "Score":
                environment.seed(8, 8, False)
            Path(f"{task}.pickle").write_bytes(pickle.dumps(environment))
            Path(f"{task}-snapshot.pickle").write_bytes(pickle.dumps(environment.snapshot()))
            environment.step(1)
            environment.to_run().save(f"{task}-next.json")


def keep_memory(name, game, pilot):
    game.to_run().save(f"{name}-run.json")
    Path(f"{name}-memory.json").write_text(json.dumps(pilot.memory()))


def make_memories():
    game = Game(seed=3, options=OPTIONS)
    pilot, script = Pilot(Terminal(game)), Scripted()
    while pilot.result().depth < 3:
        pilot.do(script.decide(pilot))
    pilot.do("pray!")
    keep_memory("dungeon", game, pilot)
    steps = [
        {"do": "pray", "check": ["cause = guard", "luck = before", "turns = 0"]},
        {"keys": "s", "check": ["turns <= 1", "pack has long sword", "depth = 3"]},
        {"do": "survey", "tries": 2, "between": ["fight"], "check": ["cause = done"]},
        {"script": 3, "check": ["outcome = playing"]},
    ]
    scenario = {"format": 1, "about": "It remembers its prayer.", "covers": ["guard:prayer"]}
    run = json.loads(Path("dungeon-run.json").read_text())
    scenario |= {"steps": steps, "run": run, "memory": pilot.memory()}
    Path("scenario.json").write_text(json.dumps(scenario))

    shipped = resources.files("savescum.agent.scenarios") / "shipped/skill-sokoban-4a.json"
    Path("sokoban-run.json").write_text(json.dumps(json.loads(shipped.read_text())["run"]))
    game = Game.from_run(Run.load("sokoban-run.json"))
    pilot = Pilot(Terminal(game))
    while not any(level["pushes"] for level in pilot.memory()["levels"].values()):
        pilot.do("fight")
        pilot.do("sokoban")
    keep_memory("sokoban", game, pilot)


def make_games():
    savescum("game new --seed 1 --model by-hand --dir game")
    while "Dlvl:2" not in savescum("game do descend! --dir game"):
        savescum("game do explore! --dir game")
    savescum("game do pray! --dir game")
    savescum("game keys i --dir game")

    savescum("game new --seed 5 --dir death")
    while not Path("death/run.json").exists():
        savescum("game keys 99s99s99s --dir death")
    savescum("scenarios --from-death death --turns 5 --out death-scenario.json")
    shutil.rmtree("death")

    savescum("agent --games 2 --seed 11 --max-turns 60 --purpose training --out batch")
    savescum("supervise --budget 1m --tick 1s --games 1 --seed 21 --max-turns 60 --out supervised")
    with serving(['{"keys": "s", "note": "The kitten is called Ruth."}', Raw(400)]) as (url, _):
        savescum(f"agent --model mock --seed 4 --base-url {url} --out model-batch", status=2)


def make_evaluations():
    savescum(f"evaluate {WALKER} --games 3 --out evaluation")
    shutil.copytree("programs/walker", "other")
    Path("other/settings.json").write_text('{"steps": 150}')
    savescum(
        "evaluate other --protocol screen --workers 1 --games 3 --verify --out other-evaluation"
    )
    unfinished = command_line(f"evaluate {WALKER} --games 3 --out unfinished")
    with subprocess.Popen(unfinished, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        child.communicate()

    savescum(f"evolve {WALKER} {SMALL} --candidates 2 --out evolution")
    mutator = """echo '{"steps": 177}' > settings.json; echo Walk further."""
    savescum(f"evolve {WALKER} {SMALL} --candidates 1 --out shared", "--mutator", mutator)
    subprocess.run(["git", "init", "--quiet", "--bare", "--template=", "hub.git"], check=True)
    savescum("evolve push shared hub.git")
    shutil.rmtree("shared")
    shutil.rmtree("other")


def make_campaign():
    panic = Run(seed=1, character="val-dwa-law-fem", options=("playmode:debug", "!legacy"))
    panic.replace(keys="\x1bss#panic\ny").save("panic.json")
    fuzz = "fuzz --workers 1 --seed 1 --time-limit 1 --properties programs/properties.py"
    report = json.loads(savescum(f"{fuzz} --from panic.json --out campaign --json"))
    Path("campaign.json").write_text(json.dumps(report))


def without_owner(member):
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_STATE_HOME"] = f"{scratch}/state"
        shutil.copytree(HERE / "programs", f"{scratch}/stored/programs")
        os.chdir(f"{scratch}/stored")
        record_surfaces()
        make_runs()
        make_pickles()
        make_memories()
        make_games()
        make_evaluations()
        make_campaign()
        printed = {words: savescum(words, "--json").splitlines() for words in REPORTS}
        reports = {words: list(map(json.loads, lines)) for words, lines in printed.items()}
        write_entries(HERE / "reports.json", reports)
        shutil.rmtree("programs")
        with tarfile.open(HERE / "stored.tar.xz", "w:xz") as archive:
            for path in sorted(Path().iterdir()):
                archive.add(path, filter=without_owner)


if __name__ == "__main__":
    main()
