// The report's rows, and what the other scripts build their elements with. Users' text enters the
// page as text nodes alone.
/* exported byId, rows, cases, caseKey, element, tag, grouped, counted, coverOf, linkTo, byAttention, VERDICTS, CHANGES */
"use strict";

/**
 * @typedef {Record<string, string>} Line The cells of a table's line whose columns are LB_ON_PAGE.
 * @typedef {Line & {fails: boolean, over_tensors?: boolean, worst: Line[], ranges: Line[], regions: Line[], maps?: Line[], index: number}} Row
 *   Its own cells are from summary.csv, timing.csv and changes.csv.
 */

const VERDICTS = ["error", "crash", "timeout", "fail", "fixed", "skip", "known", "pass"];
const CHANGES = ["worse", "missing", "loosened", "new", "mended", "better", "drifted",
  "slower", "other inputs", "other regions", ""];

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

/**
 * "1 row", or "1,024 rows".
 * @param {string | number} count
 * @param {string} noun
 */
const counted = (count, noun) => `${grouped(String(count))} ${noun}${Number(count) === 1 ? "" : "s"}`;

/**
 * What a row's figures are over.
 * @param {Row} row
 */
function coverOf(row) {
  const share = 100 * Number(row.allowed) / Number(row.inputs);
  const forgiven = Number(row.forgiven) ? `, ${grouped(row.forgiven)} forgiven` : "";
  const part = row.coverage === "range" ? "a whole range" : "a sample";
  if (!share) return (row.coverage === "all" ? "all inputs" : row.coverage && part) + forgiven;
  const percent = share < 0.01 ? "under 0.01" : share > 99.9 && share < 100 ? "over 99.9" : Number(share.toPrecision(3));
  return `${row.coverage === "all" ? "a sweep" : part}, ${percent}% allowed${forgiven}`;
}

/**
 * @param {Row} row
 * @param {string} text
 */
function linkTo(row, text) {
  const link = element("a", "", text);
  const names = new URLSearchParams({ case: row.case, kernel: row.kernel, suite: row.suite });
  link.setAttribute("href", `#${String(names).replace(/%2F/g, "/")}`);
  return link;
}

/**
 * @param {Row} a
 * @param {Row} b
 */
function byAttention(a, b) {
  return Number(b.fails) - Number(a.fails) ||
    CHANGES.indexOf(a.change) - CHANGES.indexOf(b.change) ||
    VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict) || a.index - b.index;
}
