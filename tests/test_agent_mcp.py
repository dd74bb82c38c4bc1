"""`savescum mcp`, through the official client and line by line."""

import asyncio
import contextlib
import json
import subprocess

from agent_games import SAVESCUM, command, events, on_both_backends
from clusters import wait_until
from games import environment
from mcp import Client, StdioServerParameters

SKILLS = """
import time
from pathlib import Path
from savescum.agent.skills import skill
print("loaded")
@skill("dawdle")
def dawdle(player):
    "Search once, and then fidget for a minute."
    print("dawdling")
    player.command("s")
    Path("begun").touch()
    for _ in range(600):
        time.sleep(0.1)
        player.command(":")
"""


def server_in(home, *flags):
    return StdioServerParameters(
        command=SAVESCUM[0],
        args=[*SAVESCUM[1:], "mcp", *flags],
        env=environment(XDG_STATE_HOME=str(home)),
    )


async def call(client, tool, fails=False, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error == fails, result.content
    return result.content[0].text


@contextlib.contextmanager
def wire(home):
    """Functions that send a message and read one. The official client forgives a stray line."""
    (home / "skills.py").write_text(SKILLS)
    with subprocess.Popen(
        [*SAVESCUM, "mcp", "--seed=3", "--skills=skills.py", "--out=games"],
        cwd=home,
        env=environment(XDG_STATE_HOME=str(home), PYTHONUNBUFFERED=""),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as server:

        def send(method, number=None, **params):
            message = {"jsonrpc": "2.0", "method": method, "params": params}
            print(json.dumps(message | ({"id": number} if number else {})), file=server.stdin)
            server.stdin.flush()

        def receive():
            return json.loads(server.stdout.readline())

        client = {"name": "test", "version": "1"}
        send("initialize", 1, protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        assert receive()["id"] == 1
        send("notifications/initialized")
        send("tools/call", 2, name="new_game")
        assert "Valkyrie" in str(receive())
        yield send, receive
        server.stdin.close()
        assert (server.stdout.read(), server.wait()) == ("", 0)


@on_both_backends
def test_a_game_outlives_its_server_and_passes_the_audit(tmp_path, binary):
    flags = ["--seed", "3", "--model", "tester", "--out", str(tmp_path / "games")]
    server = server_in(tmp_path, *flags, *["--binary", binary] * bool(binary))

    async def sittings():
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            assert all(tool.description for tool in tools)
            assert "seed" not in str([tool.input_schema for tool in tools])
            assert "call new_game" in await call(client, "look", fails=True)
            assert "no character" in await call(client, "new_game", True, character="orc monk")
            assert "Valkyrie" in await call(client, "new_game")
            assert "explore" in await call(client, "guide")
            assert "paralysis" in await call(client, "lookup", name="Floating Eye")
            assert "no skill" in await call(client, "do", fails=True, intent="juggle")
            await asyncio.gather(*(call(client, "keys", keys="s") for _ in range(5)))
            assert "T:6" in await call(client, "look")
            assert "after" in await call(client, "do", intent="explore")
            await call(client, "keys", keys="d")
        async with Client(server) as client:
            assert "What do you want to drop?" in await call(client, "look")
            assert "The game is over" in await call(client, "end_game")
            assert "Wizard" in await call(client, "new_game", character="wizard")
            await call(client, "end_game")

    asyncio.run(sittings())
    audited = command(tmp_path, "audit", "games")
    assert (audited.returncode, audited.stdout.count("passed (tester, analysis")) == (0, 2)
    assert [events(game)[-1]["seed"] for game in sorted((tmp_path / "games").iterdir())] == [3, 4]


def test_a_new_game_leaves_a_live_one_only_when_asked(tmp_path):
    async def sittings():
        async with Client(server_in(tmp_path, "--seed=3")) as client:
            await call(client, "new_game")
            await call(client, "keys", keys="s")
            assert "under way" in await call(client, "new_game", fails=True)
        async with Client(server_in(tmp_path, "--seed=3")) as client:
            assert "end_game" in await call(client, "new_game", fails=True)
            assert "T:2" in await call(client, "look")
            assert "T:1" in await call(client, "new_game", abandon=True)

    asyncio.run(sittings())
    first, _second = sorted((tmp_path / "savescum/games").iterdir())
    assert "T:2" in command(tmp_path, "game", "look", "--dir", first).stdout


def test_a_long_call_lets_a_ping_through_and_can_be_cancelled(tmp_path):
    with wire(tmp_path) as (send, receive):
        send("tools/call", 3, name="do", arguments={"intent": "dawdle"})
        send("tools/call", 4, name="keys", arguments={"keys": "s"})
        wait_until((tmp_path / "begun").exists)
        send("ping", 5)
        assert receive()["id"] == 5
        send("notifications/cancelled", requestId=4)
        send("notifications/cancelled", requestId=3)
        send("tools/call", 6, name="look")
        answer = receive()
        assert (answer["id"], "T:1" in str(answer)) == (6, True)
        send("tools/call", 7, name="end_game")
        assert "The game is over" in str(receive())
    game = tmp_path / "games/game-0001"
    assert ([each["text"] for each in events(game, "intent")], len(events(game, "lost"))) == (
        ["dawdle"],
        1,
    )
    assert command(tmp_path, "audit", "games").returncode == 0


def test_a_print_in_a_file_of_skills_stays_out_of_the_stream(tmp_path, capfd):
    with wire(tmp_path) as (send, _):
        send("tools/call", 3, name="do", arguments={"intent": "dawdle"})
        wait_until((tmp_path / "begun").exists)
        send("notifications/cancelled", requestId=3)
    assert set(capfd.readouterr().err.split()) == {"loaded", "dawdling"}
