// What the player believed, beside what was true. A stored row is 80 symbols, then their colour
// codes, then their verdicts.

const VERDICTS = ["right", "unknown", "wrong"];

function judgedSpans(row) {
  const code = (part, at) => row.charCodeAt(part * COLUMNS + at) - FIRST_COLOR_CODE;
  const look = (at) => `c${code(1, at)} ${VERDICTS[code(2, at)]}`;
  const spans = [];
  for (let start = 0, end = 1; start < COLUMNS; end++) {
    if (end < COLUMNS && look(end) === look(start)) continue;
    spans.push(element("span", look(start), row.slice(start, end)));
    start = end;
  }
  return spans;
}

/** Returns a function that shows one of the stored maps in the box. */
function judgedMap(box) {
  const showRows = beliefs.maps[0].map(() => {
    const line = box.appendChild(element("div"));
    return panel((row) => line.replaceChildren(...judgedSpans(beliefs.rows[row])));
  });
  return (map) => beliefs.maps[map].forEach((row, line) => showRows[line](row));
}

const showSheet = panel((sheet) => {
  const facts = beliefs.sheets[sheet].map((fact) => beliefs.facts[fact]);
  const cells = (tag, ...texts) => texts.map((text) => element(tag, "", text));
  const line = ([, name, believed, truth, verdict]) =>
    element("tr", VERDICTS[verdict], ...cells("th", name), ...cells("td", believed, truth));
  const table = (topic) => {
    const head = element("thead", "", element("tr", "", ...cells("th", topic, "believed", "true")));
    const lines = facts.filter(([its]) => its === topic).map(line);
    return element("table", "", head, element("tbody", "", ...lines));
  };
  byId("belief-facts").replaceChildren(...[...new Set(facts.map(([topic]) => topic))].map(table));
});

/** The player has no map of a level until it has asked the game which level that is. */
function ageOf(compared, keys) {
  const [then, now] = [compared, keys].map(frameAt);
  const hasLeft = [moments.depth, moments.place].some((column) => column[then] !== column[now]);
  return `as of key ${figure(compared)}${hasLeft ? ", on the level before" : ""}`;
}

/** Returns a function that shows the latest comparison made by so many keys of the run. */
function openBeliefs() {
  const [showBelieved, showTrue] = ["believed-map", "true-map"].map((id) => judgedMap(byId(id)));
  return (keys) => {
    const latest = countWhile(beliefs.positions, (at) => at <= keys) - 1;
    byId("belief-none").hidden = latest >= 0;
    byId("belief-maps").hidden = byId("belief-facts").hidden = latest < 0;
    byId("belief-age").textContent = latest < 0 ? "" : ageOf(beliefs.positions[latest], keys);
    if (latest < 0) return;
    const [believed, truth, sheet] = beliefs.comparisons[latest];
    showBelieved(believed);
    showTrue(truth);
    showSheet(sheet);
  };
}
