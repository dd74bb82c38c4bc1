// Play, step and seek.

// After a spell in a hidden tab, carry on from the same place instead of catching up.
const LONGEST_TICK_SECONDS = 0.1;

/** The frames in which something happens: a turn passes, the map changes or the game speaks. */
function eventFrames() {
  const spoken = new Set(run.messages.map(([frame]) => frame));
  const redrawn = (frame) => {
    if (moments.screen[frame] === moments.screen[frame - 1]) return false;
    const before = mapRowsOf(frame - 1);
    return mapRowsOf(frame).some((row, line) => row !== before[line]);
  };
  const isEvent = (frame) =>
    frame === 0 || frame === lastFrame || spoken.has(frame) ||
    moments.turn[frame] !== moments.turn[frame - 1] || redrawn(frame);
  return [...run.positions.keys()].filter(isEvent);
}

class Player {
  terminal = new Terminal(byId("screen"));
  events = eventFrames();
  markFrames = marks.map(([keys]) => frameAt(keys));
  frame = 0;
  animation = null;
  onPoster = false;
  /** A node off the run that is on show, with `frame` at its fork; else null. */
  detour = null;
  onSeek = () => {};
  onShow = () => {};
  onStepNode = () => {};

  constructor() {
    this.chips = marks.map(([keys, name], index) => {
      const chip = element("button", "", milestoneTitle(name));
      chip.title = `Key ${figure(keys)}, turn ${figure(moments.turn[this.markFrames[index]])}`;
      chip.onclick = () => this.seek(this.markFrames[index]);
      return chip;
    });
    byId("marks").replaceChildren(...this.chips);
    byId("scrubber").max = lastFrame;
    this.bindPointer();
    this.bindKeyboard();
    new ResizeObserver(() => drawPlots(byId("plots"))).observe(byId("plots"));
  }

  /** Like a video, the page opens on a good picture and plays from the start. */
  showPoster() {
    this.seek(posterFrame());
    keepAddress();
    this.onPoster = this.frame > 0;
    this.labelButton();
  }

  seek(wanted) {
    const frame = (this.frame = clamp(wanted, 0, lastFrame));
    const [pressed, length] = [frame, lastFrame].map((at) => figure(run.positions[at]));
    const position = `Key ${pressed} of ${length} · turn ${figure(moments.turn[frame])}`;
    this.onPoster = false;
    this.detour = null;
    this.show(frame, run.keys.slice(0, run.positions[frame]), position);
    byId("scrubber").value = frame;
    byId("scrubber").setAttribute("aria-valuetext", position);
    byId("playhead").style.left = `${(100 * frame) / (lastFrame || 1)}%`;
    const passed = countWhile(this.markFrames, (at) => at <= frame);
    this.chips.forEach((chip, index) => {
      chip.classList.toggle("passed", index < passed);
      chip.setAttribute("aria-current", index === passed - 1);
    });
    this.labelButton();
    this.onSeek(run.positions[frame]);
    writeAddress("key", run.positions[frame]);
  }

  /** Until the next seek, show a node of a timeline that left the run at the present frame. */
  showDetour(node, moment, keys, position) {
    this.detour = node;
    this.show(moment, keys, position);
    writeAddress("node", node);
  }

  show(moment, keys, position) {
    const label = this.detour === null ? `key-${keys.length}` : `node-${this.detour}`;
    document.body.classList.toggle("detour", this.detour !== null);
    this.terminal.show(moment);
    showPanels(moment, keys, this.frame);
    this.onShow(run.positions[this.frame]);
    byId("position").textContent = position;
    byId("save-run").onclick = () => downloadRun(keys, label);
  }

  /** Move so many places along a rising list of frames. */
  hop(frames, places) {
    const from = places > 0
      ? countWhile(frames, (at) => at <= this.frame) - 1
      : countWhile(frames, (at) => at < this.frame);
    this.seek(frames[clamp(from + places, 0, frames.length - 1)]);
  }

  step(frames) {
    this.pause();
    if (this.detour === null) this.seek(this.frame + frames);
    else this.onStepNode(this.detour, frames > 0);
  }

  stepEvent(events) {
    this.pause();
    this.hop(this.events, events);
  }

  toggle() {
    if (this.animation === null) this.play();
    else this.pause();
  }

  play() {
    this.seek(this.onPoster || this.frame === lastFrame ? 0 : this.frame);
    let [before, owed] = [null, 0];
    const tick = (now) => {
      owed += Math.min((now - (before ?? now)) / 1000, LONGEST_TICK_SECONDS) * byId("speed").value;
      const due = Math.floor(owed);
      [before, owed] = [now, owed - due];
      if (due && byId("skip").checked) this.hop(this.events, due);
      else if (due) this.seek(this.frame + due);
      if (this.frame === lastFrame) this.pause();
      else this.animation = requestAnimationFrame(tick);
    };
    cancelAnimationFrame(this.animation);
    this.animation = requestAnimationFrame(tick);
    this.labelButton();
  }

  pause() {
    cancelAnimationFrame(this.animation);
    this.animation = null;
    this.labelButton();
  }

  labelButton() {
    const paused = this.onPoster || this.frame === lastFrame ? "Play from start" : "Play";
    byId("play").textContent = this.animation === null ? paused : "Pause";
  }

  bindPointer() {
    const clicks = {
      play: () => this.toggle(),
      back: () => this.step(-1),
      forward: () => this.step(1),
      "previous-mark": () => this.hop(this.markFrames, -1),
      "next-mark": () => this.hop(this.markFrames, 1),
    };
    for (const [id, action] of Object.entries(clicks)) byId(id).onclick = action;
    byId("scrubber").oninput = ({ target }) => this.seek(Number(target.value));
    const plots = byId("plots");
    const scrub = ({ offsetX }) => this.seek(Math.round((offsetX / plots.clientWidth) * lastFrame));
    plots.onpointerdown = (event) => {
      plots.setPointerCapture(event.pointerId);
      scrub(event);
    };
    plots.onpointermove = (event) => {
      if (plots.hasPointerCapture(event.pointerId)) scrub(event);
    };
  }

  bindKeyboard() {
    const speed = byId("speed");
    const shiftGear = (by) => {
      speed.selectedIndex = clamp(speed.selectedIndex + by, 0, speed.length - 1);
    };
    const actions = {
      " ": () => this.toggle(),
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      ",": () => this.stepEvent(-1),
      ".": () => this.stepEvent(1),
      "[": () => this.hop(this.markFrames, -1),
      "]": () => this.hop(this.markFrames, 1),
      Home: () => this.seek(0),
      End: () => this.seek(lastFrame),
      "-": () => shiftGear(-1),
      "+": () => shiftGear(1),
      "=": () => shiftGear(1),
      s: () => byId("skip").click(),
      S: () => byId("skip").click(),
    };
    // Space presses a control that was reached with Tab, but not one that was last clicked.
    let clicked = false;
    addEventListener("pointerdown", () => (clicked = true));
    addEventListener("keydown", (event) => {
      if (event.key === "Tab") clicked = false;
      // Some layouts type brackets with AltGr, which Windows reports as Ctrl and Alt.
      const held = event.ctrlKey || event.metaKey || event.altKey;
      const shortcut = held && !event.getModifierState("AltGraph");
      const onControl = event.target.matches("button, select, #skip");
      const pressesControl = event.key === " " && onControl && !clicked;
      if (event.defaultPrevented || shortcut || pressesControl || !actions[event.key]) return;
      event.preventDefault();
      // In Firefox a control that has the focus takes the key all the same.
      if (onControl && clicked) event.target.blur();
      actions[event.key]();
    });
  }
}
