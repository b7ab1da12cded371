// Sorting and filtering. Everything else works without this script.
"use strict";

const FEWEST_ROWS_TO_FILTER = 2;
const words = new Intl.Collator("en", { numeric: true });

// A figure such as "?1,044.6 ±3" sorts by its first number. Cells without one give null.
function sortKey(cell, numeric) {
  const text = cell.textContent.trim();
  if (!numeric) return text || null;
  const found = text.replaceAll(",", "").match(/^[^\p{L}\d]*?(-?\d+(\.\d+)?(e[+-]?\d+)?)/u);
  return found ? Number(found[1]) : null;
}

// A heading's button goes from ascending to descending, and back to the original order.
function makeSortable(table) {
  const body = table.tBodies[0];
  const original = [...body.rows];
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    const numeric = heading.classList.contains("n");
    heading.addEventListener("click", () => {
      const was = heading.getAttribute("aria-sort");
      const order = { null: "ascending", ascending: "descending" }[was];
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      table.classList.toggle("sorted", Boolean(order));
      const rows = original.map((row) => [sortKey(row.cells[column], numeric), row]);
      if (order) {
        heading.setAttribute("aria-sort", order);
        const sign = order === "ascending" ? 1 : -1;
        rows.sort(([a], [b]) => {
          if (a === null || b === null) return (a === null) - (b === null);
          return sign * (numeric ? a - b : words.compare(a, b));
        });
      }
      body.append(...rows.map(([, row]) => row));
    });
  });
}

// A row stays if it holds every word that was typed.
function makeFilterable(table, tools) {
  const rows = [...table.tBodies[0].rows];
  if (rows.length < FEWEST_ROWS_TO_FILTER) return;
  const texts = rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(" "));
  const count = tools.querySelector("output");
  const unfiltered = count.value;
  const input = document.createElement("input");
  Object.assign(input, { type: "search", placeholder: "Filter rows", ariaLabel: "Filter rows" });
  input.addEventListener("input", () => {
    const wanted = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    rows.forEach((row, i) => {
      row.hidden = !wanted.every((word) => texts[i].toLowerCase().includes(word));
    });
    const shown = rows.filter((row) => !row.hidden).length;
    count.value = wanted.length ? `${shown} of ${rows.length} rows` : unfiltered;
  });
  count.after(input);
}

for (const listing of document.querySelectorAll(".listing")) {
  makeSortable(listing.querySelector("table"));
  makeFilterable(listing.querySelector("table"), listing.querySelector(".tools"));
}

// From file://, a browser shows a linked text file instead of saving it, but it saves a copy.
for (const link of location.protocol === "file:" ? document.querySelectorAll("[data-copy]") : []) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const href = `data:application/x-tex;base64,${link.dataset.copy}`;
    const download = link.pathname.split("/").pop();
    Object.assign(document.createElement("a"), { href, download }).click();
  });
}
