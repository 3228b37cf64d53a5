// The run's numbers, and how they are written. These files are joined into one script, in the page's order.

const RUN = JSON.parse(document.getElementById("run").textContent);
const COLOUR = RUN.colours;

/** The inverse of `pack` in packing.py. One number stands for `length` equal values. */
function unpack(packed, length) {
  if (typeof packed === "number") return Array(length).fill(packed);
  const [step, text] = packed;
  const bytes = new DataView(Uint8Array.from(atob(text), (c) => c.charCodeAt(0)).buffer);
  const read = bytes.byteLength === length ? (i) => bytes.getInt8(i) : (i) => bytes.getInt16(2 * i, true);
  return Array.from({ length }, (_, i) => step * read(i));
}

/** Turn one modulator's compact lists, from explorer.py, into objects and maps. */
function prepare(view) {
  const curves = new Map(view.curves);
  view.edges = view.edges.map(([from, to, pooled, low, high, q_varies, stability, group, known, agrees], row) => ({
    regulator: view.genes[from].name,
    target: view.genes[to].name,
    ...{ pooled, low, high, q_varies, stability, group, known, agrees },
    curve: curves.get(row) ?? (low === pooled && high === pooled ? pooled : null),
    band: view.bands?.[row],
  }));
  view.genes = new Map(view.genes.map((gene) => [gene.name, gene]));
  view.sets = new Map(view.sets);
  view.profiles = new Map(view.profiles);
}

function number(value, whole = Number.isInteger(value)) {
  if (value === null || value === undefined) return "–";
  if (whole) return value.toLocaleString("en").replace("-", "−");
  const size = Math.abs(value);
  const text = size > 0 && size < 0.001 ? value.toExponential(1) : size < 10 ? value.toFixed(3) : value.toFixed(1);
  return text.replaceAll("-", "−");
}

const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;
const arrow = (edge) => `${edge.regulator} → ${edge.target}`;
const touches = (edge, gene) => edge.regulator === gene || edge.target === gene;
const varies = (edge) => edge.q_varies !== null && edge.q_varies < RUN.fdr;
const unstable = (edge) => edge.stability !== null && edge.stability < RUN.stable;

/** The edge between two genes, in that direction or else the other. Failing both, a pair with no numbers. */
function edgeBetween(view, regulator, target) {
  const find = (a, b) => view.edges.find((edge) => edge.regulator === a && edge.target === b);
  const none = { regulator, target, absent: true, q_varies: null, stability: null };
  return find(regulator, target) ?? find(target, regulator) ?? none;
}

/** An edge's strength in every sample. Its mean stands in if the page had no room for its curve. */
function strengths(view, edge) {
  edge.unpacked ??= unpack(edge.curve ?? edge.pooled, view.samples.length);
  return edge.unpacked;
}

/** A gene's value in every sample, or null if the page had no room for it. */
function expression(view, gene) {
  const [middle, packed] = view.genes.get(gene).expression ?? [];
  return packed === undefined ? null : unpack(packed, view.samples.length).map((value) => middle + value);
}

/** A gene's mean level around the place `x` of the modulator, in standard deviations; null if not held. */
function levelAt(view, gene, x) {
  const { levels: packed } = view.genes.get(gene);
  if (packed === undefined) return null;
  const levels = unpack(packed, view.steps.length);
  const next = view.steps.findIndex((step) => step >= x);
  if (next <= 0) return levels.at(next);
  const share = (x - view.steps[next - 1]) / (view.steps[next] - view.steps[next - 1]);
  return levels[next - 1] + share * (levels[next] - levels[next - 1]);
}
