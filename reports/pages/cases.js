// The cases in detail. A case's body is built when it is opened, so their number hardly matters.
/* global byId, cases, caseKey, element, tag, grouped, counted, coverOf, linkTo, byAttention, drawPlot, mapsOf */
/* exported caseOf, openCase, built, addCopyButton, heatMapsOf */

/** @type {Map<string, HTMLDetailsElement>} */
const built = new Map();

/**
 * The clipboard's own interface is missing where a page is served without TLS. A flag becomes a box,
 * so that no line breaks at its dashes.
 * @param {Element} command
 */
function addCopyButton(command) {
  const button = element("button", "copy", "Copy"), code = /** @type {Element} */ (command.querySelector("code"));
  code.replaceChildren(...String(code.textContent).split(/(--[a-z-]+)/).map((it, i) => (i % 2 ? element("span", "", it) : it)));
  button.addEventListener("click", () => {
    /** @type {Selection} */ (getSelection()).selectAllChildren(code);
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  });
  button.addEventListener("blur", () => (button.textContent = "Copy"));
  command.prepend(button);
  return command;
}

/** @param {string} text */
const commandOf = text => addCopyButton(element("div", "command", element("code", "", text)));

/**
 * What may be wider than the page scrolls, by the keyboard too.
 * @param {string} className
 * @param {Node} content
 */
const scrolling = (className, content) => Object.assign(element("div", `wide ${className}`, content), { tabIndex: 0 });

/**
 * @param {string[]} titles
 * @param {(Node | string)[][]} lines
 */
function tableOf(titles, lines) {
  return scrolling("", element("table", "", element("tr", "", ...titles.map(it => element("th", "", it))),
    ...lines.map(line => element("tr", "", ...line.map(it => element("td", "", it))))));
}

/** @param {Line[]} samples */
function samplesTable(samples) {
  /** @param {...string} lines */
  const bits = (...lines) => element("span", "bits", lines.join("\n"));
  return tableOf(["error (ULP)", "the result is", samples[0].input ? "input" : samples[0].family ? "index and call" : "index", "the kernel gave", "right result", "replay"],
    samples.map(it => [it.ulp, element("span", "", it.fault === "zero_sign" ? "a zero of the wrong sign" : it.kind, it.call && ` in ${it.call}`, " ",
      tag(it.fails.toLowerCase() === "true" ? "fail" : "")),
      it.input ? bits(it.input_value, it.input) : bits(it.index, ...it.family ? [it.family, it.sizes] : []), bits(it.got_value, it.got), bits(it.want_value, it.want), it.replay && commandOf(it.replay)]));
}

/** @param {Line[]} regions */
function regionsTable(regions) {
  return tableOf(["region", "where", "budget", "verdict", "inputs", "failed", "worst error (ULP)"],
    regions.map(it => [it.region, it.where || "the rest", it.bound.replace("any=true", "any result") || "must be right", tag(it.verdict),
      grouped(it.inputs), grouped(it.failed), it.max_ulp]));
}

/**
 * @param {"row" | "case" | "heat"} owner
 * @param {Row} row
 */
const copiesOf = (owner, row) => [...document.querySelectorAll(`template[data-${owner}="${row.index}"]`)]
  .map(it => /** @type {HTMLTemplateElement} */ (it).content.cloneNode(true));

/**
 * @param {"row" | "case"} owner
 * @param {Row} row
 */
const picturesOf = (owner, row) => element("div", "charts", ...copiesOf(owner, row));

/** @param {Row[]} its */
const heatMapsOf = its => [...its].sort(byAttention).flatMap(row => copiesOf("heat", row));

/** @param {Row} row */
function bandFiguresOf(row) {
  return (row.band_used === "inf" ? "No multiple of its band would hold each result, so band_used is inf. " :
    `The largest share of its band that a result used (band_used) is ${row.band_used}. `) +
    `The worst error is ${row.max_ulp} ULP over ${counted(row.inputs, "result")}, and the mean ${row.mean_ulp}. `;
}

