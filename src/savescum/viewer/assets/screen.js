// The game's terminal. A stored row is 80 characters and then their 80 colour codes.

const [ROWS, COLUMNS] = [24, 80];
const [FIRST_COLOR_CODE, GREY, REVERSED] = [48, 7, 16];
const rowsOf = (moment) => album.screens[moments.screen[moment]];
const mapRowsOf = (moment) => rowsOf(moment).slice(1, ROWS - 2);

class Terminal {
  constructor(box) {
    this.lines = Array.from({ length: ROWS }, () => element("div"));
    this.shown = [];
    box.replaceChildren(...this.lines);
  }

  show(moment) {
    rowsOf(moment).forEach((row, line) => {
      const column = moments.cursor[moment] - line * COLUMNS;
      const cursor = column >= 0 && column < COLUMNS ? column : -1;
      const look = `${row} ${cursor}`;
      if (this.shown[line] === look) return;
      this.shown[line] = look;
      this.lines[line].replaceChildren(...spansOf(album.rows[row], cursor));
    });
  }
}

function spansOf(row, cursor) {
  const spans = [];
  for (let start = 0, end = 1; start < COLUMNS; end++) {
    const code = row.charCodeAt(COLUMNS + start);
    const atCursor = start === cursor || end === cursor;
    if (end < COLUMNS && !atCursor && row.charCodeAt(COLUMNS + end) === code) continue;
    const color = code - FIRST_COLOR_CODE;
    const span = element("span", `c${color % REVERSED}`, row.slice(start, end));
    if (color & REVERSED) span.classList.add("reversed");
    if (start === cursor) span.classList.add("cursor");
    spans.push(span);
    start = end;
  }
  return spans;
}

/** The frame to open on: the most colourful map with a message above it and no question open. */
function posterFrame() {
  let [best, bestScore] = [0, -1];
  const stride = 1 + (run.messages.length >> 10);
  for (const [frame] of run.messages.filter((_, index) => index % stride === 0)) {
    const cursor = moments.cursor[frame];
    const cursorRow = album.rows[rowsOf(frame)[Math.floor(cursor / COLUMNS)]];
    if (cursor < COLUMNS || cursorRow?.[cursor % COLUMNS] !== "@") continue;
    const [message, ...below] = rowsOf(frame).slice(0, 3).map((number) => album.rows[number]);
    // A line that wraps lies over the map.
    if (message[0] === " " || below.some((row) => /^ ?[a-z]/.test(row))) continue;
    const looks = new Set();
    for (const row of mapRowsOf(frame).map((number) => album.rows[number])) {
      for (let at = 0; at < COLUMNS; at++) {
        const code = row.charCodeAt(COLUMNS + at);
        if (row[at] === " " || code === FIRST_COLOR_CODE + GREY) continue;
        looks.add(row.charCodeAt(at) * 256 + code);
      }
    }
    if (looks.size > bestScore) [best, bestScore] = [frame, looks.size];
  }
  return best;
}
