"""The game stays out of its host's way: files, output, signals, forks and memory."""

import signal

import pytest
from games import environment, run_python


def assert_prints(script, expected, **arguments):
    result = run_python(script, **arguments)
    assert (result.returncode, result.stderr.decode(), result.stdout.decode()) == (0, "", expected)


@pytest.mark.parametrize("keys", ["WALK", "DEATH", "PANIC", "CRASH"])
def test_nothing_is_printed_and_the_host_exits_cleanly(keys):
    assert_prints(f"game = debug_game(); game.press({keys})", "")


def test_a_refused_option_prints_nothing_and_reads_no_input():
    script = """
        try:
            Game(options=["pettype:zebra"])
        except savescum.InputError:
            print(sys.stdin.read())
    """
    assert_prints(script, "untouched\n", input=b"untouched")


def test_playing_touches_no_file(tmp_path):
    script = """
        def reads_and_writes():
            os.lseek(counters, 0, os.SEEK_SET)
            return [int(line.split()[1]) for line in os.read(counters, 999).splitlines()[2:4]]

        runs = [sample(name) for name in EXPECTED]
        debug_game().state.inventory[0].name
        counters = os.open("/proc/self/io", os.O_RDONLY)
        # From here on, any attempt to open a file fails, and so would change the game.
        resource.setrlimit(resource.RLIMIT_NOFILE, (0, 0))
        first, second = reads_and_writes(), reads_and_writes()
        digests = [Game.from_run(run).rng_digest for run in runs]
        debug_game().press(PANIC)
        third = reads_and_writes()
        print(digests == [answer["rng_digest"] for answer in EXPECTED.values()])
        print([c - b == b - a for a, b, c in zip(first, second, third)])
    """
    places = environment(HOME=str(tmp_path), TMPDIR=str(tmp_path))
    assert_prints(script, "True\n[True, True]\n", cwd=tmp_path, env=places)
    assert list(tmp_path.iterdir()) == []


def test_the_environment_does_not_reach_the_game():
    script = "print(Game(seed=1).screen, Game.from_run(sample('stock-wiz.json')).rng_digest)"
    variables = environment(NETHACKOPTIONS="!legacy,blind", TZ="XXX-14", TERM="dumb")
    assert_prints(script, run_python(script).stdout.decode(), env=variables)


@pytest.mark.parametrize("flags", [(), ("-X", "faulthandler")], ids=["plain", "faulthandler"])
@pytest.mark.parametrize("fault", ["ctypes.string_at(0)", "os.kill(os.getpid(), signal.SIGSEGV)"])
def test_a_fault_of_the_host_still_kills_it(fault, flags):
    script = f"""
        import ctypes, signal
        game = debug_game()
        game.press(CRASH)
        print(game.outcome, flush=True)
        {fault}
    """
    result = run_python(script, *flags)
    assert (result.returncode, result.stdout) == (-signal.SIGSEGV, b"crashed\n")
    assert (b"Fatal Python error" in result.stderr) == bool(flags)


def test_the_host_keeps_its_other_signals():
    script = """
        import signal, time
        debug_game().press(DEATH)
        try:
            os.kill(os.getpid(), signal.SIGINT)
            time.sleep(30)
        except KeyboardInterrupt:
            print("interrupted", flush=True)
        os.kill(os.getpid(), signal.SIGHUP)
    """

    def default_handlers():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    result = run_python(script, preexec_fn=default_handlers)
    assert (result.returncode, result.stdout) == (-signal.SIGHUP, b"interrupted\n")


def test_a_forked_child_has_its_own_games_and_its_own_guard():
    script = """
        game = debug_game()
        start, before = game.snapshot(), fingerprint(game)
        with savescum.engine.library.hang_limit(0.2):
            if os.fork() == 0:
                for keys in CRASH, HANG, teleport(2):
                    game.restore(start)
                    game.press(keys)
                    print(game.outcome)
                print(fingerprint(game) == fingerprint(Game.from_run(game.to_run())))
                sys.exit()
            print(os.wait()[1], fingerprint(game) == before)
    """
    assert_prints(script, "crashed\nhung\nplaying\nTrue\n0 True\n")


def test_restores_snapshots_and_games_leave_memory_flat():
    script = """
        def churn():
            for _ in range(50_000):
                game.restore(start)
                game.press("s")
            for seed in range(150):
                game.restore(start)
                game.press(teleport(2 + seed % 5) + WALK)
                game.snapshot()
                debug_game(seed=seed).press(PANIC)
            return int(Path("/proc/self/statm").read_text().split()[1]) * 4096

        game = debug_game()
        start = game.snapshot()
        warm = churn()
        print(churn() - warm)
    """
    assert int(run_python(script).stdout) < 2**20


def test_a_very_long_game_can_be_freed():
    script = """
        game = debug_game()
        for _ in range(300_000):
            game.press(ESC)
        print(len(game.to_run().keys))
        del game
    """
    assert_prints(script, "300001\n")


@pytest.mark.parametrize("first", ["import nle.nethack", "debug_game()"])
def test_nle_and_the_engine_share_nothing_in_one_process(first):
    ours = "game = debug_game(); game.press(teleport(2) + WALK); print(game.screen)"
    theirs = (
        "from nle import nethack; "
        "print([nethack.objclass(n).oc_descr_idx for n in range(nethack.NUM_OBJECTS)]); "
        "plain = nethack.Nethack(ttyrec=None); plain.reset(); plain.step(27); plain.close()"
    )
    apart = [run_python(script, check=True).stdout for script in (ours, theirs)]
    assert run_python(f"{first}; {ours}; {theirs}", check=True).stdout == b"".join(apart)


def test_names_are_the_same_before_and_after_a_game_has_started():
    script = """
        from savescum.engine.views.names import names
        before = names()
        Game(seed=1)
        names.cache_clear()
        assert "slime mold" in before.objects and names() == before
    """
    assert run_python(script).stderr == b""
