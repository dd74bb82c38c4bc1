// The multiverse map: its axes, and panning, zooming and picking.

const MARGIN = { left: 96, bottom: 28, inner: 18 };
const [MOST_ZOOM, PICK_RADIUS, DRAG_THRESHOLD] = [20_000, 14, 4];
// A scene with more strokes moves as a picture, and is painted afresh once the view rests.
const [MOST_LIVE_STROKES, REST_MILLISECONDS] = [1500, 150];
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 7 });

class MultiverseMap {
  canvas = byId("map");
  zoom = 1;
  centre = { x: 0.5, y: 0.5 };
  selected = tree.best;
  hovered = -1;
  playing = -1;
  stale = true;
  onSelect = () => {};

  constructor(timelines) {
    this.timelines = timelines;
    this.scene = new Scene(timelines);
    this.bindPointer();
    this.bindKeyboard();
    byId("zoom-in").onclick = () => this.zoomAtSelected(2);
    byId("zoom-out").onclick = () => this.zoomAtSelected(0.5);
    byId("zoom-fit").onclick = () => this.zoomAtSelected(0);
    new ResizeObserver(() => this.repaint()).observe(this.canvas);
  }

  /** The size of the part inside the axes. */
  get size() {
    const { clientWidth, clientHeight } = this.canvas;
    return [Math.max(64, clientWidth - MARGIN.left), Math.max(64, clientHeight - MARGIN.bottom)];
  }

  /** Where the unit square lies in that part. */
  get view() {
    const [across, down] = this.size;
    const [width, height] = [across, down].map((size) => (size - 2 * MARGIN.inner) * this.zoom);
    const left = across / 2 - this.centre.x * width;
    return { left, bottom: down / 2 + this.centre.y * height, width, height };
  }

  pointOf(node, view = this.view) {
    const { x, y } = this.timelines;
    return [view.left + x[node] * view.width, view.bottom - y[node] * view.height];
  }

  isInside([x, y]) {
    const [width, height] = this.size;
    return x >= 0 && x <= width && y >= 0 && y <= height;
  }

  select(node) {
    if (node === undefined || node < 0) return;
    this.selected = node;
    if (!this.isInside(this.pointOf(node))) {
      this.moveTo(this.timelines.x[node], this.timelines.y[node]);
    }
    this.repaint();
    this.onSelect(node);
  }

  /** Select the next of some nodes, or the one before, going round at the ends. */
  cycle(nodes, forward) {
    const passed = countWhile(nodes, (node) => node < this.selected + forward);
    this.select(nodes.at(forward ? passed % nodes.length : passed - 1));
  }

  followRun(keys) {
    const reached = countWhile(tree.along, ([, pressed]) => pressed <= keys);
    const node = reached ? tree.along[reached - 1][0] : -1;
    if (node !== this.playing) this.redraw();
    this.playing = node;
  }

  moveTo(x, y) {
    const reach = 0.5 / this.zoom;
    this.centre = { x: clamp(x, reach, 1 - reach), y: clamp(y, reach, 1 - reach) };
    clearTimeout(this.rest);
    if (this.scene.strokes <= MOST_LIVE_STROKES) this.stale = true;
    else this.rest = setTimeout(() => this.repaint(), REST_MILLISECONDS);
    this.redraw();
  }

  /** What lies under the point stays there. */
  zoomAt(factor, [x, y]) {
    const { left, bottom, width, height } = this.view;
    const [unitX, unitY] = [(x - left) / width, (bottom - y) / height];
    const zoom = clamp(this.zoom * factor, 1, MOST_ZOOM);
    const shrink = this.zoom / zoom;
    this.zoom = zoom;
    this.moveTo(unitX + (this.centre.x - unitX) * shrink, unitY + (this.centre.y - unitY) * shrink);
  }

  zoomAtSelected(factor) {
    const point = this.pointOf(this.selected);
    this.zoomAt(factor, this.isInside(point) ? point : this.size.map((size) => size / 2));
  }

  nodeNear([x, y]) {
    const { left, bottom, width, height } = this.view;
    const { timelines } = this;
    let [nearest, least] = [-1, PICK_RADIUS ** 2];
    for (let node = 0; node < timelines.count; node++) {
      const across = left + timelines.x[node] * width - x;
      const down = bottom - timelines.y[node] * height - y;
      // A dead end's cross is larger than a dot, so it draws the pointer from further away.
      const distance = across * across + down * down - (tree.dead_end[node] === null ? 0 : 12);
      if (distance <= least) [nearest, least] = [node, distance];
    }
    return nearest;
  }

  hover(node) {
    const tip = byId("tip");
    this.hovered = node;
    this.canvas.classList.toggle("over-node", node >= 0);
    tip.hidden = node < 0;
    this.redraw();
    if (node < 0) return;
    const [x, y] = this.pointOf(node);
    const [width, height] = this.size;
    const where = `turn ${figure(tree.turn[node])}, depth ${tree.depth[node]}`;
    const { timelines } = this;
    tip.textContent = `${timelines.fate(node).text}\n${timelines.moveTitle(node)}\n${where}`;
    tip.style.left = `${MARGIN.left + (x > width / 2 ? x - tip.offsetWidth - 12 : x + 12)}px`;
    tip.style.top = `${y > height / 2 ? y - tip.offsetHeight - 12 : y + 12}px`;
  }

  repaint() {
    this.stale = true;
    this.redraw();
  }

