// The address names what the player shows: `#key=1200`, or `#node=486` for a node of the tree.

// Browsers limit how often a page may change its address, so it waits for the player to rest.
const ADDRESS_MILLISECONDS = 350;
let addressTimer;
const keepAddress = () => clearTimeout(addressTimer);

function writeAddress(kind, number) {
  keepAddress();
  const write = () => history.replaceState(null, "", `#${kind}=${number}`);
  addressTimer = setTimeout(write, ADDRESS_MILLISECONDS);
}

/** Calls the opener of the address's kind, now and whenever the reader changes it. */
function followAddress(openers) {
  const follow = () => {
    const [, kind, number] = /^#(key|node)=(\d+)$/.exec(location.hash) ?? [];
    openers[kind]?.(Number(number));
  };
  follow();
  addEventListener("hashchange", follow);
}
