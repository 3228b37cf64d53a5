// The network view. `asked` is what the address holds, `shown` is the answer, and all is redrawn from that.

const NARROW = 520;
let asked = readAddress();
let shown = {};
let frame = null;
let afterDrawing = null;

/** Change the view. `then` runs once it is drawn. */
function go(change, { passing = false, then = null } = {}) {
  asked = { ...asked, modulator: asked.modulator ?? shown.view.key, ...change };
  writeAddress(asked, passing);
  afterDrawing = then;
  requestDrawing();
}

/** Go to a gene, a set or an edge, and leave the last one. */
function lead({ gene = null, set = null, edge: [from, to] = [null, null], sample = asked.sample }, then) {
  go({ gene, set, from, to, sample, page: null }, { then });
}

function requestDrawing() {
  frame ??= requestAnimationFrame(redraw); // a dragged slider fires faster than Plotly draws
  byId("explorer").ariaBusy = "true";
}

/** The names in the address, as one modulator's samples, genes and edges. What it lacks is a problem. */
function answer(view, narrow) {
  const problems = [];
  const geneOf = (typed) => {
    const gene = findGene(view, typed);
    if (typed && !gene) problems.push(whyAbsent(view, "gene", typed));
    return gene;
  };
  let [gene, from, to] = [asked.gene, asked.from, asked.to].map(geneOf);
  const set = view.sets.get(asked.set);
  if (asked.set && !set) problems.push(`The set “${asked.set}” is not among the findings held for ${view.name}.`);
  const place = asked.sample ? lookUp(view.samples, view.sampleIds, asked.sample) : 0;
  if (place < 0) problems.push(whyAbsent(view, "sample", asked.sample));

  const chosen = from && to ? edgeBetween(view, from, to) : null;
  const drawn = view.edges.slice(0, view.drawn).includes(chosen);
  const centre = gene ?? (chosen && !set && !drawn ? chosen.target : null);
  const scene = centre ? neighbourhood(view, centre, chosen, asked.page) : set ? ring(view, set) : overview(view, narrow);
  return { gene, centre, set, scene, problems, edge: chosen ?? scene.edges[0], sample: Math.max(place, 0) };
}

function redraw() {
  frame = null;
  const before = shown;
  const view = RUN.views.find(({ key }) => key === asked.modulator) ?? RUN.views[0];
  const show = !view.pooled && ["both", "difference"].includes(asked.show) ? asked.show : null;
  if (view !== before.view) showModulator(view);
  byId("explorer").classList.toggle("both", show === "both");
  byId("second-panel").hidden = show !== "both";
  const width = byId("network").clientWidth;
  shown = { view, show, width, ...answer(view, width < NARROW) };
  if (asked.modulator && asked.modulator !== view.key) shown.problems.push(`This report has no modulator “${asked.modulator}”.`);
  if (view.classes) {
    const [own, wanted] = [view.x[shown.sample], view.classes.indexOf(asked.against)];
    shown.against = [wanted, view.classes.length - 1, 0].find((k) => k >= 0 && k !== own);
  }
  const same = (key) => shown[key] === before[key];
  const onlyMoved = !view.classes && ["view", "gene", "set", "edge", "show", "width"].every(same) && !same("sample");

  showControls(shown, onlyMoved);
  showFacts(shown);
  panels(shown).forEach((panel, i) => drawNetwork(byId(["network", "second"][i]), panel, shown));
  if (!byId("curve-panel").hidden) drawCurve(byId("curve"), shown);
  if (!byId("level-panel").hidden) drawLevel(byId("level"), shown);
  if (!byId("scatter-panel").hidden && !onlyMoved) drawScatter(byId("scatter"), shown);
  afterDrawing?.();
  afterDrawing = null;
  byId("explorer").ariaBusy = "false";
}

