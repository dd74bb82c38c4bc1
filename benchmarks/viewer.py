"""Weigh the viewer's pages, and time them in Chromium: `python benchmarks/viewer.py`.

The baseline is the page of a run with no keys. The large tree is a real ascension's, with made-up
side branches of searching and walking, since a real search of that size would take minutes.
"""

import argparse
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, CDPSession, sync_playwright

from savescum import Run
from savescum.runs.tree import Tree
from savescum.viewer.page import page_of

OPENINGS, FRAMES = 3, 120
# Resolves to the milliseconds from the start of navigation to the first frame with the game in it.
OPENED = """new Promise(done => {
    const poll = () => document.getElementById("position")?.textContent
        ? requestAnimationFrame(() => setTimeout(() => done(performance.now())))
        : setTimeout(poll, 5);
    poll();
})"""
# Zooms in and out, with the pointer picking nodes, and resolves to the time between frames.
ZOOM = """async (frames) => {
    const map = document.getElementById("map"), box = map.getBoundingClientRect();
    const at = {clientX: box.x + box.width / 2, clientY: box.y + box.height / 2};
    const gaps = [];
    let before = await new Promise(requestAnimationFrame);
    for (let frame = 0; frame < frames; frame++) {
        const deltaY = frame < frames / 2 ? -5 : 5;
        map.dispatchEvent(new WheelEvent("wheel", {...at, deltaY, ctrlKey: true}));
        map.dispatchEvent(new PointerEvent("pointermove", at));
        const now = await new Promise(requestAnimationFrame);
        gaps.push(now - before);
        before = now;
    }
    return gaps;
}"""
# Resolves to the milliseconds that it takes to select a node and paint the whole map afresh.
SELECT = """async () => {
    const began = performance.now();
    document.getElementById("map").dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowLeft"}));
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - began;
}"""


def ascension(folder: Path, rng: str) -> tuple[Run, Tree]:
    arguments = ["ascend", "--seed", "7", "--rng", rng, "--out", "run", "--tree", "tree"]
    command = [sys.executable, "-m", "savescum", *arguments]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return Run.load(folder / "run"), Tree.load(folder / "tree")


def grown(real: Tree, nodes: int) -> Tree:
    dice = random.Random(1)
    tree = Tree(real.start, real.milestones)
    numbers = {-1: -1}

    def add(parent: int, like: int, keys: str, dead_end: str | None) -> int:
        tree.parent.append(parent)
        tree.keys.append(keys)
        tree.effort.append(len(tree.effort) * 50)
        tree.dead_end.append(dead_end)
        for column in ("move", "passed", "turn", "depth"):
            getattr(tree, column).append(getattr(real, column)[like])
        return len(tree.parent) - 1

    for node, parent in enumerate(real.parent):
        numbers[node] = add(numbers[parent], node, real.keys[node], real.dead_end[node])
        while (room := nodes * (node + 1) // len(real.parent) - len(tree.parent)) > 0:
            tip = numbers[node]
            for left in reversed(range(min(room, dice.randint(1, 24)))):
                cause = None if left else dice.choice(("no progress", "no move worked"))
                tip = add(tip, node, dice.choice("shjkl") + "\x1b", cause)
    tree.best = numbers[real.best]
    return tree


def busy_milliseconds(tools: CDPSession) -> float:
    """Processor time on the page's main thread, which other load on the machine hardly changes."""
    metrics = tools.send("Performance.getMetrics")["metrics"]
    return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")


def measure(browser: Browser, path: Path, name: str, run: Run, tree: Tree | None) -> None:
    began = time.process_time()
    size = path.write_bytes(page_of(run, tree))
    written = time.process_time() - began
    page = browser.new_page(viewport={"width": 1280, "height": 1400})
    tools = page.context.new_cdp_session(page)
    openings, work = [], []
    for _ in range(OPENINGS):
        page.goto("about:blank")
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})
        page.goto(path.as_uri(), wait_until="commit")
        openings.append(page.evaluate(OPENED))
        work.append(busy_milliseconds(tools))
        tools.send("Performance.disable")
    line = (
        f"{name}: {len(run.keys):,} keys, {len(tree.parent) if tree else 0:,} nodes, "
        f"{size / 1e6:.2f} MB, written in {written:.1f} CPU s, "
        f"opens in {statistics.median(openings):.0f} ms (CPU {statistics.median(work):.0f})"
    )
    if tree:
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})
        gaps = sorted(page.evaluate(ZOOM, FRAMES))
        each = busy_milliseconds(tools) / FRAMES
        selection = statistics.median(page.evaluate(SELECT) for _ in range(5))
        line += (
            f"; a frame while zooming {statistics.median(gaps):.0f} ms "
            f"(95th percentile {gaps[len(gaps) * 95 // 100]:.0f}, CPU {each:.1f}), "
            f"a selection {selection:.0f} ms"
        )
    print(line, flush=True)
    page.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=100_000, help="the size of the large tree")
    nodes = parser.parse_args().nodes
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        raise SystemExit("there is no chromium on PATH")
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        (run, tree), stock = ascension(folder, "tempered"), ascension(folder, "stock")
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        cases = {
            "baseline": (tree.start, None),
            "tempered": (run, tree),
            "stock": stock,
            "large tree": (run, grown(tree, nodes)),
        }
        for case, contents in cases.items():
            measure(browser, folder / "page.html", case, *contents)


if __name__ == "__main__":
    main()
