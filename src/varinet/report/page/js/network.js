// Draw a network with Plotly. The axes are in pixels, so that arrows can stop at their labels' borders.

const ruler = document.createElement("canvas").getContext("2d");
const TOP = 48; // leaves room for the title

/** Each gene's label as a box in pixels, in a type size at which the longest fits its cell. */
function labelBoxes({ places, columns = 0 }, width) {
  const span = (axis) => Math.max(0, ...[...places.values()].map((place) => place[axis]));
  const across = Math.max(span(0), columns);
  const cell = Math.min(width / (across + 1), 170);
  const rise = Math.min(Math.max(460 / (span(1) + 0.5), 80), 140);
  ruler.font = `100px ${FONT}`;
  const ems = (gene) => ruler.measureText(shortened(gene, RUN.longestLabel)).width / 100;
  const size = Math.min(13, (0.88 * cell - 8) / Math.max(1, ...[...places.keys()].map(ems)));
  const left = (width - cell * across) / 2;
  const boxes = new Map();
  for (const [gene, [x, y]] of places) {
    boxes.set(gene, { x: left + cell * x, y: TOP + rise * y, w: (size * ems(gene)) / 2 + 5, h: size / 2 + 6 });
  }
  return { boxes, size, height: TOP + 26 + rise * span(1) };
}

/** Points along a gentle arc from one label to another, without those under either label. */
function arc(from, to, paired) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const bend = paired ? Math.min(0.2, 16 / Math.hypot(dx, dy)) : 0.03;
  const under = (box, [x, y]) =>
    (Math.abs(x - box.x) < box.w && Math.abs(y - box.y) < box.h) || Math.hypot(x - box.x, y - box.y) < box.berth;
  const points = Array.from({ length: 121 }, (_, i) => {
    const [t, out] = [i / 120, 2 * (i / 120) * (1 - i / 120) * bend];
    return [from.x + t * dx + out * dy, from.y + t * dy - out * dx];
  });
  return points.filter((point) => !under(from, point) && !under(to, point));
}

function edgeTraces(edge, points, strength, largest, chosen) {
  const width = strength === 0 ? 1 : 1.2 + 4.3 * Math.min(Math.abs(strength) / largest, 1);
  const color = strength === 0 ? "#9AA5B1" : strength > 0 ? COLOUR.positive : COLOUR.negative;
  const head = 6 + 1.2 * width;
  const tip = points.at(-1);
  const shaft = points.filter(([x, y], i) => i === 0 || Math.hypot(tip[0] - x, tip[1] - y) > head - 1.5);
  const neck = shaft.at(-1);
  const along = (some) => {
    const few = some.filter((_, i) => i % 6 === 0 || i === some.length - 1);
    return { x: few.map((point) => point[0]), y: few.map((point) => point[1]), mode: "lines" };
  };
  const glow = (color, width) => ({ ...along(points), line: { color, width } });
  const angle = Math.atan2(tip[1] - neck[1], tip[0] - neck[0]);
  const barb = (turn) => [tip[0] - 1.12 * head * Math.cos(angle + turn), tip[1] - 1.12 * head * Math.sin(angle + turn)];
  const corners = [tip, barb(0.47), barb(-0.47)];
  return [
    ...(chosen ? [glow("rgba(31,41,51,0.2)", varies(edge) ? 21 : 16)] : []),
    ...(varies(edge) ? [glow(COLOUR.varies, 15)] : []),
    {
      ...along(shaft),
      line: { color, width, dash: strength === 0 ? "2px,3px" : unstable(edge) ? "6px,3px" : "solid" },
      meta: { regulator: edge.regulator, target: edge.target, strength },
      hoverinfo: "text",
      text: `${plain(arrow(edge))}<br>strength ${number(strength)}`,
    },
    { x: corners.map(([x]) => x), y: corners.map(([, y]) => y), mode: "none", fill: "toself", fillcolor: color },
  ];
}

/** White at the mean, and a light tint of the sign's colour from one standard deviation away. */
function levelColour(level) {
  const share = 0.6 * Math.min(Math.abs(level ?? 0), 1);
  const full = level > 0 ? COLOUR.positive : COLOUR.negative;
  const mixed = [1, 3, 5].map((at) => Math.round(255 + share * (parseInt(full.slice(at, at + 2), 16) - 255)));
  return `rgb(${mixed})`;
}

/** `panel` is one of `panels`. */
function drawNetwork(node, panel, { view, scene, centre, edge: chosen }) {
  const { edges } = scene;
  const { boxes, size, height } = labelBoxes(scene, node.clientWidth);
  // Many arrowheads do not fit around one label, so the gene in the middle keeps a wider berth.
  if (centre) boxes.get(centre).berth = Math.min(1.7 * edges.length, 0.1 * node.clientWidth);
  const traces = edges.flatMap((edge) => {
    const paired = edges.some((back) => back.regulator === edge.target && back.target === edge.regulator);
    const points = arc(boxes.get(edge.regulator), boxes.get(edge.target), paired);
    return points.length ? edgeTraces(edge, points, panel.strength(edge), view.largest, edge === chosen) : [];
  });
  const labels = [...boxes].map(([name, { x, y }]) => {
    const level = panel.level(name);
    return {
      ...{ x, y, name, showarrow: false, captureevents: true, borderpad: 2, font: { size } },
      text: plain(shortened(name, RUN.longestLabel)),
      hovertext: level === null ? undefined : `${plain(name)}<br>level ${number(level, false)} standard deviations`,
      hoverlabel: { bgcolor: "white" },
      bordercolor: name === centre ? COLOUR.ink : COLOUR.grey,
      borderwidth: name === centre ? 2 : 1,
      bgcolor: levelColour(level),
    };
  });
  const listening = Boolean(node.on);
  chart(node, traces, {
    height,
    title: { text: plain(shortened(panel.title, 56)), font: { size: 14, weight: 650 }, x: 0.01, y: 1, yanchor: "top", pad: { t: 6 } },
    annotations: labels,
    showlegend: false,
    hoverdistance: 14,
    margin: { l: 0, r: 0, t: 0, b: 0 },
    xaxis: { visible: false, range: [0, node.clientWidth] },
    yaxis: { visible: false, range: [height, 0] },
  });
  if (listening) return;
  node.on("plotly_clickannotation", ({ annotation }) => chooseGene(annotation.name));
  node.on("plotly_click", ({ points }) => chooseEdge(points[0].data.meta));
}
