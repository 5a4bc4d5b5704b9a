const table = document.getElementById("listed");
const headings = [...table.querySelectorAll("th")];
const rows = [...table.querySelectorAll(".lead, .echo")];
const homes = new Map(
  rows.map((row) => [row, { group: row.parentNode, lead: row.parentNode.rows[0], sides: row.nextElementSibling }]),
);
const controls = document.getElementById("controls");
const field = controls.querySelector("input");

function plain(text) {
  return text.normalize("NFKC").toLowerCase().replace(/[’‘ʼ]/g, "'");
}

// A term finds the beginning of a word, so that "polite" does not find "impolite". One as short as "I" must
// be the whole word.
function patternOf(term) {
  const letter = "[\\p{LC}\\p{N}]";
  const has = (pattern) => RegExp(pattern, "u").test(term);
  const before = has(`^${letter}`) ? `(?<!${letter})` : "";
  const after = has(`^'?${letter}{1,2}$`) ? `(?!${letter})` : "";
  return RegExp(before + term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + after, "u");
}

function filter() {
  const unquoted = plain(field.value).trim().replace(/^["“„«'](.+)["”“»']$/, "$1");
  const wanted = (unquoted.match(/\S+/g) ?? []).map(patternOf);
  for (const row of rows) {
    const names = plain([...row.querySelectorAll("bdi")].map((each) => each.textContent).join(" "));
    row.classList.toggle("missed", !wanted.every((pattern) => pattern.test(names)));
  }
  const found = rows.length - table.querySelectorAll(".missed").length;
  controls.querySelector("output").textContent = wanted.length
    ? `The filter “${field.value}” finds ${found} of ${rows.length} contrasts.`
    : `The table has ${rows.length} contrasts, in ${table.tBodies.length} numbered rows.`;
  unfold();
}

// Under a filter or in another order, a folded row stands on its own.
function unfold() {
  table.classList.toggle("flat", field.value.trim() !== "" || !headings[0].ariaSort);
}

function sortBy(heading, direction) {
  const keyOf = (row) => row.cells[heading.cellIndex].dataset.key;
  const compare = heading.matches(".number, .place") ? (a, b) => a - b : (a, b) => a.localeCompare(b);
  const sign = direction === "ascending" ? 1 : -1;
  for (const other of headings) other.ariaSort = other === heading ? direction : null;
  for (const row of [...rows].sort((a, b) => sign * compare(keyOf(a), keyOf(b)))) {
    const { group, sides } = homes.get(row);
    (heading === headings[0] ? table.appendChild(group) : table.tBodies[0]).append(row, sides);
  }
  unfold();
}

// The address keeps the filter and the order, so that a reload or a copied link has them too.
function remember() {
  const address = new URL(location);
  const sorted = headings.find((heading) => heading.ariaSort);
  const state = {
    filter: field.value,
    sort: sorted === headings[0] ? "" : sorted.dataset.sort,
    order: sorted.ariaSort === "ascending" ? "" : "descending",
  };
  for (const [name, value] of Object.entries(state)) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  // A link to a row that the filter now hides would clear the filter on a reload.
  if (rowNamed(address.hash)?.matches(".missed")) address.hash = "";
  history.replaceState(null, "", address);
}

function restore() {
  const state = new URL(location).searchParams;
  field.value = state.get("filter") ?? "";
  filter();
  const sorted = headings.find((heading) => heading.dataset.sort === state.get("sort")) ?? headings[0];
  sortBy(sorted, state.get("order") === "descending" ? "descending" : "ascending");
  // A reload closes the open rows, so the position that the browser remembers would be that of another row.
  history.scrollRestoration = rowNamed(location.hash) ? "manual" : "auto";
  reveal(rowNamed(location.hash));
}

function rowNamed(hash) {
  return rows.find((row) => `#${row.id}` === hash);
}

function reveal(row) {
  if (!row) return;
  for (const each of [homes.get(row).lead, row]) each.querySelector("details").open = true;
  if (row.matches(".missed")) {
    field.value = "";
    filter();
    remember();
  }
  row.scrollIntoView();
}

for (const heading of headings) {
  heading.tabIndex = 0;
  heading.addEventListener("click", () => {
    sortBy(heading, heading.ariaSort === "ascending" ? "descending" : "ascending");
    remember();
  });
  heading.addEventListener("keydown", (event) => event.key === "Enter" && heading.click());
}
field.addEventListener("input", () => {
  filter();
  remember();
});
// A link to the row that the address already names changes no address, and so needs a listener too.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link?.hash === location.hash) reveal(rowNamed(link.hash));
});
addEventListener("popstate", restore);
controls.hidden = false;
restore();
