// The network view's state and controls. Everything on it is redrawn from `state`.

const state = { view: null, sample: 0, gene: null, edge: null };
const NARROW = 520;
let drawnScene = null;
let frame = null;
let onlyMoved = true;

function update(change) {
  Object.assign(state, change);
  onlyMoved &&= Object.keys(change).join() === "sample" && !state.view.classes;
  frame ??= requestAnimationFrame(redraw); // a dragged slider fires faster than Plotly draws
  byId("explorer").ariaBusy = "true";
}

function redraw() {
  frame = null;
  const { view, gene, edge } = state;
  if (edge) {
    const node = byId("network");
    drawnScene = gene ? neighbourhood(view, gene, edge) : overview(view, node.clientWidth < NARROW);
    if (!onlyMoved) byId("edge").replaceChildren(...drawnScene.edges.map((one) => new Option(arrow(one), "", false, one === edge)));
    showPlace(state);
    showScope(state, drawnScene);
    showEdgeFacts(state);
    const first = !node.on;
    drawNetwork(node, drawnScene, state);
    if (first) listenToNetwork(node);
    if (!view.pooled) drawCurve(byId("curve"), state);
    if (!onlyMoved) drawScatter(byId("scatter"), state);
  }
  onlyMoved = true;
  byId("explorer").ariaBusy = "false";
}

function listenToNetwork(node) {
  node.on("plotly_clickannotation", ({ annotation }) => chooseGene(annotation.name));
  node.on("plotly_click", ({ points }) => update({ edge: findEdge(state.view, points[0].data.meta) }));
}

const findEdge = (view, { regulator, target }) => view.edges.find((e) => e.regulator === regulator && e.target === target);

function chooseGene(gene) {
  const touches = (edge) => edge.regulator === gene || edge.target === gene;
  const { view, edge } = state;
  byId("gene").value = gene ?? "";
  byId("not-found").textContent = "";
  if (gene) update({ gene, edge: touches(edge) ? edge : view.edges.find(touches) });
  else update({ gene, edge: view.edges.indexOf(edge) < view.drawn ? edge : view.edges[0] });
}

function chooseEdge(edge) {
  state.edge = edge;
  chooseGene(state.view.edges.indexOf(edge) < state.view.drawn ? null : edge.target);
}

function explore(view) {
  const options = (names) => names.map((name) => new Option(name, name));
  byId("explorer").hidden = !view.edges.length;
  byId("curve-panel").hidden = byId("sample-field").hidden = view.pooled;
  byId("slider-field").hidden = view.pooled || Boolean(view.classes);
  byId("class-field").hidden = !view.classes;
  byId("quarters").hidden = byId("slider-field").hidden;
  byId("slider").max = view.samples.length - 1;
  byId("slider-name").textContent = view.axis;
  byId("classes").replaceChildren(...(view.classes ?? []).map((name, i) => new Option(name, i)));
  byId("genes").replaceChildren(...options([...view.genes.keys()].sort()));
  byId("samples").replaceChildren(...options(view.samples.toSorted()));
  byId("gene").value = byId("sample").value = byId("not-found").textContent = "";
  update({ view, sample: 0, gene: null, edge: view.edges[0] });
}

/** The name that was typed, or whose ID was: as spelt, or else in any case. */
function lookUp(names, ids, typed) {
  const same = (text) => text === typed;
  const alike = (text) => text.toLowerCase() === typed.trim().toLowerCase();
  const places = [ids.findIndex(same), names.findIndex(same), ids.findIndex(alike), names.findIndex(alike)];
  return names[places.find((place) => place >= 0)];
}

function startExplorer() {
  const moveTo = (sample) => {
    byId("sample").value = "";
    if (sample >= 0) update({ sample });
  };
  byId("slider").oninput = ({ target }) => moveTo(Number(target.value));
  byId("classes").onchange = ({ target }) => moveTo(state.view.x.indexOf(Number(target.value)));
  byId("edge").onchange = ({ target }) => update({ edge: drawnScene.edges[target.selectedIndex] });
  byId("whole").onclick = () => {
    chooseGene(null);
    byId("gene").focus();
  };
  byId("gene").onchange = byId("gene").onsearch = ({ target: { value } }) => {
    const { genes } = state.view;
    const gene = lookUp([...genes.keys()], Array.from(genes.values(), ({ id }) => id), value);
    const where = state.view.edges.length < state.view.total ? "the leading edges held here; see edges.tsv" : "this network";
    if (gene || !value.trim()) chooseGene(gene ?? null);
    else byId("not-found").textContent = `“${value}” is not in ${where}.`;
  };
  byId("sample").onchange = ({ target: { value } }) => {
    const sample = state.view.samples.indexOf(lookUp(state.view.samples, state.view.sampleIds, value));
    byId("not-found").textContent = sample < 0 && value.trim() ? `“${value}” is not among the samples here.` : "";
    if (sample >= 0) update({ sample });
  };
  whenSized(byId("network"), () => update({}));
}
