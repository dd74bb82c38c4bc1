// Fills in the heading and joins the parts together.

function showHeading(timelines) {
  const length = run.positions[lastFrame];
  const notes = [
    run.outcome !== "ascended" && run.cause && capitalised(run.cause),
    `Seed ${run.seed}`,
    `${run.rng} RNG`,
    run.options.includes("playmode:debug") && "debug mode",
    run.reseed.length && "with fresh luck from outside",
    length < run.keys.length && `${figure(run.keys.length - length)} keys left unpressed`,
    length > lastFrame && `one frame in ${figure(run.positions[1])} keys`,
  ];
  byId("subtitle").textContent = notes.filter(Boolean).join(" · ");
  const totals = [["keys", length]];
  if (moments.turn[lastFrame]) totals.unshift(["turns", moments.turn[lastFrame]]);
  if (timelines) totals.push(["keys tried", greatest(tree.effort)], ["timelines", timelines.leaves]);
  else totals.push(["deepest level", greatest(moments.depth)]);
  const worded = ([name, total]) => [total === 1 ? name.replace(/s\b/, "") : name, figure(total)];
  showFacts(byId("totals"), totals.map(worded));
}

/** Returns a function that opens a node in the player. */
function openMultiverse(timelines, player) {
  byId("multiverse").hidden = false;
  const map = new MultiverseMap(timelines);
  const inspector = new Inspector(timelines, player);
  map.onSelect = (node) => inspector.show(node);
  player.onSeek = (keys) => map.followRun(keys);
  showLegend(timelines, map);
  const open = (node) => {
    if (!(node >= 0 && node < timelines.count)) return;
    map.select(node);
    inspector.open(node);
  };
  // A win's last screen has no map.
  map.select(timelines.deadEnds.at(-1) ?? Math.max(0, tree.parent[tree.best]));
  player.onStepNode = (node, forward) => open(forward ? timelines.heir[node] : tree.parent[node]);
  return open;
}

function openPage() {
  document.querySelector("main").hidden = false;
  // Only the screen of another game is known.
  if (run.game) byId("side").classList.add("no-inventory");
  const timelines = tree && new Timelines();
  const player = new Player();
  showHeading(timelines);
  const openNode = timelines && openMultiverse(timelines, player);
  if (beliefs) player.onShow = openBeliefs();
  player.showPoster();
  followAddress({ key: (keys) => player.seek(frameAt(keys)), node: openNode });
}

openPage();