/** @param {Row} row */
function figuresOf(row) {
  const over = Number(row.allowed) ? `${counted(row.inputs, "input")} (${coverOf(row).replace("allowed", "allowed and not judged")})` :
    `${row.coverage === "all" ? "all " : row.coverage && `${coverOf(row).split(",")[0]} of `}${counted(row.inputs, "input")}`;
  return (row.band_used ? bandFiguresOf(row) : `The worst error is ${row.max_ulp} ULP over ${over}, and the mean ${row.mean_ulp}. `) +
    `Misrounded: ${grouped(row.misrounded)}. Special: ${grouped(row.special)}. Allowed: ${grouped(row.allowed)}. ` +
    (Number(row.forgiven) ? `Forgiven by the tolerance's share: ${grouped(row.forgiven)}. ` : "") +
    `Budget: ${row.budget || "none"}${row.contract && `. Contract: ${row.contract}`}.` +
    (row.invariant.toLowerCase() === "true" ? " Each row must have the same bits in any call." : "") +
    (row.kernel_ns && ` The kernel took ${row.kernel_ns} ns ${row.over_tensors ? "a result" : "an element"}.`);
}

/** @param {Row} row */
function callOf(row) {
  const link = element("a", "", row.call_file);
  if (/^calls\/[a-z0-9-]+\.npz$/.test(row.call_file)) link.setAttribute("href", row.call_file);
  return element("p", "", "The smallest failing call, with its inputs and results: ", link);
}

/** @param {Row} row */
function rowBody(row) {
  const body = element("div", "", element("h3", "", linkTo(row, row.kernel), " ", tag(row.verdict)));
  Object.assign(body, { id: `kernel-${row.index}`, tabIndex: -1 });
  const note = row.maps ? row.note.replace(/; /g, ";\n") : row.note;
  if (note) body.append(element("p", row.maps ? "lines" : "", row.verdict === "known" ? "Reason: " : "", note));
  body.append(...row.ranges.map(it => element("p", "range", it.words)));
  if (row.maps) body.append(element("div", "maps", ...mapsOf(row)));
  if (row.call_file) body.append(callOf(row));
  if (row.max_ulp) body.append(element("p", "", figuresOf(row)));
  if (row.change) {
    body.append(element("p", "", tag(row.change), " ", [row.what, row.where].filter(Boolean).join("; ")));
  }
  if (row.replay) body.append(commandOf(row.replay));
  if (row.regions.length) body.append(regionsTable(row.regions));
  body.append(picturesOf("row", row));
  if (row.worst.length) body.append(samplesTable(row.worst));
  return body;
}

/**
 * @param {HTMLDetailsElement} details
 * @param {Row[]} its
 */
function fillCase(details, its) {
  if (details.children.length > 1 || !details.open) return;
  const [first] = its, place = element("div", "", element("div", "maps", ...heatMapsOf(its)));
  const quoted = `'${first.case.replace(/'/g, "'\\''")}'`;
  details.append(element("p", "quiet", `Suite ${first.suite}: ${first.op} in ${first.type} ${first.params}`),
    place, ...[...its].sort(byAttention).map(rowBody), picturesOf("case", first));
  drawPlot(place, its);
  const rerun = (byId("data").dataset.rerun || "")
    .replace(/^(lastbit run \S+ \S+ --filter) CASE/, (_, start) => `${start} ${quoted}`);
  if (rerun) details.append(element("p", "quiet", "To run the whole case again:"), commandOf(rerun));
}

/** @param {Row} row */
function caseOf(row) {
  const its = cases.get(caseKey(row)) || [];
  const known = built.get(caseKey(row));
  if (known) return known;
  const names = new Set([...its.map(it => it.verdict), ...its.map(it => it.change)]);
  const summary = element("summary", "", row.case);
  names.forEach(name => summary.append(" ", tag(name)));
  const details = /** @type {HTMLDetailsElement} */ (element("details", "", summary));
  details.addEventListener("toggle", () => fillCase(details, its));
  built.set(caseKey(row), details);
  return details;
}

/** @param {Row} row */
function openCase(row) {
  const details = caseOf(row);
  if (!details.isConnected) byId("list").prepend(details);
  details.open = true;
  fillCase(details, cases.get(caseKey(row)) || []);
  return details;
}
