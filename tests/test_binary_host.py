"""Hosting another executable: it repeats, rewinds, touches no file, and survives its faults."""

import multiprocessing
import os
import random
import re
import signal
import subprocess
import threading
from pathlib import Path

import binaries
import pyte
import pytest
from binaries import (
    DEBUG,
    NETHACK,
    SLASHEM,
    VALKYRIE,
    build_toy,
    depth_of,
    each_game,
    host_of,
    needs,
    started,
)

from savescum import InputError
from savescum.binary import protocol
from savescum.binary.code import code_of
from savescum.binary.host import Host
from savescum.binary.program import find_program
from savescum.binary.protocol import News, Order, Stage
from savescum.binary.status import Status, read_status

PRELOAD = Path(__file__).parents[1] / "native/preload"
PLAYGROUNDS = [Path("/var/games"), Path("/var/lib/games"), Path("/usr/lib/games")]
WALK = b"hhjjllkk5s"


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return find_program(build_toy(tmp_path_factory.mktemp("toy")))


def tour(host, moment, depths):
    moments = [moment]
    for depth in depths:
        moments.append(host.type(moments[-1], b"\x16%d\n" % depth + WALK))
    return moments


def process_of(host):
    return host._link.process.pid


@each_game
@pytest.mark.parametrize("forks", [False, True])
def test_a_run_repeats_in_another_process(name, forks):
    host = host_of(name, forks)
    moments = tour(host, host.reseed(started(host), 5), [2, 4, 1])
    assert list(map(depth_of, moments)) == [1, 2, 4, 1]
    with Host(host.program) as other:
        again = other.replay(moments[-1].to_run())
    assert (again.screen, again.pressed) == (moments[-1].screen, moments[-1].pressed)


@each_game
def test_the_seed_the_luck_and_the_clock_each_count(name):
    host = host_of(name)
    start = started(host)
    assert started(host, seed=2).screen != start.screen
    waits = [host.type(host.reseed(start, luck), b"20s").screen for luck in (1, 2, 3, 1)]
    assert waits[0] == waits[3]
    assert len(set(waits)) > 1
    assert host.type(host.reseed(host.reseed(start, 9), 1), b"20s").screen == waits[0]
    full_moon = host.type(host.begin(host.new_run(VALKYRIE, 1, DEBUG, clock=1701086400)), b"")
    assert "Full moon" in " ".join([*full_moon.said, full_moon.rows[0]])


@each_game
@pytest.mark.parametrize("forks", [False, True])
def test_a_restore_takes_back_the_files_of_levels(name, forks):
    host, depths = host_of(name, forks), [2, 3, 1, 3, 2, 1]
    straight = tour(host, started(host), depths)
    kept = [host.hold(moment) for moment in tour(host, started(host), depths)]
    for at in (3, 0, 5, 1, 2):
        # The detour makes other levels, and rewrites those that there were.
        tour(host, host.type(kept[at], b"s"), [3, 5, 2, 1])
        assert tour(host, kept[at], depths[at:])[-1].screen == straight[-1].screen


@each_game
def test_no_real_file_is_written(name):
    def listing():
        paths = [path for folder in PLAYGROUNDS for path in folder.rglob("*")]
        return {path: (path.lstat().st_mtime_ns, path.lstat().st_size) for path in paths}

    host, before = host_of(name), listing()
    deep = tour(host, started(host), [2, 3])[-1]
    assert host.type(deep, b"Sy").stage == Stage.ENDED
    assert host.type(deep, b"#panic\nyes\n").is_over
    end = host.type(started(host, options=()), b"#quit\nyq\n\n")
    assert "Val Dwa Fem Law Agent,quit" in host.read_file(end, "logfile")
    assert host.read_file(started(host), "logfile") == ""
    assert listing() == before


@each_game
def test_only_the_command_prompt_wants_a_command(name):
    host = host_of(name)
    start = started(host)
    assert start.wants_command
    assert not any(host.press(start, key).wants_command for key in (b"i", b"#", b";", b"d"))
    assert host.type(start, b"#version\r\x1b").screen == host.type(start, b"#version\n\x1b").screen


