// The words and numbers beside the network.

function showFacts(shown) {
  const { view, gene, set, edge, scene } = shown;
  const fixed = !view.pooled && scene.edges.length && scene.edges.every((one) => typeof one.curve === "number");
  byId("scope").textContent = `${scene.words}${fixed ? " Those drawn are the same in every sample." : ""}`;
  if (shown.show && !fixed && scene.edges.length) byId("scope").append(" A difference that is not highlighted may be noise.");
  byId("focus").hidden = !gene && !set;
  byId("focus-name").textContent = gene ?? set?.name ?? "";
  byId("focus-words").textContent = gene ? geneWords(view, view.genes.get(gene)) : set ? `${set.said} ${togetherWords(view, set)}` : "";
  byId("level-panel").hidden = view.pooled || !focusValues(shown);
  byId("level-key").hidden = view.pooled;
  byId("edge-panel").hidden = !edge;
  byId("facts").hidden = !edge || Boolean(edge.absent);
  byId("curve-panel").hidden = byId("facts").hidden || view.pooled || edge.curve === null;
  byId("scatter-panel").hidden = !edge || ![edge.regulator, edge.target].every((name) => view.genes.get(name).expression);
  byId("quarters").hidden = view.pooled || Boolean(view.classes);
  byId("band-words").hidden = !edge?.band;
  for (const node of document.querySelectorAll("[data-end]")) node.textContent = view.ends[node.dataset.end];
  showProfile(shown);
  if (!edge) return;
  byId("edge-words").textContent = edgeWords(view, edge);
  byId("edge-words").classList.toggle("varies", varies(edge));
  if (!edge.absent) showEdgeNumbers(shown);
}

/** Where the sample on the slider is unusual. The line keeps its height, so that the network stays put. */
function showProfile({ view, sample }) {
  const own = view.profiles.get(view.samples[sample]) ?? [];
  const link = ([words, where]) => (where.gene || where.edge ? button(words, () => lead(where), "link") : words);
  const listed = own.flatMap((one, i) => [i ? "; " : "", link(one)]);
  byId("profile").hidden = !view.profiles.size || Boolean(view.classes && !asked.sample);
  const name = view.samples[sample];
  byId("profile").replaceChildren(own.length ? `${name} stands out by ` : `Nothing unusual is listed for ${name}`, ...listed, ".");
}

function geneWords(view, { said }) {
  if (!view.tested) return "";
  if (said === undefined) return "This page has no room for its tests; scan/genes.tsv has them.";
  return said || `Its level, spread and wiring show no clear change with ${view.name}.`;
}

/** The mean correlation among a set's genes in each group of samples. */
function togetherWords(view, { genes }) {
  const all = genes.map((gene) => expression(view, gene)).filter(Boolean);
  if (all.length < 2 || view.groups.length > RUN.mostGroups) return "";
  const parts = view.groups.flatMap(({ name }, k) => {
    const own = all.map((values) => values.filter((_, i) => view.group[i] === k));
    const r = own.flatMap((x, i) => own.slice(0, i).flatMap((y) => trend(x, y)?.r ?? []));
    return r.length ? [`${mean(r).toFixed(2).replace("-", "−")} (${name})`] : [];
  });
  return `The mean correlation of the genes drawn, as given, is ${parts.join(", ")}.`;
}

function edgeWords(view, edge) {
  if (edge.absent) {
    const whole = (gene) => view.edges.filter((one) => touches(one, gene)).length === view.genes.get(gene).edges;
    if (whole(edge.regulator) || whole(edge.target)) return "No edge between these two genes was selected.";
    return "This page holds no edge between these two genes; edges.tsv may have a weak one.";
  }
  const words = [];
  if (varies(edge)) words.push(`This edge varies with ${view.name}.`);
  else if (edge.q_varies !== null) words.push(`No significant change${edge.low === edge.high ? "" : ": a slope in its curve may be noise"}.`);
  if (varies(edge) && typeof edge.curve === "number") words.push("The networks hold it constant; its ends come from the test.");
  if (edge.curve === null) words.push("This page has no room for its curve, and draws its mean for every sample.");
  if (unstable(edge)) words.push(`It was selected again in only ${Math.round(100 * edge.stability)}% of half-samples.`);
  if (edge.stability === null) words.push("Its stability was not worked out.");
  if (edge.known) words.push(`The prior lists it${edge.agrees === false ? ", with the other sign" : ""}.`);
  if (edge.group) words.push(`The data cannot tell ${edge.regulator} apart from ${edge.group} as the source.`);
  return words.join(" ");
}

function showEdgeNumbers({ view, edge, sample }) {
  const { pooled, low, high, q_varies, stability } = edge;
  const here = edge.curve === null ? null : strengths(view, edge)[sample];
  for (const [name, value] of Object.entries({ here, pooled, low, high, q_varies, stability })) {
    byId(`fact-${name}`).textContent = number(value, false);
    byId(`fact-${name}`).parentElement.hidden = view.pooled && !["pooled", "stability"].includes(name);
  }
  if (view.unordered && edge.curve !== null && low !== high) {
    const own = strengths(view, edge);
    const classAt = (value) => view.classes[view.x[own.indexOf(value)]];
    byId("fact-low").previousSibling.textContent = `lowest: ${classAt(Math.min(...own))}`;
    byId("fact-high").previousSibling.textContent = `highest: ${classAt(Math.max(...own))}`;
  }
  byId("here").textContent = view.classes ? `in ${view.classes[view.x[sample]]}` : "in this sample";
}
