// Which edges the network view draws, and where their genes go. A place is [column, row / 2].

const PAGE_NEIGHBOURS = 16;
const MOST_SET_EDGES = 24;

function overview(view, narrow) {
  const edges = view.edges.slice(0, view.drawn);
  const words = edges.length ? `The leading ${edges.length} of ${number(view.total)} edges.` : "No edge was selected.";
  return { edges, places: new Map(narrow ? view.narrow : view.wide), words, pages: 1 };
}

/** A gene between its regulators, on the left, and its targets. By default, the page that has `chosen`. */
function neighbourhood(view, gene, chosen, asked) {
  const other = (edge) => (edge.regulator === gene ? edge.target : edge.regulator);
  const touching = view.edges.filter((edge) => touches(edge, gene));
  const all = [...new Set(touching.map(other))];
  const pages = Math.max(1, Math.ceil(all.length / PAGE_NEIGHBOURS));
  const own = touching.includes(chosen) ? Math.floor(all.indexOf(other(chosen)) / PAGE_NEIGHBOURS) + 1 : null;
  const page = Math.min(Math.max(own ?? (parseInt(asked) || 1), 1), pages);
  const genes = all.slice((page - 1) * PAGE_NEIGHBOURS, page * PAGE_NEIGHBOURS);
  const edges = touching.filter((edge) => genes.includes(other(edge)));

  // Genes that are both regulator and target even out the sides.
  const left = genes.filter((name) => !edges.some((edge) => edge.target === name));
  const right = genes.filter((name) => !edges.some((edge) => edge.regulator === name));
  for (const name of genes) {
    if (!left.includes(name) && !right.includes(name)) (left.length <= right.length ? left : right).push(name);
  }
  const middle = (Math.max(left.length, right.length, 1) - 1) / 2;
  const side = (names, x) => names.map((name, i) => [name, [x, 0.5 * (middle + i - (names.length - 1) / 2)]]);
  const places = new Map([[gene, [1.4, 0.5 * middle]], ...side(left, 0), ...side(right, 2.8)]);

  const total = view.genes.get(gene).edges;
  const held = touching.length < total ? `; the page holds ${touching.length}, its strongest among them` : "";
  const part = pages > 1 ? ` Neighbours, page ${page} of ${pages}.` : "";
  const words = total ? `Edges of ${gene}: ${number(total)}${held}.${part}` : `${gene} was modelled, and no edge of it was selected.`;
  return { edges, places, words, page, pages, columns: 2.8 };
}

/** A set's leading genes on a ring, with the edges among them. */
function ring(view, { name, size, genes }) {
  const inside = (edge) => genes.includes(edge.regulator) && genes.includes(edge.target);
  const rows = Math.ceil(genes.length / 2);
  const place = (i) => {
    const row = Math.floor(i / 2);
    const out = 0.6 + 0.8 * Math.sin((Math.PI * row) / Math.max(rows - 1, 1));
    return [1.4 + (i % 2 ? out : -out), 0.5 * row];
  };
  const some = genes.length < size ? `${genes.length} leading of its ${size}` : `its ${size}`;
  const edges = view.edges.filter(inside).slice(0, MOST_SET_EDGES);
  return {
    edges,
    places: new Map(genes.map((gene, i) => [gene, place(i)])),
    words: `The set “${name}”: ${some} genes, ${edges.length ? "and the strongest edges" : "with no edge"} among them on this page.`,
    pages: 1,
    columns: 2.8,
  };
}

/** What each picture shows: a title, and how to read an edge's strength and a gene's level there. */
function panels({ view, sample, show, against }) {
  const at = (title, x, strength) => ({ title, strength, level: (gene) => levelAt(view, gene, x) });
  const ofSample = (title, i) => at(title, view.x[i], (edge) => strengths(view, edge)[i]);
  const ofClass = (k) => ofSample(view.classes[k], view.x.indexOf(k));
  if (view.pooled) return [ofSample("All samples", 0)];
  if (!show) return [view.classes ? ofClass(view.x[sample]) : ofSample(`${view.name} = ${view.values[sample]}`, sample)];
  const [a, b] = view.classes
    ? [ofClass(view.x[sample]), ofClass(against)]
    : [at(view.ends[0], -Infinity, (edge) => edge.low), at(view.ends[1], Infinity, (edge) => edge.high)];
  if (show === "both") return [a, b];
  const level = (gene) => (a.level(gene) === null ? null : b.level(gene) - a.level(gene));
  return [{ title: `${b.title} minus ${a.title}`, strength: (edge) => b.strength(edge) - a.strength(edge), level }];
}
