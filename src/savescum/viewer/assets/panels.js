// What stands beside the screen: the inventory, the messages and the latest keys.

const ITEM_SYMBOLS = {
  weapon: [")", 6], armor: ["[", 12], ring: ["=", 9], amulet: ['"', 11], tool: ["(", 3],
  food: ["%", 1], potion: ["!", 13], scroll: ["?", 15], spellbook: ["+", 5], wand: ["/", 10],
  coin: ["$", 11], gem: ["*", 14], rock: ["`", 7], ball: ["0", 6], chain: ["_", 6],
};
const KEY_NAMES = { "\x1b": "Esc", "\n": "Enter", "\r": "Enter", " ": "Space", "\x7f": "Del" };
const [MESSAGES_SHOWN, KEYS_SHOWN] = [60, 10];

/** Redraws only when what it is given changes, which most keys leave alone. */
function panel(draw) {
  let shown;
  return (value) => {
    if (value !== shown) draw((shown = value));
  };
}

const showInventory = panel((inventory) => {
  const lines = album.inventories[inventory].map((item) => {
    const [letter, kind, description, use] = album.items[item];
    const [symbol, color] = ITEM_SYMBOLS[kind] ?? [".", 7];
    const parts = [element("b", "", letter), element("b", `c${color}`, symbol)];
    return element("li", "", ...parts, element("span", "", description), element("i", "", use));
  });
  byId("inventory").replaceChildren(...lines);
});

const showMessages = panel((count) => {
  const list = byId("messages");
  const latest = run.messages.slice(Math.max(0, count - MESSAGES_SHOWN), count);
  const line = ([frame, text]) =>
    element("li", "", element("b", "", moments.turn[frame] || ""), element("span", "", text));
  list.replaceChildren(...latest.map(line));
  showLatestMessage();
});

function showLatestMessage() {
  byId("messages").scrollTop = byId("messages").scrollHeight;
}
new ResizeObserver(showLatestMessage).observe(byId("messages"));

function keyName(key) {
  const code = key.charCodeAt(0);
  if (code >= 128) return `M-${keyName(String.fromCharCode(code - 128))}`;
  return KEY_NAMES[key] ?? (code < 32 ? `^${String.fromCharCode(code + 64)}` : key);
}

/** Only the run has messages, so they are those up to one of its frames. */
function showPanels(moment, keys, frame) {
  const latest = [...keys.slice(-KEYS_SHOWN)];
  byId("typed").replaceChildren(...latest.map((key) => element("kbd", "", keyName(key))));
  byId("place").textContent = album.places[moments.place[moment]];
  byId("depth").textContent = moments.depth[moment];
  byId("health").textContent = `${moments.hit_points[moment]} of ${moments.max_hit_points[moment]}`;
  // Another game's status line has the points only under the option `showexp`.
  const hasPoints = !run.game || run.options.includes("showexp");
  const points = hasPoints ? `\xa0· ${figure(moments.experience[moment])}` : "";
  byId("experience").textContent = `level\xa0${moments.experience_level[moment]}${points}`;
  showInventory(moments.inventory[moment]);
  showMessages(countWhile(run.messages, ([said]) => said <= frame));
}