  redraw() {
    this.request ??= requestAnimationFrame(() => {
      this.request = null;
      this.draw();
    });
  }

  draw() {
    const { scene, view, canvas } = this;
    const [width, height] = this.size;
    if (this.stale) scene.paint(view, width, height, this.selected);
    this.stale = false;
    const context = blankContext(canvas, canvas.clientWidth, canvas.clientHeight);
    context.save();
    context.translate(MARGIN.left, 0);
    this.drawBands(context, view, width, height);
    this.drawEffortAxis(context, view, width, height);
    context.beginPath();
    context.rect(0, 0, width, height);
    context.clip();
    const scale = view.width / scene.view.width;
    const corner = [view.left - scene.view.left * scale, view.bottom - scene.view.bottom * scale];
    context.drawImage(scene.canvas, ...corner, scene.width * scale, scene.height * scale);
    const ring = (node, radius, color) => {
      if (node < 0) return;
      Object.assign(context, { strokeStyle: color, lineWidth: 1.5 });
      context.beginPath();
      context.arc(...this.pointOf(node, view), radius, 0, 2 * Math.PI);
      context.stroke();
    };
    ring(this.playing, 6, themeColor("gold"));
    ring(this.hovered, 7, themeColor("dim"));
    ring(this.selected, 9, "#fff");
    context.restore();
  }

  drawBands(context, view, width, height) {
    const dim = themeColor("dim");
    let lastLabel = Infinity;
    Object.assign(context, { textAlign: "right", textBaseline: "middle" });
    this.timelines.bands.forEach((band, index) => {
      const yOf = (progress) => clamp(view.bottom - progress * view.height, 0, height);
      const [top, bottom] = [yOf(band.top), yOf(band.bottom)];
      if (top === bottom) return;
      context.fillStyle = index % 2 ? "#0a0c13" : "#10131d";
      context.fillRect(-MARGIN.left, top, width + MARGIN.left, bottom - top);
      const middle = (top + bottom) / 2;
      if (lastLabel - middle < 11) return;
      context.fillStyle = dim;
      context.fillText(milestoneTitle(band.name), -8, (lastLabel = middle), MARGIN.left - 14);
    });
  }

  drawEffortAxis(context, view, width, height) {
    const { firstEffort, effortSpan } = this.timelines;
    const perPixel = effortSpan / view.width;
    const rough = Math.max(1, perPixel * 80);
    const decade = 10 ** Math.floor(Math.log10(rough));
    const step = decade * [1, 2, 5, 10].find((multiple) => multiple * decade >= rough);
    const leftmost = firstEffort - view.left * perPixel;
    const first = Math.ceil(Math.max(0, leftmost) / step);
    const dim = themeColor("dim");
    context.fillStyle = dim;
    context.fillText("Keys tried", -8, height + 12);
    context.textAlign = "center";
    for (let tick = 0; tick < width / 40; tick++) {
      const effort = (first + tick) * step;
      const x = (effort - leftmost) / perPixel;
      if (x > width - 16) break;
      context.fillStyle = "#ffffff0d";
      context.fillRect(Math.round(x), 0, 1, height);
      context.fillStyle = dim;
      context.fillText(compact.format(effort), x, height + 12);
    }
  }

  bindPointer() {
    const { canvas } = this;
    const pointOf = (event) => [event.offsetX - MARGIN.left, event.offsetY];
    let grip = null;
    canvas.onpointerdown = (event) => {
      if (event.button) return;
      canvas.setPointerCapture(event.pointerId);
      grip = { point: pointOf(event), centre: this.centre, dragged: false };
    };
    canvas.onpointermove = (event) => {
      const [x, y] = pointOf(event);
      if (!grip) return this.hover(this.nodeNear([x, y]));
      const [across, down] = [x - grip.point[0], y - grip.point[1]];
      grip.dragged ||= Math.hypot(across, down) > DRAG_THRESHOLD;
      if (!grip.dragged) return;
      const { width, height } = this.view;
      this.hover(-1);
      this.moveTo(grip.centre.x - across / width, grip.centre.y + down / height);
    };
    canvas.onpointerup = (event) => {
      if (grip && !grip.dragged) this.select(this.nodeNear(pointOf(event)));
      grip = null;
    };
    canvas.onpointercancel = () => (grip = null);
    canvas.onpointerleave = () => this.hover(-1);
    canvas.ondblclick = (event) => this.zoomAt(event.shiftKey ? 1 / 3 : 3, pointOf(event));
    // A bare wheel scrolls the page. A pinch on a trackpad arrives as Ctrl and the wheel.
    const onWheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.hover(-1);
      this.zoomAt(Math.exp(-clamp(event.deltaY, -30, 30) / 100), pointOf(event));
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });
  }

  bindKeyboard() {
    const { heir, deadEnds } = this.timelines;
    const actions = {
      ArrowLeft: () => this.select(tree.parent[this.selected]),
      ArrowRight: () => this.select(heir[this.selected]),
      ArrowUp: () => this.cycle(deadEnds, true),
      ArrowDown: () => this.cycle(deadEnds, false),
      PageDown: () => this.select(0),
      PageUp: () => this.select(tree.best),
      "+": () => this.zoomAtSelected(2),
      "=": () => this.zoomAtSelected(2),
      "-": () => this.zoomAtSelected(0.5),
    };
    this.canvas.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || !actions[event.key]) return;
      event.preventDefault();
      actions[event.key]();
    };
  }
}
