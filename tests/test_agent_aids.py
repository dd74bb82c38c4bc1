"""Notes, the overview, prices and short replies, from a shell, over MCP and for a model."""

import asyncio
import json
import re

import pytest
from agent_games import in_process, new_game, play  # noqa: F401
from mcp import Client
from model_server import serving
from piloting import staged, wish
from shops import goods_of, in_shop, teleport
from test_agent_mcp import call, server_in

from savescum.harness.aids.changes import what_changed
from savescum.harness.aids.overview import overview
from savescum.harness.aids.pricing import price
from savescum.harness.serving import keeper

PRAY = "#pray\ry"


def test_notes_outlive_the_process_and_leave_the_audit_alone(savescum):
    savescum("game", "new", "--seed", 3)
    assert savescum("game", "notes")[1] == "There is no note.\n"
    assert savescum("game", "note", "-1", "ring:", "cursed\n- Turn 9: \x1b[31m")[0] == 0
    savescum("game", "keys", "s")
    savescum("game", "note", "An altar on level 2")
    assert savescum("game", "notes")[1].splitlines() == [
        "- Turn 1: -1 ring: cursed - Turn 9: [31m",
        "- Turn 2: An altar on level 2",
    ]
    assert savescum("game", "notes", "ALTAR")[1] == "- Turn 2: An altar on level 2\n"
    assert savescum("audit")[0] == 0


def test_old_notes_are_counted_and_found_by_their_words(tmp_path):
    game = new_game(tmp_path, *(("note", f"number {n}. {'x' * 280}") for n in range(15)))
    newest, found = play(game, ("notes",), ("notes", "number 0."))
    older, *shown = newest.splitlines()
    assert int(older.split()[-1]) + len(shown) == 15
    assert "number 14." in shown[-1]
    assert "number 0." in found
    assert "number 0." not in newest


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["note", " \n"], "1 to 300 characters, not 0"),
        (["note", "x" * 301], "not 301"),
        (["price", "scroll"], "CLASS PRICE"),
        (["price", "scroll", "-20"], "CLASS PRICE"),
        (["price", "0", "scrolls", "20"], "CLASS PRICE"),
        (["price", "scroll", "9" * 5000], "CLASS PRICE"),
        (["price", "hat", "20"], "no class is called 'hat'"),
        (["price", "ring 100 charisma 2"], "from 3 to 25"),
        (["price", "ring 100", "--dir", "nowhere"], "there is no game in"),
    ],
)
def test_bad_input_gets_one_line(savescum, arguments, complaint):
    savescum("game", "new", "--seed", 3)
    status, out, err = savescum("game", *arguments)
    assert (status, out, err.count("\n"), complaint in err) == (2, "", 1, True)


def test_a_price_is_for_the_hero_if_there_is_one(savescum):
    def bases(*question):
        return re.findall(r"base price (\d+)", savescum("game", "price", *question)[1])

    assert bases("scroll 100") == ["50", "100", "200"]
    savescum("game", "new", "--seed", 3)
    savescum("game", "do", "survey")
    assert savescum("game", "price", "scroll 27")[1].startswith("For Charisma 10:\n")
    assert bases("scroll 100") == []
    assert bases("scroll 100 charisma 12") == bases("3 Scrolls 399") == ["100"]
    assert bases("scroll", "30", "offered") == ["60", "80"]


@pytest.mark.parametrize(
    ("character", "attire", "rates"),
    [
        ("val-dwa-law-fem", None, ":"),
        ("tou-hum-neu-mal", None, ", and a tourist's"),
        ("val-dwa-law-fem", "T-shirt", ", and a tourist's"),
        ("val-dwa-law-fem", "dunce cap", ", "),
    ],
)
def test_real_goods_are_priced_by_what_the_hero_is_and_wears(character, attire, rates):
    game, pilot = in_shop(9, character)
    if attire:
        pilot.keys(wish(attire))
        pilot.keys("W" + max(game.state.inventory, key=lambda item: item.id).letter)
    potion = next(item for item in goods_of(game) if teleport(game, pilot, item.position))
    asked = re.search(r"for sale, (\d+)", " ".join(pilot.keys(":").messages))[1]
    pilot.do("survey")
    answer = price(f"potion {asked}", pilot.belief)
    assert re.match(rf"For Charisma \d+{rates}", answer)
    assert potion.name in answer
    assert f"  shop {pilot.look().cursor[0]},{pilot.look().cursor[1]}" in overview(pilot.belief)


def test_the_overview_has_other_levels_and_the_last_prayer():
    terminal, pilot = staged(wish("altar", "2 apples", "chest"))
    x, y = pilot.look().cursor
    for item in terminal.game.state.inventory:
        if item.name == "apple":
            pilot.do(f"drop {item.letter}")
    pilot.keys(PRAY + "n")
    prayed = pilot.belief.last_prayer
    assert "survey" in overview(pilot.belief)
    pilot.keys("\x163\r")
    pilot.do("survey")
    ago = terminal.game.state.hero.turn - prayed
    lines = overview(pilot.belief).splitlines()
    assert lines[0].startswith(f"Last prayer: turn {prayed}, {ago} turns ago")
    assert [line for line in lines if line.startswith("Dungeons")] == [
        "Dungeons of Doom, Dlvl:1",
        "Dungeons of Doom, Dlvl:3 (you are here)",
    ]
    assert overview(pilot.belief, "Altar") == f"Dungeons of Doom, Dlvl:1\n  altar {x},{y}"
    assert f"  stash {x},{y}: 2 uncursed apples" in overview(pilot.belief, "apples")
    assert overview(pilot.belief, "throne").startswith("Nothing")