@each_game
def test_the_status_outlasts_a_window_that_covers_it(name):
    host = host_of(name)
    covered = host.press(started(host), b"3s#?\n")
    assert "HP:" not in covered.rows[-1]
    assert read_status(covered.status_line).turn == 4


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("Dlvl:12 $:5 HP:7(16) Pw:2(2) AC:-6 Xp:3/45 T:99 Conf", ("", 12, 7, 16, 3, 45, 99)),
        ("Home 2 $:0  HP:1(2) Pw:2(2) AC:6  HD:8  Wt:5/9  T:3", ("Home 2", 0, 1, 2, 8, 0, 3)),
        ("Astral Plane HP:0(9) Pw:2(2) AC:6  Exp:1", ("Astral Plane", 0, 0, 9, 1, 0, 0)),
        ("HP:5(9) Pw:2(2) AC:6 Exp:1 Cnf", ("", 0, 5, 9, 1, 0, 0)),
        (" " * 80, ("", 0, 0, 0, 0, 0, 0)),
    ],
)
def test_status_lines(line, status):
    assert read_status(line.encode()) == Status(*status)


@each_game
def test_a_panic_is_heard(name):
    host = host_of(name)
    end = host.type(started(host), b"#panic\nyes\n")
    assert end.is_over
    assert (end.alarms[0].kind, end.alarms[0].text.lower()) == (News.PANIC, "crash test.")


@needs(NETHACK)
def test_a_stripped_program_is_given_no_false_names():
    code = code_of(find_program(NETHACK))
    names = [places[-1].function for places in code.places(code.functions[-20:])]
    assert len(set(names)) == len(names)


def random_output(dice):
    """What a tty game sends. pyte and the Linux console differ just after the last column."""
    row, column, count = dice.randint(1, 24), dice.randint(1, 80), dice.randint(1, 9)
    text = "".join(dice.choices("ab@ .-|", k=dice.choice([1, 5, 90])))
    moves = ["\r", "\n", "\b", f"\x1b[{row};{column}H", "\x1b[H", f"\x1b[{count}D"]
    anywhere = f"\x1b[{row};{column}H"
    return dice.choice(
        [
            text + dice.choice(moves),
            text + dice.choice(moves),
            anywhere
            + dice.choice(["\t", *(f"\x1b[{n}{to}" for n in ("", count) for to in "ABCD")]),
            anywhere + dice.choice(["\x1b[K", "\x1b[1K", "\x1b[2K", "\x1b[K", "\x1b[J", "\x1b[1J"]),
            f"\x1b[{dice.choice([0, 1, 7, 22, 27, 39, '', '0;1', dice.randint(30, 37)])}m",
            f"\x1b[3{dice.randint(0, 7)}m",
            dice.choice(["\x07", "\x0f", "\x7f", "\x1b(B", "\x1b[?25l", "\x1b[?25h"]),
        ]
    )


def color_of(cell):
    hues = ("black", "red", "green", "brown", "blue", "magenta", "cyan", "white")
    hue = hues.index(cell.fg) + 8 * cell.bold if cell.fg in hues else 7
    return hue + 16 * cell.reverse


def test_the_terminal_shows_what_pyte_does(toy):
    dice, theirs = random.Random(1), pyte.Screen(80, 24)
    stream = pyte.ByteStream(theirs)
    with Host(toy) as host:
        moment = host.press(started(host), binaries.ECHO)
        for _ in range(150):
            output = "".join(random_output(dice) for _ in range(10)).encode()
            moment = host.press(moment, output.replace(b"\r", b"\xff"))
            stream.feed(output.replace(b"\n", b"\r\n"))
            cells = [theirs.buffer[row][column] for row in range(24) for column in range(80)]
            characters, colors, cursor = moment.screen
            assert characters.decode() == "".join(cell.data for cell in cells)
            assert cursor == (theirs.cursor.y, theirs.cursor.x)
            inked = [at for at, cell in enumerate(cells) if cell.data != " "]
            assert [colors[at] for at in inked] == [color_of(cells[at]) for at in inked]


