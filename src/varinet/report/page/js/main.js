// Start the page: fill the tables and charts, and show one modulator at a time.

const CHIPS = document.querySelectorAll(".chips button");

function showModulator(index) {
  for (const part of document.querySelectorAll("[data-view]")) part.hidden = Number(part.dataset.view) !== index;
  if (byId("modulator")) byId("modulator").value = index;
  for (const chip of CHIPS) chip.ariaPressed = Number(chip.value) === index;
  explore(RUN.views[index]);
}

/** Cells that name an edge or a gene lead to it in the network view. */
function linksFor(view) {
  const goTo = (act, place) => () => {
    act();
    byId("edge").focus({ preventScroll: true });
    requestAnimationFrame(() => place().scrollIntoView()); // once the network has its new height
  };
  const stacked = () => byId("edge").offsetTop > byId("network").offsetTop;
  return (column, text, lead) => {
    if (lead) [column, text] = lead.edge ? ["edge", lead.edge.join(" → ")] : ["gene", lead.gene];
    const edge = ["edge", "feature"].includes(column) && view?.edges.find((one) => arrow(one) === text);
    if (edge) return goTo(() => chooseEdge(edge), () => (stacked() ? byId("edge").parentElement : byId("explorer")));
    const gene = ["gene", "regulator", "target"].includes(column) && view?.genes.has(text);
    return gene ? goTo(() => chooseGene(text), () => byId("explorer")) : null;
  };
}

for (const view of RUN.views) view.genes = new Map(view.genes);
for (const holder of document.querySelectorAll("[data-table]")) {
  const view = RUN.views[holder.closest("[data-view]")?.dataset.view];
  makeTable(holder, RUN.tables[holder.dataset.table], linksFor(view));
}
for (const node of document.querySelectorAll("[data-lead]")) {
  node.onclick = linksFor(RUN.views[node.closest("[data-view]").dataset.view])("", "", JSON.parse(node.dataset.lead));
}
for (const node of document.querySelectorAll("[data-chart]")) {
  const { traces, layout } = RUN.charts[node.dataset.chart];
  whenSized(node, () => chart(node, traces, layout));
}
if (byId("modulator")) byId("modulator").onchange = ({ target }) => showModulator(Number(target.value));
for (const chip of CHIPS) chip.onclick = () => showModulator(Number(chip.value));
startExplorer();
showModulator(0);