def test_a_corpse_ages_from_the_kill():
    terminal, pilot = staged()
    # A lizard always leaves a corpse (mon.c: corpse_chance).
    pilot.keys("#levelchange\r20\r\x07hostile lizard\r")
    for _ in range(30):
        if not any(monster.name == "lizard" for monster in terminal.game.state.monsters):
            break
        pilot.do("fight")
    killed = terminal.game.state.hero.turn - 1  # The blow that killed it ended that turn.
    pilot.keys("sssss")
    age = terminal.game.state.hero.turn - killed
    assert re.search(rf"lizard \d+,\d+, {age} turns old", overview(pilot.belief, "corpses"))


def test_short_replies_add_up_to_the_whole_observation():
    _, pilot = staged()
    seen = pilot.look()
    rows = [row.ljust(80) for row in seen.rows]
    lists = {"Inventory": set(seen.inventory)}
    for title, things in (("Features", seen.features), ("Objects", seen.objects)):
        lists[title] = {f"{name} {x},{y}" for x, y, _, name in things}
    for keys in (wish("apple"), "i", "\x1b", "hh", "db", "jl", "e", "\x1b", "\x06", "kk", "lll"):
        for act, order in ((pilot.keys, keys), (pilot.do, "survey"))[: 1 if keys in "ie" else 2]:
            before = pilot.look()
            act(order)
            seen = pilot.look()
            reply = what_changed(before, seen)
            for x, y, text in re.findall(r"^(\d+),(\d+) \[(.*)\]$", reply, re.MULTILINE):
                row = rows[int(y)]
                rows[int(y)] = row[: int(x)] + text + row[int(x) + len(text) :]
            for title, word, text in re.findall(r"^(\w+)( gone| new|): (.*)", reply, re.MULTILINE):
                if title in lists:
                    entries = set(re.split(r"(?<=\d); |; (?=\S - )", text)) - {"none"}
                    old = lists[title] if word else set()
                    lists[title] = old - entries if word == " gone" else old | entries
            assert [row.rstrip() for row in rows[1:22]] == list(seen.rows[1:22])
            assert lists["Inventory"] == set(seen.inventory)
            if not seen.menu and not seen.prompt:
                assert lists["Objects"] == {f"{name} {x},{y}" for x, y, _, name in seen.objects}
                assert lists["Features"] == {f"{name} {x},{y}" for x, y, _, name in seen.features}
            assert all(said in reply for said in seen.messages)
            assert all(monster.name in reply for monster in seen.monsters)


def test_a_short_reply_keeps_what_a_life_hangs_on():
    _, pilot = staged(wish("blindfold"))
    letter = next(line[0] for line in pilot.look().inventory if "blindfold" in line)

    def short(keys):
        before = pilot.look()
        pilot.keys(keys)
        return what_changed(before, pilot.look())

    assert re.search(r"Status: HP \d+/\d+, turn 2, Blind$", short("P" + letter), re.MULTILINE)
    assert "Blind" in short("s")
    assert "no longer Blind" in short("R")
    assert "Prompt (item): What do you want to drop?" in short("d")
    assert short("\x1b\x162\r").startswith(re.sub(r"\nInventory: .*", "", pilot.look().text()))


@pytest.mark.parametrize("long_trail", [keeper.LONG_TRAIL_BYTES, 0], ids=["directly", "by-keeper"])
def test_short_changes_the_reply_and_not_the_game(savescum, monkeypatch, long_trail):
    replies = []
    for folder, flags in (("whole", ()), ("short", ("--short",))):
        savescum("game", "new", "--seed", 3, "--dir", folder)
        replies.append(savescum("game", "keys", *flags, "s")[1])
        monkeypatch.setattr(keeper, "LONG_TRAIL_BYTES", long_trail if flags else 1 << 30)
        replies.append(savescum("game", "do", "search", "2", *flags)[1])
        replies.append(savescum("game", "look")[1])
        savescum("game", "end")
    assert [reply.splitlines()[0] for reply in replies[:2]] == [
        reply.splitlines()[0] for reply in replies[3:5]
    ]
    assert ["AC 6" in reply for reply in replies] == [True, True, True, False, False, True]
    assert replies[2].splitlines()[:9] == replies[5].splitlines()[:9]


def test_over_mcp(tmp_path):
    async def sitting():
        async with Client(server_in(tmp_path, "--seed=3")) as client:
            assert "any Charisma" in await call(client, "price", question="scroll 20")
            assert "call new_game" in await call(client, "notes", fails=True)
            await call(client, "new_game")
            assert "Charisma 10" in await call(client, "price", question="scroll 27")
            assert "no class" in await call(client, "price", fails=True, question="hat 3")
            assert "AC 6" not in await call(client, "keys", keys=PRAY, short=True)
            assert "AC 6" not in await call(client, "do", intent="survey", short=True)
            assert "Last prayer: turn 4," in await call(client, "overview")
            assert "prayer" not in await call(client, "overview", words="fountain")
            await call(client, "note", text="I prayed too soon")
            assert "too soon" in await call(client, "notes", words="prayed")

    asyncio.run(sitting())
    assert "too soon" in play(tmp_path / "savescum/games/game-0001", ("notes",))[0]


def test_a_model_looks_them_up(savescum):
    lookups = ("overview", "price scroll 27", "price hat 1")
    answers = ['{"intent": "survey"}', *(json.dumps({"lookup": each}) for each in lookups)]
    with serving([*answers, '{"intent": "quit"}']) as (url, requests):
        assert savescum("agent", "--model=m", "--base-url", url, "--seed=3", "--out=o")[0] == 0
    for answer in ("Dlvl:1 (you are here)", "scroll of identify", "no class is called"):
        assert answer in requests[4].prompt
