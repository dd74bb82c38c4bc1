"""`savescum mcp`, through the official client."""

import asyncio

from agent_games import SAVESCUM, command, events, on_both_backends
from games import environment
from mcp import Client, StdioServerParameters


@on_both_backends
def test_a_game_outlives_its_server_and_passes_the_audit(tmp_path, binary):
    flags = ["--seed", "3", "--model", "tester", "--out", str(tmp_path / "games")]
    server = StdioServerParameters(
        command=SAVESCUM[0],
        args=[*SAVESCUM[1:], "mcp", *flags, *["--binary", binary] * bool(binary)],
        env=environment(XDG_STATE_HOME=str(tmp_path)),
    )

    async def call(client, tool, fails=False, **arguments):
        result = await client.call_tool(tool, arguments)
        assert result.is_error == fails, result.content
        return result.content[0].text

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
