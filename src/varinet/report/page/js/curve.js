// The chosen edge or gene along the modulator.

const ringed = (x, y) => ({
  ...{ x: [x], y: [y], mode: "markers", showlegend: false },
  marker: { color: COLOUR.ink, size: 13, symbol: "circle-open", line: { width: 2 } },
});

/** A gene's expression in each sample, and its mean at each step. */
function drawLevel(node, { view, gene, sample }) {
  const y = expression(view, gene);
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
  return chart(node, traces, { xaxis: { ...view.xaxis, showgrid: !view.classes }, yaxis: { title: `${gene} expression` } });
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
    return [{ x: x.map((v) => v - 0.12), y: middle, name: "estimate, 95% interval", mode: "markers", marker: { color }, error_y: bars }];
  }
  const outline = { x: [...x, ...x.toReversed()], y: [...upper, ...lower.toReversed()] };
  return [
    { ...outline, name: "estimate, 95% band", mode: "none", fill: "toself", fillcolor: "rgba(0,114,178,0.16)" },
    { x, y: middle, showlegend: false, mode: "lines", line: { color, width: 2 } },
  ];
}
