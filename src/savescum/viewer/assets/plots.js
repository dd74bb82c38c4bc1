// Depth, hit points and experience level, one above the other, by keys pressed.

const PLOTS = [
  { values: moments.depth, color: "depth", downward: true },
  { values: moments.hit_points, color: "health", ceiling: moments.max_hit_points },
  { values: moments.experience_level, color: "experience" },
];
const PLOT_GAP = 5;

function drawPlots(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const context = blankContext(canvas, width, height);
  const xOf = (frame) => (frame / (lastFrame || 1)) * width;
  context.fillStyle = themeColor("rule");
  for (const [keys] of marks) context.fillRect(Math.round(xOf(frameAt(keys))), 0, 1, height);

  PLOTS.forEach(({ values, color, downward, ceiling }, index) => {
    const top = (index * height) / PLOTS.length + PLOT_GAP;
    const span = height / PLOTS.length - 2 * PLOT_GAP;
    const played = (column) => column.slice(0, lastFrame + 1);
    const highest = Math.max(1, greatest(played(ceiling ?? values)));
    const lowest = played(values).reduce((a, b) => Math.min(a, b), 0);
    const yOf = (value) => {
      const share = (clamp(value, lowest, highest) - lowest) / (highest - lowest);
      return top + span * (downward ? share : 1 - share);
    };
    const trace = (column) => {
      const path = new Path2D();
      path.moveTo(0, yOf(column[0]));
      for (let frame = 1; frame <= lastFrame; frame++) {
        if (column[frame] === column[frame - 1]) continue;
        path.lineTo(xOf(frame), yOf(column[frame - 1]));
        path.lineTo(xOf(frame), yOf(column[frame]));
      }
      path.lineTo(width, yOf(column[lastFrame]));
      return path;
    };
    const line = trace(values);
    const area = new Path2D(line);
    area.lineTo(width, yOf(0));
    area.lineTo(0, yOf(0));
    context.fillStyle = context.strokeStyle = themeColor(color);
    Object.assign(context, { globalAlpha: 0.14, lineWidth: 1, lineJoin: "round" });
    context.fill(area);
    context.globalAlpha = 0.4;
    if (ceiling) context.stroke(trace(ceiling));
    Object.assign(context, { globalAlpha: 1, lineWidth: 1.5 });
    context.stroke(line);

    Object.assign(context, { textBaseline: "middle", lineWidth: 4 });
    Object.assign(context, { fillStyle: themeColor("dim"), strokeStyle: themeColor("card") });
    const label = [figure(highest), 5, downward ? top + span - 4 : top + 4];
    context.strokeText(...label);
    context.fillText(...label);
  });
}
