// The chosen edge or gene along the modulator.

const ringed = (x, y) => ({
  ...{ x: [x], y: [y], mode: "markers", showlegend: false },
  marker: { color: COLOUR.ink, size: 13, symbol: "circle-open", line: { width: 2 } },
});

/** The chosen gene's expression, or the mean of a set's standardised genes; null if the page holds none. */
function focusValues({ view, gene, set }) {
  if (gene || !set) return gene && expression(view, gene);
  const standardised = (values) => {
    const centre = mean(values);
    const deviation = Math.sqrt(mean(values.map((v) => (v - centre) ** 2))) || 1;
    return values.map((v) => (v - centre) / deviation);
  };
  const all = set.genes.map((name) => expression(view, name)).filter(Boolean).map(standardised);
  return all.length ? view.samples.map((_, i) => mean(all.map((values) => values[i]))) : null;
}

/** Those values in each sample, and their mean at each step. */
function drawLevel(node, shown) {
  const { view, gene, sample } = shown;
  const y = focusValues(shown);
  const x = view.classes ? view.x.map((place, i) => place + 0.5 * (((i * 0.618) % 1) - 0.5)) : view.x;
  const away = view.x.map((place) => view.steps.map((step) => Math.abs(step - place)));
  const nearest = away.map((own) => own.indexOf(Math.min(...own)));
  const means = view.steps.map((_, step) => mean(y.filter((_, i) => nearest[i] === step)));
  const dots = { x, y, name: "samples", mode: "markers", marker: { color: COLOUR.grey, size: 4, opacity: 0.5 } };
  const traces = [
    { ...dots, hoverinfo: "text", text: view.samples.map(plain) },
    { x: view.steps, y: means, name: "mean", mode: view.classes ? "markers" : "lines+markers", marker: { color: COLOUR.positive, size: view.classes ? 10 : 6 } },
    ringed(x[sample], y[sample]),
  ];
  const title = gene ? `${gene} expression` : "mean z of the genes drawn";
  return chart(node, traces, { xaxis: { ...view.xaxis, showgrid: !view.classes }, yaxis: { title } });
}

/** An edge's band, its mean and every sample's own strength. */
function drawCurve(node, { view, edge, sample }) {
  const own = strengths(view, edge);
  const margin = view.classes ? 0.5 : 0;
  const ends = [Math.min(...view.x) - margin, Math.max(...view.x) + margin];
  const pooled = { color: COLOUR.grey, dash: "dash", width: 1.5 };
  const traces = [
    ...(edge.band ? bandTraces(view, edge) : []),
    { x: ends, y: [edge.pooled, edge.pooled], name: "mean", mode: "lines", line: pooled },
    {
      x: view.x,
      y: own,
      name: "samples",
      mode: "markers",
      marker: { color: COLOUR.ink, size: view.classes ? 7 : 3.5, opacity: 0.55 },
      hoverinfo: "text",
      text: view.samples.map((name, i) => `${plain(name)}<br>strength ${number(own[i])}`),
    },
    ringed(view.x[sample], own[sample]),
  ];
  return chart(node, traces, {
    height: 250,
    xaxis: { ...view.xaxis, showgrid: !view.classes },
    yaxis: { title: "strength", rangemode: "tozero", zeroline: true, zerolinecolor: COLOUR.grey },
  });
}

function bandTraces(view, edge) {
  const x = view.bandX;
  const [middle, lower, upper] = edge.band.map((packed) => unpack(packed, x.length));
  const color = COLOUR.negative;
  if (view.classes) {
    const bars = { array: upper.map((v, i) => v - middle[i]), arrayminus: lower.map((v, i) => middle[i] - v), color };
    return [{ x: x.map((v) => v - 0.12), y: middle, name: "estimate", mode: "markers", marker: { color }, error_y: bars }];
  }
  const outline = { x: [...x, ...x.toReversed()], y: [...upper, ...lower.toReversed()] };
  return [
    { ...outline, name: "estimate", mode: "none", fill: "toself", fillcolor: "rgba(0,114,178,0.16)" },
    { x, y: middle, showlegend: false, mode: "lines", line: { color, width: 2 } },
  ];
}