@pytest.mark.parametrize(
    ("key", "forks", "stage", "cause"),
    [
        (binaries.CRASH, False, Stage.CRASHED, "segmentation fault"),
        (binaries.CRASH, True, Stage.CRASHED, "segmentation fault"),
        (binaries.RECURSE, False, Stage.CRASHED, "stack overflow"),
        (binaries.DOUBLE_FREE, False, Stage.CRASHED, "double free"),
        (binaries.FREE_STATIC, False, Stage.CRASHED, "invalid free"),
        (binaries.FLOOD, False, Stage.CRASHED, "abort"),
        (binaries.HANG, False, Stage.HUNG, "the game stopped asking for input"),
        (binaries.HANG, True, Stage.HUNG, "the game stopped asking for input"),
        (binaries.FAIL, False, Stage.ENDED, "the game exited with an error"),
        (binaries.VANISH, False, Stage.CRASHED, "the game's process died"),
        (binaries.VANISH, True, Stage.CRASHED, "the game's process died"),
    ],
)
def test_a_fault_ends_one_timeline(toy, key, forks, stage, cause):
    with Host(toy, forks=forks, hang_seconds=0.05) as host:
        start = host.hold(started(host))
        healthy = host.press(start, b"abc")
        end = host.press(start, b"a" + key + b"c")
        assert (end.stage, end.alarms[-1].text) == (stage, cause)
        assert end.to_run().keys.encode("latin-1") == b"a" + key
        later = host.reseed(host.type(host.hold(end), b"more"), 1)
        assert (later.stage, later.pressed, later.alarms) == (stage, 2, ())
        assert host.read_file(later, "logfile") == ""
        assert host.press(start, b"abc").screen == healthy.screen


def test_complaints_keep_their_order_and_their_templates(toy):
    with Host(toy) as host:
        *complaints, stop = host.press(started(host), binaries.FLOOD).alarms
    assert len(complaints) > 100
    assert [it[1:3] for it in complaints] == [
        (f"fault {number}", "fault %d") for number in range(len(complaints))
    ]
    assert code_of(toy).places(stop.stack[:1])[0][0].function == "misbehave"


def test_a_sanitizer_reports_and_the_game_goes_on(tmp_path):
    with Host(find_program(build_toy(tmp_path, "-fsanitize=address"))) as host:
        start = started(host)
        assert host.forks
        assert "heap-buffer-overflow" in host.press(start, binaries.OVERFLOW).alarms[-1].template
        assert not host.press(start, b"a").is_over


def test_any_number_of_keys_can_be_typed_and_found_again(toy):
    with Host(toy) as host:
        end = host.type(started(host), b"a" * 4095 + binaries.CHATTER + b"b" * 5000)
        assert (end.pressed, end.said) == (9099, ("Line 0.", "Line 1.", "Line 2."))
        expected = host.press(end, b"c").screen
        host.close()
        assert host.press(end, b"c").screen == expected


@each_game
@pytest.mark.parametrize("forks", [False, True])
def test_a_killed_process_is_started_again(name, forks):
    host = host_of(name, forks)
    start = host.hold(tour(host, started(host), [2])[-1])
    acts = (
        lambda: host.type(start, b"\x163\n\x18"),
        lambda: host.press(host.reseed(start, 4), WALK),
        lambda: started(host),
    )
    for act in acts:
        expected = act()
        os.killpg(process_of(host), signal.SIGKILL)
        again = act()
        assert (again.screen, again.said, again.alarms) == (expected.screen, expected.said, ())
        assert again.to_run() == expected.to_run()


def test_messages_are_dismissed_alike_after_a_kill(toy):
    with Host(toy) as host:
        start = started(host)
        expected = host.type(start, binaries.CHATTER + b"a")
        os.killpg(process_of(host), signal.SIGKILL)
        again = host.type(start, binaries.CHATTER + b"a")
        assert (again.said, again.to_run()) == (expected.said, expected.to_run())


