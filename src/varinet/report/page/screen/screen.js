// The ranking, and the two look-ups: by modulator, and by gene or set.

const MATCHES = 8;
const NOUN = SCREEN.noun;
const modulatorNamed = new Map(MODULATORS.map((modulator) => [modulator.name, modulator]));
const markerNamed = new Map(MARKERS.filter((marker) => marker.table !== "pairs").reverse().map((marker) => [marker.label, marker]));
const hasTargets = MODULATORS.some((modulator) => modulator.about);
const marked = (marker) => Math.max(0, ...marker.totals.filter(Boolean));

/** A table whose modulators and markers lead to their details. The column "target" needs a file that gives it. */
function fill(holder, names, cells) {
  const kept = (row) => row.filter((_, c) => hasTargets || names[c] !== "target");
  const columns = kept(names);
  const link = (column, text) => {
    if (column === NOUN && modulatorNamed.has(text)) return () => showModulator(modulatorNamed.get(text));
    if (column.endsWith("gene or set") && markerNamed.has(text)) return () => showMarker(markerNamed.get(text));
  };
  makeTable(holder, { columns, whole: columns.map((name) => name !== "z" && name !== "r"), rows: cells.map(kept) }, link);
  return holder;
}

function table(title, columns, rows) {
  const holder = element("div", { className: "table" });
  holder.dataset.title = title;
  return fill(holder, columns, rows);
}

function answer(id, scroll, ...children) {
  byId(id).querySelector(".answer").replaceChildren(...children);
  if (scroll) byId(id).scrollIntoView();
}

const caption = (text) => element("p", { className: "caption" }, text);

function showModulator(modulator, scroll = true) {
  const findings = SCREEN.kinds.flatMap((_, kind) => modulator.calls.filter((call) => call.kind === kind).slice(0, SCREEN.shown));
  const total = modulator.counts.reduce((sum, count) => sum + count);
  const facts = [`Rank ${number(modulator.rank)} of ${number(MODULATORS.length)}`, counted(modulator.samples, "sample"), counted(total, "finding"), modulator.about];
  const line = element("p", {}, `${facts.filter(Boolean).join(" · ")}. ${modulator.units} `);
  if (modulator.fitted) line.append(element("a", { href: SCREEN.networks }, "Open its networks"));
  const cautions = SCREEN.confounders.filter(([name]) => name === modulator.name).map(([, column, share, tested, surviving]) =>
    element("p", { className: "caution" }, `${column} explains ${Math.round(100 * share)}% of it. Adjusted for that too, about ${Math.round((100 * surviving) / Math.max(tested, 1))}% of its findings remain.`),
  );
  const rows = findings.map((call) => [call.marker.label, change(call), call.z, call.marker.totals[call.kind] ?? null, SCREEN.kinds[call.kind].title]);
  const left = rows.length
    ? [table("Findings", ["gene or set", "change", "z", "shared by", "kind"], rows), caption(`The best ${SCREEN.shown} of each kind. “Shared by” counts the ${NOUN}s with that finding, in either direction.`)]
    : [element("p", {}, "No single gene, pair or set was found to change. That does not show that none does.")];
  const near = modulator.near.map(([at, similarity]) => [MODULATORS[at].name, similarity, MODULATORS[at].about]);
  const right = near.length ? [element("h4", {}, "Nearest neighbours"), table("Neighbours", [NOUN, "r", "target"], near), caption("r is the correlation of their genes' scores of level.")] : [];
  const sides = [element("div", {}, element("h4", {}, "Findings"), ...left), element("div", {}, ...right)];
  answer("one", scroll, element("h3", {}, modulator.name), line, ...cautions, element("div", { className: "beside" }, ...sides));
}

function showMarker(marker, scroll = true) {
  const title = element("h3", {}, marker.label === marker.name ? marker.label : `${marker.label} (${marker.name})`);
  const parts = SCREEN.kinds.flatMap((kind, at) => (marker.totals[at] ? [`its ${kind.title.toLowerCase().replace("set ", "")} changes with ${counted(marker.totals[at], NOUN)}`] : []));
  if (!parts.length) return answer("lookup", scroll, title, element("p", {}, `It was tested, and marks no ${NOUN}.`));
  const rows = marker.calls.map((call) => [call.modulator.name, call.modulator.about, change(call), call.z, SCREEN.kinds[call.kind].title]);
  const total = marker.totals.reduce((sum, count) => sum + count, 0);
  const more = total > rows.length ? ` The table has ${number(rows.length)} of these, led by the strongest; the folder scan has all.` : "";
  const line = element("p", {}, `Of ${number(MODULATORS.length)} tested, ${parts.join(", and ")}.${more}`);
  answer("lookup", scroll, title, line, table("Marked", [NOUN, "target", "change", "z", "kind"], rows));
}

/** A search box over `items`, best first. It offers `examples` while it is empty. */
function finder(id, items, examples, texts, show, nothing) {
  const [input, matches] = ["input", ".matches"].map((selector) => byId(id).querySelector(selector));
  const plain = (text) => text.toLowerCase().replaceAll("_", " ").trim();
  const keys = items.map((item) => texts(item).map(plain));
  const offer = (some) => matches.replaceChildren(...some.slice(0, MATCHES).map((item) => button(texts(item)[0], () => show(item, false))));
  input.oninput = () => {
    const query = plain(input.value);
    if (!query) return offer(examples);
    const tests = [(key) => key === query, (key) => key.startsWith(query), (key) => key.includes(query)];
    const found = [...new Set(tests.flatMap((test) => items.filter((_, at) => keys[at].some(test))))];
    offer(found);
    if (found.length > MATCHES) matches.append(`and ${number(found.length - MATCHES)} more`);
    found.length ? show(found[0], false) : answer(id, false, element("p", {}, nothing));
  };
  offer(examples);
  if (examples.length) show(examples[0], false);
}

if (MODULATORS.length) {
  const rows = MODULATORS.map((own) => {
    const best = own.calls.find((call) => call.marker.table !== "pairs");
    return [own.rank, own.name, own.about, own.samples, Math.round(own.evidence), best?.marker.label ?? "", ...own.counts, own.whole];
  });
  const kinds = SCREEN.kinds.map((kind) => kind.title.toLowerCase());
  fill(byId("ranking").querySelector(".table"), ["rank", NOUN, "target", "samples", "evidence", "best gene or set", ...kinds, "whole network"], rows);
  finder("one", MODULATORS, MODULATORS, (own) => [own.name, own.about], showModulator, `No ${NOUN} of that name was tested.`);

  const strength = (marker) => Math.abs(marker.calls[0]?.z ?? 0);
  const markers = MARKERS.filter((marker) => marker.table !== "pairs").sort((a, b) => strength(b) - strength(a));
  const examples = ["genes", "sets"].flatMap((name) => markers.filter((own) => own.table === name && marked(own)).slice(0, name === "genes" ? 5 : 3));
  finder("lookup", markers, examples, (own) => [own.label, own.name], showMarker, "No gene or set of that name was among those tested.");
}
if (SCREEN.map) drawMap(byId("map"), SCREEN.map, showModulator, showMarker);
if (SCREEN.skipped.length) fill(byId("skipped").querySelector(".table"), ["name", "reason"], SCREEN.skipped);
