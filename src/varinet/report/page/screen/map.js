// The clustered map of the scores of level.

function drawMap(section, { modulators, markers, z, called }, showModulator, showMarker) {
  const sizes = z.flat().map((value) => Math.abs(value ?? 0)).sort((a, b) => a - b);
  const limit = Math.max(4, Math.ceil(sizes[Math.floor(0.98 * sizes.length)]));
  const { negative, positive } = SCREEN.colours;
  const shade = (value) => `color-mix(in srgb, ${value < 0 ? negative : positive} ${Math.min(100, (100 * Math.abs(value)) / limit)}%, white)`;
  const [rows, columns] = [modulators.map((at) => MODULATORS[at]), markers.map((at) => MARKERS[at])];
  const edge = (c) => (c && columns[c].table !== columns[c - 1].table ? "first" : "");

  const heads = columns.map((marker, c) =>
    element("th", { scope: "col", title: marker.label, className: edge(c) }, button(marker.label, () => showMarker(marker), "link")),
  );
  const lines = rows.map((modulator, r) => {
    const cells = columns.map((marker, c) => {
      const title = `${marker.label}, ${modulator.name}: ${z[r][c] === null ? "not tested" : `z = ${number(z[r][c], false)}`}`;
      const cell = element("td", { title, className: edge(c) }, called[r][c] ? "·" : "");
      cell.style.background = z[r][c] === null ? "var(--light)" : shade(z[r][c]);
      return cell;
    });
    const name = button(modulator.name, () => showModulator(modulator), "link");
    return element("tr", {}, element("th", { scope: "row", title: `${modulator.name} ${modulator.about}` }, name), ...cells);
  });
  const head = element("thead", {}, element("tr", {}, element("th"), ...heads));
  section.querySelector(".heat").append(element("table", { ariaLabel: "Scores of level" }, head, element("tbody", {}, ...lines)));

  const isShared = rows.every((modulator) => modulator.ends.join() === rows[0].ends.join());
  const [low, high] = isShared ? rows[0].ends : ["at low values or in the first class", "at high values or in the last, or the one that stands out"];
  const scale = element("i");
  scale.style.background = `linear-gradient(to right, ${negative}, white, ${positive})`;
  section.querySelector(".legend").append(`Higher ${low} (z = −${limit})`, scale, `higher ${high} (z = ${limit})`);
}
