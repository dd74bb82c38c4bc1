// The page's data, and small helpers. Text enters the page only as text nodes, never as markup.

const byId = (id) => document.getElementById(id);
const clamp = (value, lowest, highest) => Math.max(lowest, Math.min(highest, value));
const numberFormat = new Intl.NumberFormat("en");
const figure = (number) => numberFormat.format(number);
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const milestoneTitle = (name) => capitalised(name.replace(/[-:]/g, " "));
const themeColor = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
const greatest = (numbers) => numbers.reduce((a, b) => Math.max(a, b), -Infinity);
const CANVAS_FONT = "11px system-ui, sans-serif";

async function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return JSON.parse(await new Response(stream).text());
}

const { run, marks, tree, album, beliefs } = await unpack(byId("data").textContent);
const { moments } = album;
const lastFrame = run.positions.length - 1;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function showFacts(list, facts) {
  const entry = ([name, value]) =>
    element("div", "", element("dt", "", name), element("dd", "", value));
  list.replaceChildren(...facts.map(entry));
}

/** How many of a list's first entries pass a test that, once failed, stays failed. */
function countWhile(list, test) {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(list[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

const frameAt = (keys) => Math.min(lastFrame, countWhile(run.positions, (at) => at < keys));

/** A blank canvas, sharp on any display, that is drawn on in CSS pixels. */
function blankContext(canvas, width, height) {
  const [columns, rows] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== columns || canvas.height !== rows) {
    Object.assign(canvas, { width: columns, height: rows });
  }
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  context.font = CANVAS_FONT;
  return context;
}

function downloadRun(keys, label) {
  const { format, clock, character, options, rng } = run;
  // The seeds are spliced in as text, since JSON.stringify has no 64-bit numbers.
  const fields = [`"format": ${format}`, `"seed": ${run.seed}`];
  for (const [name, value] of Object.entries({ clock, character, options, rng, keys })) {
    fields.push(`"${name}": ${JSON.stringify(value)}`);
  }
  if (run.describe) fields.push('"describe": true');
  if (run.asked) fields.push(`"asked": "${run.asked}"`);
  for (const name of ["game", "game_hash"]) {
    if (run[name]) fields.push(`"${name}": ${JSON.stringify(run[name])}`);
  }
  const reseed = run.reseed.filter(([index]) => index <= keys.length);
  if (reseed.length) fields.push(`"reseed": [${reseed.map((pair) => `[${pair}]`)}]`);
  const file = new Blob([`{\n  ${fields.join(",\n  ")}\n}\n`], { type: "application/json" });
  const link = element("a");
  link.download = `${character}-${run.seed}-${label}.json`;
  link.href = URL.createObjectURL(file);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
