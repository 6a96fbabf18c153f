
// Lets every table sort by a click on a heading, and the long ones filter by words.
"use strict";

const LEAST_ROWS_TO_FILTER = 8;
const collator = new Intl.Collator("en", { numeric: true });

const dataRows = (body) => [...body.rows].filter((row) => row.querySelector("td"));

// A number, a text, or null where the row has no figure in this column.
function keyOf(row, column) {
  const cell = row.cells[column];
  if (!cell || cell.colSpan > 1) return null;
  const text = cell.dataset.sort ?? cell.textContent.trim();
  if (!cell.matches(".n, .sizes")) return text || null;
  const number = parseFloat(text.replaceAll(",", ""));
  return Number.isNaN(number) ? null : number;
}

function sortBy(table, head) {
  const sign = head.ariaSort === "ascending" ? -1 : 1;
  for (const each of head.parentElement.cells) each.ariaSort = null;
  head.ariaSort = sign > 0 ? "ascending" : "descending";
  const order = (a, b) => {
    if (a === null || b === null) return (a === null) - (b === null);
    return sign * (typeof a === "number" ? a - b : collator.compare(a, b));
  };
  for (const body of table.tBodies) {
    const keyed = dataRows(body).map((row) => [keyOf(row, head.cellIndex), row]);
    body.append(...keyed.sort(([a], [b]) => order(a, b)).map(([, row]) => row));
  }
}

function filterBy(table, query) {
  const wanted = query.toLowerCase().split(/\s+/);
  for (const body of table.tBodies) {
    const group = body.querySelector("th")?.textContent ?? "";
    const rows = dataRows(body);
    for (const row of rows) {
      const text = [group, ...[...row.cells].map((cell) => cell.textContent)].join(" ");
      row.hidden = !wanted.every((word) => text.toLowerCase().includes(word));
    }
    body.hidden = rows.every((row) => row.hidden);
  }
}

for (const table of document.querySelectorAll("table")) {
  for (const head of table.tHead?.rows[0].cells ?? []) {
    const button = document.createElement("button");
    button.append(...head.childNodes);
    button.addEventListener("click", () => sortBy(table, head));
    head.append(button);
  }
  if (table.rows.length <= LEAST_ROWS_TO_FILTER) continue;
  const input = document.createElement("input");
  Object.assign(input, { type: "search", placeholder: "Filter rows", ariaLabel: "Filter rows" });
  input.addEventListener("input", () => filterBy(table, input.value));
  table.parentElement.before(input);
}
