// Start the page: fill the tables and charts, and lead from them into the network view.

const STACKED = 900; // as in explorer.css

/** On a narrow screen the network comes first, and what is said of a gene or an edge lies below it. */
function bringIntoView({ gene, edge }) {
  const place = innerWidth > STACKED ? "explorer" : edge ? "edge-panel" : gene ? "focus" : "explorer";
  byId(place).scrollIntoView();
  byId(place).focus({ preventScroll: true });
}

const follow = (where) => () => lead(where, () => bringIntoView(where));

/** What clicking a cell does: follow its row's own lead, or go to the edge or gene that it names. */
function linksFor(view) {
  return (column, text, own) => {
    if (own) return own.set && !view.sets.has(own.set) ? null : follow(own);
    const genes = ["edge", "feature"].includes(column) ? text.split(" → ") : ["gene", "regulator", "target"].includes(column) ? [text] : [];
    if (!genes.length || !genes.every((gene) => view?.genes.has(gene))) return null;
    return follow(genes.length > 1 ? { edge: genes } : { gene: text });
  };
}

RUN.views.forEach(prepare);
for (const holder of document.querySelectorAll("[data-table]")) {
  const view = RUN.views[holder.closest("[data-view]")?.dataset.view];
  makeTable(holder, RUN.tables[holder.dataset.table], linksFor(view), view?.name);
}
for (const node of document.querySelectorAll("[data-chart]")) {
  const { traces, layout } = RUN.charts[node.dataset.chart];
  whenSized(node, () => chart(node, traces, layout));
  node.after(pictureButtons(node, () => node.getAttribute("aria-label")));
}
for (const node of document.querySelectorAll("[data-lead]")) node.onclick = follow(JSON.parse(node.dataset.lead));
// The bar's links only scroll, since the address is the view's.
for (const link of document.querySelectorAll("nav a")) {
  link.onclick = (event) => {
    event.preventDefault();
    byId(link.hash.slice(1)).scrollIntoView();
  };
}
const switchTo = (index) => go({ modulator: RUN.views[index].key });
if (byId("modulator")) byId("modulator").onchange = ({ target }) => switchTo(target.value);
for (const chip of document.querySelectorAll(".chips button")) chip.onclick = () => switchTo(chip.value);
startExplorer();
if (KEYS.some((key) => key !== "modulator" && asked[key])) bringIntoView({ gene: shown.gene, edge: asked.from });
