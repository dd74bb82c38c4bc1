// Paints the timelines. Marks that would land on one another are drawn once, so the cost
// follows the pixels on show and not the size of the tree.

const [EDGE_CELL, DOT_CELL, CROSS_CELL] = [2, 5, 7];
// Stroking one path takes more than linear time in its crossings.
const SEGMENTS_PER_STROKE = 64;
const [MOST_DOTS, MOST_LABELS, MOST_REPEATS, LONGEST_LABEL] = [3000, 14, 3, 40];

/** Square cells over the canvas. What lies outside shares a border of cells around it. */
class Grid {
  constructor(width, height, size) {
    this.size = size;
    this.columns = Math.ceil(width / size) + 2;
    this.rows = Math.ceil(height / size) + 2;
    this.owners = new Int32Array(this.columns * this.rows).fill(-1);
  }

  cell(x, y) {
    const column = clamp(Math.floor(x / this.size) + 1, 0, this.columns - 1);
    return column + this.columns * clamp(Math.floor(y / this.size) + 1, 0, this.rows - 1);
  }

  /** False if this owner had the cell already. */
  claim(x, y, owner = 0) {
    const cell = this.cell(x, y);
    const isNew = this.owners[cell] !== owner;
    this.owners[cell] = owner;
    return isNew;
  }
}

class Scene {
  canvas = element("canvas");

  constructor(timelines) {
    this.timelines = timelines;
    this.x = new Float64Array(timelines.count);
    this.y = new Float64Array(timelines.count);
  }

  paint(view, width, height, selected) {
    const { timelines, x, y } = this;
    Object.assign(this, { view: { ...view }, width, height, selected, strokes: 0 });
    for (let node = 0; node < timelines.count; node++) {
      x[node] = view.left + timelines.x[node] * view.width;
      y[node] = view.bottom - timelines.y[node] * view.height;
    }
    this.context = blankContext(this.canvas, width, height);
    this.context.lineJoin = "round";
    const [gold, branch] = ["gold", "branch"].map(themeColor);
    const others = [];
    for (let node = 1; node < timelines.count; node++) {
      if (!timelines.onBestLine[node]) others.push(node);
    }
    this.edges(others, branch, timelines.count > MOST_DOTS ? 1 : 1.4);
    this.dots(others, branch, 1.7);
    this.crosses();
    this.edges(timelines.bestLine, `${gold}24`, 8);
    this.edges(timelines.bestLine, gold, 2);
    this.dots(timelines.bestLine, gold, 2.2);
    const detour = timelines.lineTo(selected).filter((node) => !timelines.onBestLine[node]);
    this.edges(detour, "#fff", 1.8);
    this.labels();
  }

  isVisible(node) {
    const [x, y] = [this.x[node], this.y[node]];
    return x >= 0 && x <= this.width && y >= 0 && y <= this.height;
  }

  edges(nodes, color, lineWidth) {
    const { context, x, y, width, height } = this;
    const grid = new Grid(width, height, EDGE_CELL);
    Object.assign(context, { strokeStyle: color, lineWidth });
    context.beginPath();
    let pen = -1;
    for (const node of nodes) {
      const from = tree.parent[node];
      if (from < 0) continue;
      if (Math.max(x[from], x[node]) < 0 || Math.min(x[from], x[node]) > width) continue;
      if (Math.max(y[from], y[node]) < 0 || Math.min(y[from], y[node]) > height) continue;
      const isNew = grid.claim(x[node], y[node], grid.cell(x[from], y[from]));
      if (!isNew) continue;
      if (pen !== from) context.moveTo(x[from], y[from]);
      // After a rewind the timeline lies level until the search comes back to it.
      if (from !== node - 1) {
        const bend = Math.max(x[from], x[node] - Math.abs(y[node] - y[from]));
        context.lineTo(bend, y[from]);
      }
      context.lineTo(x[node], y[node]);
      pen = node;
      if (++this.strokes % SEGMENTS_PER_STROKE === 0) {
        context.stroke();
        context.beginPath();
        pen = -1;
      }
    }
    context.stroke();
  }

  dots(nodes, color, radius) {
    const { context, x, y } = this;
    const grid = new Grid(this.width, this.height, DOT_CELL);
    const visible = nodes.filter((node) => this.isVisible(node));
    if (visible.length > MOST_DOTS) return;
    context.fillStyle = color;
    for (const node of visible.filter((node) => grid.claim(x[node], y[node]))) {
      context.beginPath();
      context.arc(x[node], y[node], radius, 0, 2 * Math.PI);
      context.fill();
      this.strokes++;
    }
  }

  crosses() {
    const { context, x, y } = this;
    const grid = new Grid(this.width, this.height, CROSS_CELL);
    this.crossed = [];
    context.lineWidth = 1.7;
    // The rarest causes choose first, or the common ones would hide them.
    for (const { nodes, color } of [...this.timelines.causes.values()].reverse()) {
      context.strokeStyle = color;
      for (const node of nodes) {
        if (!this.isVisible(node) || !grid.claim(x[node], y[node])) continue;
        context.beginPath();
        for (const slant of [-3.5, 3.5]) {
          context.moveTo(x[node] - 3.5, y[node] - slant);
          context.lineTo(x[node] + 3.5, y[node] + slant);
        }
        context.stroke();
        this.crossed.push(node);
      }
    }
    this.strokes += this.crossed.length;
  }

  /** Timelines run up and to the right, so there is most often room above and to the left. */
  labels() {
    const { context } = this;
    const taken = [];
    Object.assign(context, { strokeStyle: themeColor("glass"), lineWidth: 4 });
    for (const node of this.crossed) {
      if (taken.length === MOST_LABELS) break;
      const cause = tree.dead_end[node];
      const text = cause.length > LONGEST_LABEL ? `${cause.slice(0, LONGEST_LABEL)}…` : cause;
      const width = context.measureText(text).width;
      const [left, base] = [Math.max(4, this.x[node] - width - 7), Math.max(12, this.y[node] - 6)];
      const collides = (other) =>
        Math.abs(other.base - base) < 16 && left < other.right + 12 && other.left < left + width + 12;
      const repeats = taken.filter((other) => other.cause === cause).length;
      if (repeats === MOST_REPEATS || taken.some(collides)) continue;
      taken.push({ cause, left, right: left + width, base });
      context.fillStyle = this.timelines.causes.get(cause).color;
      context.strokeText(text, left, base);
      context.fillText(text, left, base);
    }
  }
}
