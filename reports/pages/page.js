// The table and the cases of index.html. Only the rows in view become elements, and a case's body
// is built when it is opened, so the number of rows hardly matters. Users' text enters the page
// as text nodes alone.
"use strict";

/**
 * @typedef {object} Sample A line of worst.csv.
 * @property {string} kind
 * @property {string} input
 * @property {string} got
 * @property {string} want
 * @property {string} input_value
 * @property {string} got_value
 * @property {string} want_value
 * @property {string} ulp
 * @property {string} replay
 * @property {string} fails
 *
 * @typedef {"suite"|"case"|"op"|"type"|"params"|"kernel"|"verdict"|"inputs"|"misrounded"|"special"
 *   |"allowed"|"max_ulp"|"mean_ulp"|"budget"|"note"|"change"|"what"|"where"|"replay"} Column
 * @typedef {Record<Column, string>
 *   & {fails: boolean, worst: Sample[], charts: string[], index: number}} Row
 */

const PAGE = 25;
const OPEN_AT_FIRST = 3;
const VERDICTS = ["error", "crash", "timeout", "fail", "fixed", "skip", "known", "pass"];
const CHANGES = ["worse", "missing", "loosened", "new", "fixed", "better", "drifted", "other inputs", ""];
/** @type {Column[]} */
const COUNTS = ["inputs", "misrounded", "special", "allowed"];
/** @type {Column[]} */
const NUMBERS = ["max_ulp", "budget", "mean_ulp", ...COUNTS];

/** @param {string} id */
const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Row[]} */
const rows = JSON.parse(byId("data").textContent || "[]");
/** @type {Map<string, Row[]>} */
const cases = new Map();
/** @param {Row} row */
const caseKey = row => JSON.stringify([row.suite, row.case]);
rows.forEach((row, index) => {
  Object.assign(row, { index, change: row.change || "" });
  cases.set(caseKey(row), [...(cases.get(caseKey(row)) || []), row]);
});

/** @type {Column[]} */
const columns = ["verdict", "change", "case", "kernel", ...NUMBERS, "suite"];
if (!rows.some(row => row.change)) columns.splice(1, 1);

const view = {
  /** @type {Column | null} */
  column: null,
  descending: false,
  shown: PAGE,
  /** @type {Map<Column, string>} */
  chosen: new Map(),
  /** @type {Map<string, HTMLDetailsElement>} */
  built: new Map(),
};

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @param {string} name */
const tag = name => (name ? element("span", `tag ${name}`, name) : "");
/** @param {string} count */
const grouped = count => count.replace(/\B(?=(\d{3})+$)/g, ",");

// ---- Cases

/** @param {Sample[]} samples */
function samplesTable(samples) {
  const titles = ["ULP", "kind", "input", "got", "want", "replay"];
  const lines = samples.map(it => element("tr", "",
    element("td", "", it.ulp),
    element("td", "", it.kind, " ", tag(it.fails.toLowerCase() === "true" ? "fail" : "")),
    element("td", "bits", `${it.input}\n${it.input_value}`),
    element("td", "bits", `${it.got}\n${it.got_value}`),
    element("td", "bits", `${it.want}\n${it.want_value}`),
    element("td", "", element("code", "", it.replay))));
  const head = element("tr", "", ...titles.map(title => element("th", "", title)));
  return element("div", "wide", element("table", "", head, ...lines));
}

/** @param {string[]} names */
function chartsOf(names) {
  const templates = names.map(name => /** @type {HTMLTemplateElement} */ (byId(`chart-${name}`)));
  return element("div", "charts wide", ...templates.map(it => it.content.cloneNode(true)));
}

/**
 * @param {Row} row
 * @param {string[]} charts
 */
function rowBody(row, charts) {
  const figures = COUNTS.map(column => `${grouped(row[column])} ${column}`);
  if (row.max_ulp) figures.unshift(`max ${row.max_ulp} ULP`, `mean ${row.mean_ulp}`);
  if (row.budget) figures.push(`budget ${row.budget}`);
  const body = element("div", "", element("h3", "", row.kernel, " ", tag(row.verdict)));
  body.id = `row-${row.index}`;
  if (row.max_ulp) body.append(element("p", "", figures.join(", ")));
  if (row.note) body.append(element("p", "", row.note));
  if (row.change) {
    body.append(element("p", "", tag(row.change), " ", [row.what, row.where].filter(Boolean).join("; ")));
  }
  if (row.replay) body.append(element("code", "", row.replay));
  body.append(chartsOf(charts));
  if (row.worst.length) body.append(samplesTable(row.worst));
  return body;
}

/**
 * @param {HTMLDetailsElement} details
 * @param {Row[]} its
 */
function fillCase(details, its) {
  if (details.children.length > 1) return;
  const [first] = its;
  const quoted = `'${first.case.replace(/'/g, "'\\''")}'`;
  const shared = first.charts.filter(name => /kernels-[0-9a-f]+$/.test(name));
  const ordered = [...its].sort(byAttention);
  details.append(
    element("p", "quiet", `Suite ${first.suite}: ${first.op} ${first.type} ${first.params}`),
    ...ordered.map(row => rowBody(row, row.charts.filter(name => !shared.includes(name)))),
    chartsOf(shared));
  const rerun = (byId("data").dataset.rerun || "")
    .replace(/^(lastbit run \S+ \S+ --filter) CASE/, (_, start) => `${start} ${quoted}`);
  if (rerun) details.append(element("p", "quiet", "To run it again:"), element("code", "", rerun));
}

