// A table that can be searched, sorted and paged.

const PAGE_ROWS = 10;

function compare(a, b) {
  return typeof a === "number" && typeof b === "number" ? a - b : String(a).localeCompare(b, "en", { numeric: true });
}

/** `link(column, text, lead)` gives what clicking a cell does, or nothing. A row's lead follows its cells. */
function makeTable(holder, { columns, whole, rows, total }, link, modulator = "") {
  const state = { query: "", column: null, direction: 1, page: 0 };
  let found = rows;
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
  const save = button("Save as TSV", () => saveTable(`${modulator} ${holder.dataset.title}`.trim(), columns, found), "link");
  const paging = rows.length > PAGE_ROWS ? [search, count, previous, next] : [];
  holder.prepend(element("div", { className: "tools" }, ...paging, save));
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
    const words = query.split(/\s+/);
    const has = (row, word) => row.some((v) => typeof v === "string" && v.toLowerCase().includes(word));
    found = rows.filter((row) => !query || words.every((word) => has(row, word)));
    if (column !== null) {
      // Missing values go last in either direction.
      found.sort((a, b) => (a[column] === null) - (b[column] === null) || direction * compare(a[column], b[column]));
    }
    const start = page * PAGE_ROWS;
    const shown = found.slice(start, start + PAGE_ROWS);
    body.replaceChildren(...shown.map((row) => element("tr", {}, ...columns.map((_, c) => cell(row, c)))));
    count.textContent = found.length ? `${number(start + 1)}–${number(start + shown.length)} of ${number(found.length)}` : `No match${rows.length < total ? " in the rows held here" : ""}`;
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

/** As the run writes its tables: a name that a spreadsheet would run as a formula starts with an apostrophe. */
function tsvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = /^('|(?![+-]\d+\.?\d*$)\s*[=+\-@]|[\t\r])/.test(value) ? `'${value}` : value;
  return /["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function saveTable(name, columns, rows) {
  const lines = [columns, ...rows].map((row) => `${columns.map((_, c) => tsvCell(row[c])).join("\t")}\n`);
  download(`${name}.tsv`, new Blob(lines, { type: "text/tab-separated-values" }));
}
