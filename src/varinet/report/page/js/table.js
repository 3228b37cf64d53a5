// A table that can be searched, sorted and paged.

const PAGE_ROWS = 10;

function compare(a, b) {
  return typeof a === "number" && typeof b === "number" ? a - b : String(a).localeCompare(b, "en", { numeric: true });
}

/** `link(column, text)` gives what clicking a cell does, or nothing. */
function makeTable(holder, { columns, whole, rows }, link) {
  const state = { query: "", column: null, direction: 1, page: 0 };
  const numeric = columns.map((_, c) => rows.some((row) => typeof row[c] === "number"));
  const headers = columns.map((name, c) =>
    element("th", { scope: "col", className: numeric[c] ? "number" : "" }, button(name.replaceAll("_", " "), () => sortBy(c))),
  );
  const body = element("tbody");
  const count = element("span", { role: "status" });
  const previous = button("Previous", () => turn(-1));
  const next = button("Next", () => turn(1));
  const search = element("input", {
    type: "search",
    placeholder: "Search",
    ariaLabel: `Search: ${holder.dataset.title}`,
    oninput: () => show({ query: search.value.trim().toLowerCase(), page: 0 }),
  });
  const table = element("table", { ariaLabel: holder.dataset.title }, element("thead", {}, element("tr", {}, ...headers)), body);
  holder.append(element("div", { className: "scroll", tabIndex: 0 }, table));
  if (rows.length > PAGE_ROWS) holder.prepend(element("div", { className: "tools" }, search, count, previous, next));
  show({});

  function sortBy(column) {
    const direction = state.column === column ? -state.direction : 1;
    headers.forEach((header, c) => (header.ariaSort = c !== column ? null : direction > 0 ? "ascending" : "descending"));
    show({ column, direction, page: 0 });
  }

  function turn(pages) {
    show({ page: state.page + pages });
    if (document.activeElement === document.body || document.activeElement.disabled) (pages > 0 ? previous : next).focus();
  }

  function show(change) {
    const { query, column, direction, page } = Object.assign(state, change);
    const found = rows.filter((row) => !query || row.some((v) => typeof v === "string" && v.toLowerCase().includes(query)));
    if (column !== null) {
      // Missing values go last in either direction.
      found.sort((a, b) => (a[column] === null) - (b[column] === null) || direction * compare(a[column], b[column]));
    }
    const start = page * PAGE_ROWS;
    const shown = found.slice(start, start + PAGE_ROWS);
    body.replaceChildren(...shown.map((row) => element("tr", {}, ...columns.map((_, c) => cell(row, c)))));
    count.textContent = found.length ? `${number(start + 1)}–${number(start + shown.length)} of ${number(found.length)}` : "No match";
    previous.disabled = page === 0;
    next.disabled = start + PAGE_ROWS >= found.length;
  }

  function cell(row, c) {
    const value = row[c];
    if (typeof value === "boolean") return element("td", {}, value ? "yes" : "no");
    if (typeof value !== "string") return element("td", { className: numeric[c] ? "number" : "" }, number(value, whole[c]));
    if (columns[c].endsWith("verdict") && value) {
      return element("td", {}, element("span", { className: "badge" }, value));
    }
    const act = link(columns[c], value, c === 0 ? row[columns.length] : null);
    return element("td", { className: value.length > 26 ? "long" : "" }, act ? button(value, act, "link") : value);
  }
}
