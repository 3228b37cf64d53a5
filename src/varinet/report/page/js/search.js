// Finding what the reader typed, and saying why it is not here.

/** The place of the name that was typed, or whose ID was: as spelt, or else in any case. −1 if there is none. */
function lookUp(names, ids, typed) {
  const plainly = typed.trim().toLowerCase();
  const same = (text) => text === typed;
  const alike = (text) => text?.toLowerCase() === plainly;
  const places = [ids.findIndex(same), names.findIndex(same), ids.findIndex(alike), names.findIndex(alike)];
  return places.find((place) => place >= 0) ?? -1;
}

function findGene(view, typed) {
  if (!typed || view.genes.has(typed)) return typed;
  const names = [...view.genes.keys()];
  return names[lookUp(names, Array.from(view.genes.values(), ({ id }) => id), typed)] ?? null;
}

/** Two genes, as in "CCNE1 MCM2", "CCNE1, MCM2" or "CCNE1 -> MCM2"; or null. */
function findPair(view, typed) {
  for (const { index, 0: gap } of typed.matchAll(/\s*(->|→|[,;>\s-])\s*/g)) {
    const pair = [typed.slice(0, index), typed.slice(index + gap.length)].map((name) => findGene(view, name));
    if (pair.every(Boolean) && pair[0] !== pair[1]) return pair;
  }
  return null;
}

/** `kind` is "gene" or "sample". */
function whyAbsent(view, kind, typed) {
  const [, reason] = view.leftOut.find(([own, , names]) => own === kind && lookUp(names, [], typed) >= 0) ?? [];
  if (reason) return `The ${kind} “${typed}” was left out of the fit${view.pooled ? "" : ` along ${view.name}`}: ${reason}.`;
  if (kind === "gene") return `“${typed}” is not among the ${number(view.genes.size)} modelled genes. Check its spelling and the gene lists.`;
  const some = view.samples.length < view.fitted ? `${number(view.samples.length)} of the ${number(view.fitted)}` : "the";
  return `“${typed}” is not among ${some} samples here.`;
}
