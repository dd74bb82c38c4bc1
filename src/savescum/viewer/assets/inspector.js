// The selected node's screen, facts and run file, and the map's legend.

const MOST_CAUSES_LISTED = 12;

class Inspector {
  terminal = new Terminal(byId("node-screen"));

  constructor(timelines, player) {
    Object.assign(this, { timelines, player });
  }

  show(node) {
    const { timelines } = this;
    const keys = timelines.keysTo(node);
    const fate = timelines.fate(node);
    byId("node-title").textContent = `Node ${figure(node)}`;
    byId("node-fate").textContent = fate.text;
    byId("node-fate").style.color = fate.color;
    this.showScreen(node);
    const goal = tree.milestones[tree.passed[node]];
    showFacts(byId("node-facts"), [
      ["Last move", timelines.moveTitle(node)],
      ["Heading for", goal === undefined ? "Nothing more: this is the goal" : milestoneTitle(goal)],
      ["Game", `Turn ${figure(tree.turn[node])}, depth ${tree.depth[node]}`],
      ["Keys", `${figure(keys.length)} kept, of ${figure(tree.effort[node])} tried`],
    ]);
    byId("save-node").onclick = () => downloadRun(keys, `node-${node}`);
    const watch = (wanted) => () => {
      this.open(wanted);
      byId("game").scrollIntoView({ block: "nearest" });
    };
    const fork = timelines.forkOf(node);
    byId("watch-node").onclick = watch(node);
    Object.assign(byId("watch-fork"), { hidden: fork === node, onclick: watch(fork) });
  }

  open(node) {
    const { timelines, player } = this;
    const fork = timelines.forkOf(node);
    player.pause();
    player.seek(frameAt(timelines.keysOnRun.get(fork)));
    if (fork === node) return;
    const pictured = timelines.pictured(node);
    const position = [
      `Node ${figure(node)}`,
      timelines.fate(node).text,
      pictured === node ? `turn ${figure(tree.turn[node])}` : `screen of node ${figure(pictured)}`,
    ];
    player.showDetour(node, tree.moment[pictured], timelines.keysTo(node), position.join(" · "));
  }

  showScreen(node) {
    const pictured = this.timelines.pictured(node);
    const note = byId("node-note");
    this.terminal.show(tree.moment[pictured]);
    note.hidden = pictured === node;
    note.textContent = "A tree this large has screens for only some nodes. This one is from node " +
      `${figure(pictured)}, earlier on the same timeline. The run file is exact.`;
  }
}

function showLegend(timelines, map) {
  const entry = (tag, symbol, color, text) => {
    const swatch = element("b", "", symbol);
    swatch.style.color = color;
    return element(tag, "", swatch, text);
  };
  const listed = [...timelines.causes].slice(0, MOST_CAUSES_LISTED);
  const causes = listed.map(([cause, { nodes, color }]) => {
    const button = entry("button", "✕", color, `${cause} (${figure(nodes.length)})`);
    button.title = "Go to the next of these dead ends";
    button.onclick = () => map.cycle(nodes, true);
    return button;
  });
  const unlisted = timelines.causes.size - listed.length;
  byId("legend").replaceChildren(
    entry("span", "━", themeColor("gold"), timelines.won ? "winning line" : "furthest line"),
    entry("span", "━", themeColor("branch"), "abandoned"),
    ...causes,
    unlisted ? `and ${figure(unlisted)} rarer causes` : "",
  );
}
