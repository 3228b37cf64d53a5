// The address holds the view, so that reload, Back and a mailed link restore it.
// A view is asked for by names, which another modulator can answer too.

const KEYS = ["modulator", "gene", "set", "from", "to", "sample", "show", "against", "page"];

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(KEYS.map((key) => [key, given.get(key) || null]));
}

let pendingAddress = null;

/** A `passing` change, such as a step of the slider, makes no entry in the history. */
function writeAddress(asked, passing) {
  const hash = `#${new URLSearchParams(KEYS.filter((key) => asked[key]).map((key) => [key, asked[key]]))}`;
  clearTimeout(pendingAddress);
  // Browsers refuse to change the address as often as a slider moves.
  if (passing) pendingAddress = setTimeout(() => history.replaceState(null, "", hash), 120);
  else if (hash !== location.hash) history.pushState(null, "", hash);
}

function whenAddressChanges(act) {
  addEventListener("hashchange", () => {
    clearTimeout(pendingAddress);
    act(readAddress());
  });
}
