// The table of all results, and getting about the page. Only the rows in view become elements.
// Links are left to the browser, and each entry of its history keeps the view that it had.
/* global byId, rows, cases, caseKey, element, tag, grouped, counted, coverOf, linkTo, byAttention, VERDICTS, CHANGES,
   caseOf, openCase, built, addCopyButton, drawPlot, mapsOf, heatMapsOf */

const PAGE = 25;
const OPEN_AT_FIRST = 3;
const UNFOLDED = 5;
const [COUNTS, NUMBERS] = ["counts", "numbers"].map(it => String(byId("data").dataset[it]).split(" "));

/**
 * The table's columns, in its order, with their titles where those are not their names.
 * @type {Record<string, string>}
 */
const TITLES = { verdict: "", change: "", case: "", kernel: "", max_ulp: "worst ULP", band_used: "band used",
  coverage: "judged on", budget: "",
  mean_ulp: "mean ULP", inputs: "", misrounded: "", special: "", allowed: "", kernel_ns: "ns each", suite: "", note: "" };
const columns = Object.keys(TITLES).filter(column => rows.some(row => row[column]));

/**
 * @type {{words: string, chosen: Record<string, string>, column: string | null, descending: boolean,
 *   shown: number, open: string[]}}
 */
let view = { words: "", chosen: {}, column: null, descending: false, shown: PAGE, open: [] };
const search = /** @type {HTMLInputElement} */ (byId("search"));

/**
 * A number's logarithm, which also ranks errors that are too large for a double.
 * @param {string} text
 */
function magnitude(text) {
  const [digits, exponent] = text.split(/e/i);
  return parseFloat(digits) > 0 ? Math.log10(parseFloat(digits)) + Number(exponent || 0)
    : /^0/.test(text) ? -1e8 : -1e9;
}

/** @param {Row[]} list */
function sorted(list) {
  const { column } = view;
  if (!column) return list.sort(byAttention);
  const order = column === "verdict" ? VERDICTS : column === "change" ? CHANGES : null;
  const sign = view.descending ? -1 : 1;
  if (!order && !NUMBERS.includes(column)) {
    const { compare } = new Intl.Collator("en", { numeric: true });
    return list.sort((a, b) => sign * compare(a[column], b[column]));
  }
  const keys = rows.map(row => (order ? order.indexOf(row[column]) : magnitude(row[column])));
  return list.sort((a, b) => sign * (keys[a.index] - keys[b.index]));
}

/**
 * @param {string} text
 * @param {string[]} pieces
 */
function holdsInOrder(text, pieces) {
  let from = 0;
  return pieces.every(piece => {
    const at = text.indexOf(piece, from);
    from = at + piece.length;
    return at >= 0;
  });
}

function matching() {
  const words = view.words.toLowerCase().split(/\s+/).map(word => word.split("*"));
  return rows.filter(row => {
    const text = [row.case, row.kernel, row.suite, row.verdict, row.change, row.note].join(" ");
    return Object.entries(view.chosen).every(([column, choice]) => !choice || row[column] === choice) &&
      words.every(pieces => holdsInOrder(text.toLowerCase(), pieces));
  });
}

/**
 * @param {Row} row
 * @param {string} column
 */
function cell(row, column) {
  if (column === "verdict" || column === "change") return element("td", "", tag(row[column]));
  if (column === "case") return element("td", "", linkTo(row, row.case));
  const text = COUNTS.includes(column) ? grouped(row[column]) :
    column === "coverage" && row[column] ? coverOf(row).replace(/^a /, "") : row[column];
  const content = Object.assign(element("span", /^[\d.,e+]*$/.test(text) ? "" : "cut", text), text.length > 20 ? { title: text } : {});
  return element("td", NUMBERS.includes(column) ? "number" : "", content);
}

function draw() {
  const found = sorted(matching());
  const shown = found.slice(0, view.shown);
  byId("table").children[1].replaceChildren(
    ...shown.map(row => element("tr", "", ...columns.map(column => cell(row, column)))));
  byId("list").replaceChildren(...new Set(shown.map(caseOf)));
  byId("count").textContent = `${grouped(String(shown.length))} of ${counted(found.length, "row")}` +
    (found.length < rows.length ? ` that match, of ${grouped(String(rows.length))}` : "");
  byId("more").hidden = shown.length === found.length;
  document.querySelectorAll("#table th").forEach((it, i) => it.setAttribute("aria-sort",
    columns[i] !== view.column ? "none" : view.descending ? "descending" : "ascending"));
  return shown;
}

function remember() {
  view.open = [...built].filter(([, it]) => it.open && it.isConnected).map(([key]) => key);
  history.replaceState(view, "");
}

/** @param {Partial<typeof view>} change */
function update(change) {
  Object.assign(view, { shown: PAGE }, change);
  draw();
  remember();
}

