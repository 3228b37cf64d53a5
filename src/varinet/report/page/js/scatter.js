// The chosen edge's two genes against each other, with a least-squares line for each group of samples.

function trend(x, y) {
  const [mx, my] = [mean(x), mean(y)];
  const xy = mean(x.map((v, i) => (v - mx) * (y[i] - my)));
  const xx = mean(x.map((v) => (v - mx) ** 2));
  const yy = mean(y.map((v) => (v - my) ** 2));
  const ends = [Math.min(...x), Math.max(...x)];
  if (x.length < 3 || ends[0] === ends[1] || Math.min(...y) === Math.max(...y)) return null;
  return { r: xy / Math.sqrt(xx * yy), x: ends, y: ends.map((v) => my + (xy / xx) * (v - mx)) };
}

/** The groups to draw, each with a test of its members. Many classes become the one shown and the rest. */
function scatterGroups(view, sample) {
  if (view.groups.length <= RUN.mostGroups) return view.groups.map((group, k) => ({ ...group, has: (i) => view.group[i] === k }));
  const own = view.group[sample];
  return [
    { name: "other classes", colour: COLOUR.grey, has: (i) => view.group[i] !== own },
    { name: view.groups[own].name, colour: COLOUR.positive, has: (i) => view.group[i] === own },
  ];
}

function drawScatter(node, { view, edge, sample }) {
  const [regulator, target] = [expression(view, edge.regulator), expression(view, edge.target)];
  const dots = [];
  const lines = [];
  scatterGroups(view, sample).forEach(({ name, colour: color, has }, group) => {
    const members = (all) => all.filter((_, i) => has(i));
    const [x, y] = [members(regulator), members(target)];
    const fit = trend(x, y);
    dots.push({
      x,
      y,
      mode: "markers",
      showlegend: false,
      marker: { color, size: 5, opacity: 0.45, symbol: ["circle", "diamond", "square", "triangle-up"][group % 4] },
      hoverinfo: "text",
      text: members(view.samples).map(plain),
    });
    const label = `${shortened(name, 24)}, r = ${fit?.r.toFixed(2).replace("-", "−")}`;
    if (fit) lines.push({ x: fit.x, y: fit.y, name: label, mode: "lines", line: { color } });
  });
  return chart(node, [...dots, ...lines], {
    height: 240 + 10 * lines.length,
    showlegend: true,
    xaxis: { title: `${edge.regulator} expression` },
    yaxis: { title: `${edge.target} expression` },
  });
}
