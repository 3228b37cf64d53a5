// The screen's numbers, and how they are written. These files are joined into one script.

const SCREEN = JSON.parse(byId("screen").textContent);
const MARKERS = SCREEN.markers.map(([table, name, label]) => ({ table, name, label, calls: [], totals: [] }));
const MODULATORS = SCREEN.modulators.map((modulator, at) => ({ ...modulator, rank: at + 1, calls: [] }));

// Strongest first.
SCREEN.calls.marker.forEach((marker, at) => {
  const { modulator, kind, shape, tenths } = SCREEN.calls;
  const call = { modulator: MODULATORS[modulator[at]], marker: MARKERS[marker], kind: kind[at] };
  Object.assign(call, { shape: SCREEN.shapes[shape[at]], z: tenths[at] / 10 });
  call.modulator.calls.push(call);
  call.marker.calls.push(call);
});
SCREEN.totals.marker.forEach((marker, at) => (MARKERS[marker].totals[SCREEN.totals.kind[at]] = SCREEN.totals.count[at]));

function number(value, whole = Number.isInteger(value)) {
  if (value === null || value === undefined) return "–";
  const digits = whole ? 0 : Math.abs(value) < 1 ? 2 : 1;
  return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }).replace("-", "−");
}

const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Such as "higher in sensitive lines". */
function change({ modulator, kind, shape }) {
  if (shape === "mixed") return "edges change both ways";
  const [low, high] = modulator.ends;
  const places = new Map(Object.entries({ falls: low, rises: high, peaks: "in the middle", dips: "at both ends" }));
  const [, way, name] = shape.match(/^(higher|lower) in (.*)$/s) ?? [];
  const where = places.get(shape) ?? (way && `${way === "higher" ? "in" : "outside"} ${name}`);
  return where ? `${SCREEN.kinds[kind].more} ${where}` : shape;
}
