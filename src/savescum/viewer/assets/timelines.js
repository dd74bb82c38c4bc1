// The search's tree laid out in a unit square: x is effort, and y is progress.

const CAUSE_COLORS = ["#ff7189", "#5cc8ff", "#6fe0a8", "#d98cff", "#ff9f5a", "#f5f0a0", "#7fe8e8"];

class Timelines {
  count = tree.parent.length;
  x = new Float64Array(this.count);
  y = new Float64Array(this.count);
  onBestLine = new Uint8Array(this.count);
  bestLine = this.lineTo(tree.best);
  won = tree.passed[tree.best] === tree.milestones.length;
  firstEffort = tree.effort.reduce((a, b) => Math.min(a, b));
  effortSpan = greatest(tree.effort) - this.firstEffort || 1;
  deadEnds = [...tree.dead_end.keys()].filter((node) => tree.dead_end[node] !== null);
  keysOnRun = new Map(tree.along);
  reworded = new Map(tree.reworded);

  constructor() {
    for (const node of this.bestLine) this.onBestLine[node] = 1;
    this.layOut();
    this.groupCauses();
    this.linkHeirs();
  }

  /** Each milestone is a band, in which a timeline climbs one step with each move. */
  layOut() {
    const { parent, passed, milestones } = tree;
    const steps = new Int32Array(this.count);
    const longest = new Int32Array(milestones.length + 1);
    for (let node = 0; node < this.count; node++) {
      const before = parent[node];
      steps[node] = node && passed[before] === passed[node] ? steps[before] + 1 : 0;
      longest[passed[node]] = Math.max(longest[passed[node]], steps[node] + 1);
    }
    // The root of a band's length keeps short milestones legible beside long ones.
    const heights = [...longest].map((moves, band) =>
      band < milestones.length && moves ? 2 + Math.sqrt(moves) : 0);
    const total = heights.reduce((a, b) => a + b) || 1;
    let bottom = 0;
    const bands = heights.map((height, band) => {
      const top = bottom + height / total;
      const made = { name: milestones[band], bottom, top };
      bottom = top;
      return made;
    });
    for (let node = 0; node < this.count; node++) {
      const { bottom, top } = bands[passed[node]];
      this.x[node] = (tree.effort[node] - this.firstEffort) / this.effortSpan;
      this.y[node] = bottom + ((top - bottom) * steps[node]) / longest[passed[node]];
    }
    this.bands = bands.filter((band) => band.top > band.bottom);
  }

  groupCauses() {
    const groups = new Map();
    for (const node of this.deadEnds) {
      const cause = tree.dead_end[node];
      if (!groups.has(cause)) groups.set(cause, []);
      groups.get(cause).push(node);
    }
    const commonestFirst = [...groups].sort((a, b) => b[1].length - a[1].length);
    this.causes = new Map(commonestFirst.map(([cause, nodes], rank) =>
      [cause, { nodes, color: CAUSE_COLORS[rank % CAUSE_COLORS.length] }]));
  }

  /** A node's heir is the child that a walk forward goes to: the best line's, or the latest. */
  linkHeirs() {
    this.heir = new Int32Array(this.count).fill(-1);
    for (let node = 1; node < this.count; node++) this.heir[tree.parent[node]] = node;
    for (const node of this.bestLine.slice(1)) this.heir[tree.parent[node]] = node;
    this.leaves = this.heir.filter((heir) => heir < 0).length;
  }

  lineTo(node) {
    const line = [];
    for (; node >= 0; node = tree.parent[node]) line.push(node);
    return line.reverse();
  }

  keysTo(node) {
    return tree.start + this.lineTo(node).map((step) => tree.keys[step]).join("");
  }

  /** The node or its latest ancestor that passes a test, or else the start. */
  latest(node, test) {
    while (node > 0 && !test(node)) node = tree.parent[node];
    return node;
  }

  /** Where a node's timeline leaves the run. */
  forkOf(node) {
    return this.latest(node, (step) => this.keysOnRun.has(step));
  }

  /** The node whose screen stands for this one. */
  pictured(node) {
    return this.latest(node, (step) => tree.moment[step] >= 0);
  }

  moveTitle(node) {
    return capitalised(this.reworded.get(tree.move[node]) ?? tree.move[node]);
  }

  fate(node) {
    const cause = tree.dead_end[node];
    if (cause !== null) return { text: `Dead end: ${cause}`, color: this.causes.get(cause).color };
    if (!this.onBestLine[node]) return { text: "Abandoned", color: themeColor("branch") };
    return { text: this.won ? "Winning line" : "Furthest line", color: themeColor("gold") };
  }
}