function showModulator(view) {
  const index = RUN.views.indexOf(view);
  const options = (names) => names.map((name) => new Option(name, name));
  for (const part of document.querySelectorAll("[data-view]")) part.hidden = Number(part.dataset.view) !== index;
  for (const chip of document.querySelectorAll(".chips button")) chip.ariaPressed = Number(chip.value) === index;
  if (byId("modulator")) byId("modulator").value = index;
  byId("slider").max = view.samples.length - 1;
  byId("slider-name").textContent = view.name;
  for (const id of ["classes", "against"]) byId(id).replaceChildren(...options(view.classes ?? []));
  byId("genes").replaceChildren(...options([...view.genes.keys()].sort()));
  byId("samples").replaceChildren(...options(view.samples.toSorted()));
  const several = view.classes ? ["One class", "Two classes"] : ["One sample", "Both ends"];
  several.forEach((text, i) => (byId("show").options[i].text = text));
}

function showControls({ view, show, sample, against, centre, gene, set, edge, scene, problems }, onlyMoved) {
  byId("sample-field").hidden = byId("show-field").hidden = view.pooled;
  byId("slider-field").hidden = view.pooled || Boolean(view.classes || show);
  byId("class-field").hidden = !view.classes;
  byId("against-field").hidden = !(view.classes && show);
  byId("show").value = show ?? "";
  byId("gene").value = gene ?? asked.gene ?? "";
  byId("sample").value = asked.sample ?? "";
  byId("slider").value = sample;
  byId("place").textContent = byId("slider").ariaValueText = `${view.values[sample]} (sample ${view.samples[sample]})`;
  if (view.classes) [byId("classes").selectedIndex, byId("against").selectedIndex] = [view.x[sample], against];
  byId("not-found").textContent = [...new Set(problems)].join(" ");
  byId("whole").hidden = !centre && !set;
  byId("earlier").hidden = !(scene.page > 1);
  byId("later").hidden = !(scene.page < scene.pages);
  const listed = [...new Set([...scene.edges, edge])].filter(Boolean);
  const option = (one) => Object.assign(new Option(one.absent ? `${one.regulator} and ${one.target}` : arrow(one), "", false, one === edge), { edge: one });
  if (!onlyMoved) byId("edge").replaceChildren(...listed.map(option));
}

/** Another network has another height, which can leave it off the screen. */
const keepInSight = () => byId("network").parentElement.scrollIntoView({ block: "nearest" });
const chooseGene = (gene) => lead({ gene }, keepInSight);
const chooseEdge = ({ regulator, target }) => go({ from: regulator, to: target, gene: shown.centre });

function search(typed) {
  if (typed === shown.gene) return; // one Enter can fire twice, the second time on what the page wrote back
  const gene = findGene(shown.view, typed);
  const pair = !gene && findPair(shown.view, typed);
  if (pair) lead({ gene: pair[0], edge: pair });
  else lead({ gene: gene || typed.trim() || null });
}

function startExplorer() {
  const turn = (pages) => go({ gene: shown.centre, page: shown.scene.page + pages, from: null, to: null }, { then: keepInSight });
  byId("slider").oninput = ({ target }) => go({ sample: shown.view.samples[target.value] }, { passing: true });
  byId("classes").onchange = ({ target }) => go({ sample: shown.view.samples[shown.view.x.indexOf(target.selectedIndex)] });
  byId("against").onchange = ({ target }) => go({ against: target.value });
  byId("show").onchange = ({ target }) => go({ show: target.value || null });
  byId("edge").onchange = ({ target }) => chooseEdge(target.selectedOptions[0].edge);
  byId("gene").onchange = byId("gene").onsearch = ({ target }) => search(target.value);
  byId("sample").onchange = byId("sample").onsearch = ({ target }) => go({ sample: target.value.trim() || null });
  byId("earlier").onclick = () => turn(-1);
  byId("later").onclick = () => turn(1);
  byId("whole").onclick = () => {
    lead({});
    byId("gene").focus();
  };
  const names = {
    network: () => `network ${panels(shown)[0].title}`,
    second: () => `network ${panels(shown)[1].title}`,
    level: () => `${shown.gene ?? shown.set.name} level`,
    curve: () => `${arrow(shown.edge)} strength`,
    scatter: () => `${arrow(shown.edge)} scatter`,
  };
  for (const [id, name] of Object.entries(names)) byId(id).after(pictureButtons(byId(id), name));
  whenAddressChanges((read) => {
    asked = read;
    requestDrawing();
  });
  redraw();
  whenSized(byId("explorer"), () => byId("network").clientWidth !== shown.width && requestDrawing());
}
