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
  onSeek = () => {};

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
    this.onPoster = this.frame > 0;
    this.labelButton();
  }

  seek(wanted) {
    const frame = (this.frame = clamp(wanted, 0, lastFrame));
    const [pressed, length] = [frame, lastFrame].map((at) => figure(run.positions[at]));
    const position = `Key ${pressed} of ${length} · turn ${figure(moments.turn[frame])}`;
    this.onPoster = false;
    this.terminal.show(frame);
    byId("position").textContent = position;
    byId("scrubber").value = frame;
    byId("scrubber").setAttribute("aria-valuetext", position);
    byId("playhead").style.left = `${(100 * frame) / (lastFrame || 1)}%`;
    const passed = countWhile(this.markFrames, (at) => at <= frame);
    this.chips.forEach((chip, index) => {
      chip.classList.toggle("passed", index < passed);
      chip.setAttribute("aria-current", index === passed - 1);
    });
    this.labelButton();
    showPanels(frame);
    this.onSeek(run.positions[frame]);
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
    this.seek(this.frame + frames);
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
    if (this.onPoster || this.frame === lastFrame) this.seek(0);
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
      "save-run": () => {
        const pressed = run.positions[this.frame];
        downloadRun(run.keys.slice(0, pressed), `key-${pressed}`);
      },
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
    // A clicked button gives up the focus, or Space would press it again instead of playing.
    addEventListener("click", ({ detail, target }) => {
      if (detail) target.closest("button")?.blur();
    });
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
    addEventListener("keydown", (event) => {
      // Some layouts type brackets with AltGr, which Windows reports as Ctrl and Alt.
      const held = event.ctrlKey || event.metaKey || event.altKey;
      const shortcut = held && !event.getModifierState("AltGraph");
      const pressesControl = event.key === " " && event.target.matches("button, select, #skip");
      if (event.defaultPrevented || shortcut || pressesControl || !actions[event.key]) return;
      event.preventDefault();
      actions[event.key]();
    });
  }
}