function restore() {
  view = history.state;
  search.value = view.words;
  document.querySelectorAll("select").forEach(it => (it.value = view.chosen[it.name] || ""));
  built.forEach((it, key) => (it.open = view.open.includes(key)));
  draw();
  view.open.flatMap(key => (cases.get(key) || []).slice(0, 1)).reverse().forEach(openCase);
}

// A case that has moved to another suite, or lost the kernel, is still found.
function follow() {
  const names = new URLSearchParams(location.hash.slice(1));
  /** @param {Row} it */
  const fit = it => 2 * Number(it.suite === names.get("suite")) + Number(it.kernel === names.get("kernel"));
  const row = rows.filter(it => it.case === names.get("case")).sort((a, b) => fit(b) - fit(a))[0];
  document.querySelectorAll("#missing").forEach(it => it.remove());
  if (row) {
    const details = openCase(row), body = byId(`kernel-${row.index}`);
    const leads = details.querySelector("[id^=kernel-]") === body;
    (leads ? details : body).scrollIntoView();
    (leads ? /** @type {HTMLElement} */ (details.firstChild) : body).focus({ preventScroll: true });
  } else if (names.has("case")) {
    const notice = element("p", "tag known", `This report has no case named ${names.get("case")}.`);
    document.body.prepend(Object.assign(notice, { id: "missing" }));
    scrollTo(0, 0);
  }
  remember();
}

/** @param {string} column */
function heading(column) {
  const button = element("button", "", TITLES[column] || column);
  button.addEventListener("click", () =>
    update({ column, descending: view.column === column ? !view.descending : NUMBERS.includes(column) }));
  return element("th", NUMBERS.includes(column) ? "number" : "", button);
}

/** @param {string} column */
function addChooser(column) {
  const values = [...new Set(rows.map(row => row[column]))].sort(), title = column === "op" ? "function" : column;
  if (values.length < 2 || values.length > 200) return;
  const chooser = Object.assign(document.createElement("select"), { name: column });
  chooser.setAttribute("aria-label", title);
  chooser.append(new Option(`any ${title}`, ""), ...values.filter(Boolean).map(it => new Option(it, it)));
  chooser.addEventListener("change", () => update({ chosen: { ...view.chosen, [column]: chooser.value } }));
  byId("filters").append(chooser);
}

// A run that dies leaves the last report in place, so an old one must look old.
function showAge() {
  const time = /** @type {HTMLElement} */ (document.querySelector("time"));
  const hours = Math.floor((Date.now() - Date.parse(time.textContent || "")) / 3600000);
  const age = hours < 48 ? `${hours} hours ago` : `${Math.floor(hours / 24)} days ago`;
  if (hours >= 2) time.after(" ", element("span", hours >= 24 ? "tag known" : "tag", age));
}

/**
 * Where results have left their band, their places say more than their sizes. A plot shows only the
 * first of two inputs.
 * @param {HTMLElement} place
 * @param {Row[]} its
 */
function feature(place, its) {
  const mapped = [...its].sort(byAttention).find(it => it.maps), [heat] = heatMapsOf(its);
  if (mapped) place.append(mapsOf(mapped)[0]);
  else if (heat) place.append(heat);
  else drawPlot(place, its);
}

/**
 * A long list would push the rest of the page far down.
 * @param {Element} list
 */
function fold(list) {
  const rest = [...list.children].slice(UNFOLDED);
  if (rest.length < 2) return;
  const button = element("button", "", "Show more");
  button.addEventListener("click", () => {
    rest.forEach(it => it.classList.remove("folded"));
    Object.assign(/** @type {HTMLElement} */ (rest[0]), { tabIndex: -1 }).focus();
    button.remove();
  });
  rest.forEach(it => it.classList.add("folded"));
  list.after(button);
}

function start() {
  document.querySelectorAll(":is(#failures, #changes, #known, #weak) > ul").forEach(fold);
  showAge();
  byId("table").children[0].append(element("tr", "", ...columns.map(heading)));
  ["verdict", "change", "op", "type", "kernel"].forEach(addChooser);
  document.querySelectorAll(".command").forEach(addCopyButton);
  search.addEventListener("input", () => update({ words: search.value }));
  byId("more").addEventListener("click", () => update({ shown: view.shown + Math.min(3 * view.shown, 2000) }));
  byId("print").addEventListener("click", () => print());
  byId("list").addEventListener("toggle", remember, true);
  const featured = byId("featured");
  if (featured) feature(featured, cases.get(caseKey(rows[Number(featured.dataset.case)])) || []);
  // A link that leads to where the page already is brings no new entry, and no event.
  document.addEventListener("click", event => {
    const plain = !(event.ctrlKey || event.metaKey || event.shiftKey);
    if (plain && event.target instanceof HTMLAnchorElement && event.target.hash === location.hash) setTimeout(follow);
  });
  window.addEventListener("popstate", () => (history.state ? restore() : follow()));
  if (history.state) return restore();
  draw().filter(row => row.fails || cases.size <= OPEN_AT_FIRST).slice(0, OPEN_AT_FIRST).forEach(openCase);
  follow();
}

start();