/** @param {Row} row */
function caseOf(row) {
  const its = cases.get(caseKey(row)) || [];
  const built = view.built.get(caseKey(row));
  if (built) return built;
  const names = new Set([...its.map(it => it.verdict), ...its.map(it => it.change)]);
  const summary = element("summary", "", row.case);
  names.forEach(name => summary.append(" ", tag(name)));
  const details = /** @type {HTMLDetailsElement} */ (element("details", "", summary));
  details.addEventListener("toggle", () => fillCase(details, its));
  view.built.set(caseKey(row), details);
  return details;
}

/** @param {Row} row */
function openCase(row) {
  const details = caseOf(row);
  if (!details.isConnected) byId("list").prepend(details);
  fillCase(details, cases.get(caseKey(row)) || []);
  details.open = true;
  return details;
}

/** @param {string} address */
function follow(address) {
  const found = /#row-(\d+)$/.exec(address);
  if (found && rows[Number(found[1])]) openCase(rows[Number(found[1])]).scrollIntoView();
}

// ---- The table

/**
 * @param {Row} a
 * @param {Row} b
 */
function byAttention(a, b) {
  return Number(b.fails) - Number(a.fails) ||
    CHANGES.indexOf(a.change) - CHANGES.indexOf(b.change) ||
    VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict) || a.index - b.index;
}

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
  const { value } = /** @type {HTMLInputElement} */ (byId("search"));
  const words = value.toLowerCase().split(/\s+/).map(word => word.split("*"));
  return rows.filter(row => {
    const text = [row.case, row.kernel, row.suite, row.verdict, row.change, row.note].join(" ");
    return [...view.chosen].every(([column, choice]) => !choice || row[column] === choice) &&
      words.every(pieces => holdsInOrder(text.toLowerCase(), pieces));
  });
}

/**
 * @param {Row} row
 * @param {Column} column
 */
function cell(row, column) {
  if (column === "verdict" || column === "change") return element("td", "", tag(row[column]));
  if (NUMBERS.includes(column)) {
    return element("td", "number", COUNTS.includes(column) ? grouped(row[column]) : row[column]);
  }
  if (column !== "case") return element("td", "", row[column]);
  const link = element("a", "", row.case);
  link.setAttribute("href", `#row-${row.index}`);
  link.title = row.note;
  return element("td", "", link);
}

function draw() {
  const found = sorted(matching());
  const shown = found.slice(0, view.shown);
  byId("table").children[1].replaceChildren(
    ...shown.map(row => element("tr", "", ...columns.map(column => cell(row, column)))));
  byId("list").replaceChildren(...new Set(shown.map(caseOf)));
  byId("count").textContent = `${grouped(String(shown.length))} of ${grouped(String(found.length))} rows` +
    (found.length < rows.length ? ` that match, of ${grouped(String(rows.length))}` : "");
  byId("more").hidden = shown.length === found.length;
  return shown;
}

function redraw() {
  view.shown = PAGE;
  draw();
}

/** @param {Column} column */
function heading(column) {
  const made = element("th", NUMBERS.includes(column) ? "number" : "", element("button", "", column));
  made.addEventListener("click", () => {
    view.descending = view.column === column ? !view.descending : NUMBERS.includes(column);
    view.column = column;
    document.querySelectorAll("[aria-sort]").forEach(it => it.removeAttribute("aria-sort"));
    made.setAttribute("aria-sort", view.descending ? "descending" : "ascending");
    redraw();
  });
  return made;
}

/** @param {Column} column */
function addChooser(column) {
  const values = [...new Set(rows.map(row => row[column]))].sort();
  if (values.length < 2 || values.length > 200) return;
  const chooser = document.createElement("select");
  chooser.setAttribute("aria-label", column);
  chooser.append(new Option(`any ${column}`, ""), ...values.filter(Boolean).map(it => new Option(it, it)));
  chooser.addEventListener("change", () => {
    view.chosen.set(column, chooser.value);
    redraw();
  });
  byId("filters").append(chooser);
}

// A run that dies leaves the last report in place, so an old one must look old.
function showAge() {
  const time = /** @type {HTMLElement} */ (document.querySelector("time"));
  const hours = Math.floor((Date.now() - Date.parse(time.textContent || "")) / 3600000);
  const age = hours < 48 ? `${hours} hours ago` : `${Math.floor(hours / 24)} days ago`;
  if (hours >= 2) time.after(" ", element("span", hours >= 24 ? "tag known" : "tag", age));
}

function start() {
  showAge();
  byId("table").children[0].append(element("tr", "", ...columns.map(heading)));
  /** @type {Column[]} */ (["verdict", "change", "op", "type", "kernel"]).forEach(addChooser);
  byId("search").addEventListener("input", redraw);
  byId("more").addEventListener("click", () => {
    view.shown += Math.min(3 * view.shown, 2000);
    draw();
  });
  document.addEventListener("click", event => {
    if (event.target instanceof HTMLAnchorElement && event.target.hash) {
      event.preventDefault();
      history.pushState(null, "", event.target.hash);
      follow(event.target.hash);
    }
  });
  window.addEventListener("hashchange", () => follow(location.hash));
  draw().filter(row => row.fails || cases.size <= OPEN_AT_FIRST).slice(0, OPEN_AT_FIRST).forEach(openCase);
  follow(location.hash);
}

start();