def test_ctrl_c_stops_a_key_and_spoils_nothing(toy):
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    with Host(toy) as host:
        start = started(host)
        expected, process = host.press(start, b"a"), process_of(host)
        threading.Timer(0.1, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            host.press(start, binaries.HANG)
        signal.signal(signal.SIGINT, earlier)
        assert not Path(f"/proc/{process}").exists()
        assert host.press(start, b"a").screen == expected.screen


def test_a_fork_leaves_its_parent_the_process(toy):
    with Host(toy) as host:
        start, process = started(host), process_of(host)
        expected = host.press(start, b"ab").screen

        def play():
            is_same = host.press(start, b"ab").screen == expected
            os._exit(not (is_same and process_of(host) != process))

        child = multiprocessing.get_context("fork").Process(target=play)
        child.start()
        child.join()
        assert child.exitcode == 0
        assert (host.press(start, b"ab").screen, process_of(host)) == (expected, process)


def test_the_process_and_its_snapshots_go_with_their_last_user(toy):
    host = Host(toy)
    start, process = started(host), process_of(host)
    for _ in range(500):
        host.hold(host.press(start, b"a"))
    assert host._link._holds._used < 10
    del host
    assert not Path(f"/proc/{process}").exists()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"#!/bin/sh\ntouch ran\n", "neither an executable nor a script that sets HACK"),
        (b"#!/bin/sh\nHACK=/no/such/game\n", "which is no file"),
        (b"#!/bin/sh\nHACK=/bin/true\n", "does not look like NetHack"),
        (b"\x7fELF", "not a dynamically linked"),
        (b"\x7fELF\0__libc_start_main\0NETHACKOPTIONS", "is damaged"),
    ],
)
def test_what_is_no_game_is_refused_without_being_run(tmp_path, content, complaint):
    (path := tmp_path / "game").write_bytes(content)
    path.chmod(0o755)
    with pytest.raises(InputError, match=complaint):
        started(Host(find_program(path)))


@needs(SLASHEM)
def test_a_character_that_leads_to_a_menu_is_refused():
    host = host_of(SLASHEM)
    with pytest.raises(InputError, match="has no character val-orc-law-fem"):
        host.begin(host.new_run("val-orc-law-fem", 1))


def test_python_and_c_agree_on_the_protocol():
    enums = {"order": Order, "news": News, "stage": Stage}
    claims = [f"{it.name} == {it:d}" for members in enums.values() for it in members] + [
        f"sizeof(struct watch) == {protocol.WATCH.size}",
        f"sizeof(struct record) == {protocol.HEADER.size}",
        f"sizeof(struct beginning) == {protocol.BEGINNING.size}",
        f"2 * sizeof(struct record) + 24 + sizeof(struct screen) == {protocol.ENDING.size}",
        f"PACKET_BYTES == {protocol.PACKET_BYTES}",
        f"MOST_SLOTS == {protocol.SLOTS}",
        f"MOST_KEYS == {protocol.MOST_TYPED_KEYS}",
        f"MOST_DISMISSALS == {protocol.MOST_DISMISSALS}",
    ]
    lines = [f'#include "{name}.c"' for name in ("server", "mail", "keyboard", "snapshots")]
    lines += [f'_Static_assert({claim}, "{claim}");' for claim in claims]
    for name, members in enums.items():
        cases = " ".join(f"case {it.name}:" for it in members)
        lines.append(f"void f_{name}(enum {name} it) {{ switch (it) {{ {cases}; }} }}")
    command = ["cc", "-D_GNU_SOURCE", f"-I{PRELOAD}", "-fsyntax-only", "-Wswitch", "-xc", "-"]
    source = "\n".join(lines)
    compiled = subprocess.run(command, input=source, text=True, capture_output=True, check=False)
    assert compiled.stderr == ""


def test_no_line_of_c_is_too_long():
    assert [path for path in PRELOAD.iterdir() if re.search(".{101}", path.read_text())] == []
