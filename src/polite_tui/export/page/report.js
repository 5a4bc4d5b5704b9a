const table = document.getElementById("listed");
const groups = [...table.tBodies];
const headings = [...table.querySelectorAll("th")];
const rows = [...table.querySelectorAll("[data-words]")];
const controls = document.getElementById("controls");
const field = controls.querySelector("input");

// Quotation marks around a word do not count, and both kinds of apostrophe are one.
function wordsIn(text) {
  const plain = text.normalize("NFKC").toLowerCase().replace(/[’‘ʼ]/g, "'");
  return plain.match(/[^\s\p{P}]+(?:'[^\s\p{P}]+)*/gu) ?? [];
}

// It matches the beginnings of words, so that "polite" does not find "impolite".
function filter() {
  const wanted = wordsIn(field.value);
  for (const row of rows) {
    const words = wordsIn(row.dataset.words);
    row.classList.toggle("found", wanted.every((start) => words.some((word) => word.startsWith(start))));
  }
  for (const group of groups) group.hidden = !group.querySelector(".found");
  table.classList.toggle("filtered", wanted.length > 0);
  const found = table.querySelectorAll(".found").length;
  controls.querySelector("output").textContent = wanted.length
    ? `The filter “${field.value}” finds ${found} of ${rows.length} contrasts.`
    : `The table has ${rows.length} contrasts, in ${groups.length} numbered rows.`;
}

function sortBy(heading, direction) {
  const keyOf = (group) => group.rows[0].cells[heading.cellIndex].dataset.key;
  const compare = heading.matches(".number, .place") ? (a, b) => a - b : (a, b) => a.localeCompare(b);
  const sign = direction === "ascending" ? 1 : -1;
  for (const other of headings) other.ariaSort = other === heading ? direction : null;
  table.append(...[...groups].sort((a, b) => sign * compare(keyOf(a), keyOf(b))));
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
  if (rowNamed(address.hash)?.matches(":not(.found)")) address.hash = "";
  history.replaceState(null, "", address);
}

function restore() {
  const state = new URL(location).searchParams;
  field.value = state.get("filter") ?? "";
  filter();
  const sorted = headings.find((heading) => heading.dataset.sort === state.get("sort")) ?? headings[0];
  sortBy(sorted, state.get("order") === "descending" ? "descending" : "ascending");
  reveal(rowNamed(location.hash));
}

function rowNamed(hash) {
  return rows.find((row) => `#${row.id}` === hash);
}

function reveal(row) {
  if (!row) return;
  for (const each of [row.parentNode.rows[0], row]) each.querySelector("details").open = true;
  if (!row.matches(".found")) {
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
addEventListener("hashchange", restore);
controls.hidden = false;
restore();
