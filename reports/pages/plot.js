// A case's error chart, on dygraphs. The library sees only places from 0 to 1, and none of the
// users' text. reports/charts/frame.c chose the axes.
/* global coverOf, element */
/* exported drawPlot */

/**
 * @typedef {[string, number, (number|null)?, (number|null)?]} Point Input, error, bound and region.
 * @typedef {{x: number[], at: number[], title: string, bottom: number, top: number,
 *   kernels: {budget: number, points: Point[], before: Point[]}[]}} Plot
 * @typedef {{name: string, colour: string, points: Point[], row: Row, budget: number, old: boolean,
 *   shown: boolean}} Series
 * @typedef {{at: number, series: Series, point: Point}} Mark
 */

const COLOURS = ["#1f6fb2", "#c77700", "#1f8a4c", "#8e5bb5", "#6b4a2f", "#c2488b"];
const HINT = "Point at a dot to read it. Drag to zoom. Keys: arrows, + and \u2212, 0 for all.";

/** @param {string} text */
const inputOf = text => (/inf/i.test(text) ? (text[0] === "-" ? -Infinity : Infinity) : parseFloat(text));

/**
 * A result that comes from whole rows has no one input.
 * @param {Row} row
 */
const axisOf = row => (row.over_tensors ? "right result" : "input");

/**
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} value
 */
function between(from, to, value) {
  const i = from.findIndex((it, k) => k > 0 && (it >= value || k === from.length - 1));
  const share = Math.max(0, Math.min(1, (value - from[i - 1]) / (from[i] - from[i - 1]) || 0));
  return to[i - 1] + (to[i] - to[i - 1]) * share;
}

/**
 * @param {Plot} plot
 * @param {string} input
 */
function placeOf(plot, input) {
  const x = inputOf(input);
  return Number.isFinite(x) ? between(plot.x, plot.at, x) : Number(!(x < 0));
}

/**
 * @param {number} x
 * @param {number} digits
 */
function short(x, digits) {
  const near = Number(x.toPrecision(digits));
  const plain = !near || !Number.isFinite(near) || (Math.abs(near) >= 1e-3 && Math.abs(near) < 1e6);
  return (plain ? String(near) : near.toExponential().replace("e+", "e")).replace("Infinity", "\u221e");
}

/**
 * Round inputs, at about even steps from zero.
 * @param {Plot} plot
 * @param {number} from
 * @param {number} to
 * @param {number} pixels
 */
function ticsOf(plot, from, to, pixels) {
  const step = (to - from) / Math.max(4, Math.floor(pixels / 90)), zero = placeOf(plot, "0");
  const tics = [];
  for (let k = Math.floor((from - zero) / step); zero + k * step < to + step; k++) {
    const [low, middle, high] = [-0.2, 0, 0.2].map(side => between(plot.at, plot.x, zero + (k + side) * step));
    const decade = Math.sign(middle) * 10 ** Math.round(Math.log10(Math.abs(middle)));
    const rounded = Array.from({ length: 15 }, (_, digits) => Number(middle.toPrecision(digits + 1)));
    const x = [0, decade, ...rounded].find(it => it >= low && it <= high);
    if (x === undefined || low === high || (k && (middle === low || middle === high))) continue;
    const label = x > 0.9995 && x < 1 && from === 0 ? `1\u2212${short(1 - x, 2)}` : short(x, 15);
    tics.push({ v: between(plot.x, plot.at, x), label });
  }
  return tics.filter(it => it.v >= from && it.v <= to);
}

/**
 * @param {number} from
 * @param {number} to
 */
function decades(from, to) {
  const first = Math.ceil(Math.log10(from) - 1e-9), count = Math.floor(Math.log10(to)) - first + 1;
  const stride = Math.ceil(count / 8);
  const values = count < 2 ? [from, to] : Array.from({ length: Math.ceil(count / stride) }, (_, i) => 10 ** (first + i * stride));
  return values.map(v => ({ v, label: short(v, 3) }));
}

/**
 * @param {Plot} plot
 * @param {Row[]} its
 * @returns {Series[]}
 */
function seriesOf(plot, its) {
  return plot.kernels.flatMap(({ budget, points, before }, k) => {
    const shared = { row: its[k], colour: COLOURS[k % COLOURS.length], budget, shown: true };
    return [{ ...shared, name: its[k].kernel, points, old: false },
      { ...shared, name: `${its[k].kernel} in the baseline`, points: before, old: true }];
  }).filter(it => it.points.length || (!it.old && it.row.ranges.length));
}

/** @param {Line} range */
const isWhole = range => range.failed === range.inputs;

/**
 * The failing ranges, each under a bar in its kernel's colour, and the bounds as dashed lines that break between regions.
 * @param {CanvasRenderingContext2D} canvas
 * @param {any} graph
 * @param {Plot} plot
 * @param {Series[]} series
 */
function drawTerms(canvas, graph, plot, series) {
  const area = graph.getArea();
  /** @param {string} input */
  const across = input => graph.toDomXCoord(placeOf(plot, input));
  /** @param {number} ulp */
  const down = ulp => Math.max(-area.h, graph.toDomYCoord(Math.max(ulp, plot.bottom)));
  canvas.save();
  canvas.beginPath();
  canvas.rect(area.x, area.y, area.w, area.h);
  canvas.clip();
  for (const whole of [false, true]) {
    series.forEach(({ row, colour }, k) => {
      for (const range of row.ranges.filter(it => isWhole(it) === whole && !/nan/i.test(it.lo_value))) {
        const left = across(range.lo_value) - 2, width = across(range.hi_value) + 2 - left;
        canvas.fillStyle = whole ? "#f4c1bb" : "#fceeec";
        canvas.fillRect(left, area.y + 4 * series.length, width, area.h);
        canvas.fillStyle = colour;
        canvas.fillRect(left, area.y + 4 * k, width, 3);
      }
    });
  }
  canvas.setLineDash([6, 4]);
  canvas.lineWidth = 1.5;
  for (const { points, budget, colour } of series) {
    canvas.beginPath();
    canvas.strokeStyle = colour;
    points.forEach(([input, , bound, region], i) => {
      if (typeof bound !== "number") return;
      if (!i || points[i - 1][3] !== region) canvas.moveTo(across(input) - 3, down(bound));
      canvas.lineTo(across(input), down(bound));
    });
    if (budget >= 0 && !points.some(it => it[2])) {
      canvas.moveTo(area.x, down(budget));
      canvas.lineTo(area.x + area.w, down(budget));
    }
    canvas.stroke();
  }
  canvas.restore();
}

/** @param {Mark} mark */
function describe({ series, point: [input, error, bound, region] }) {
  const limit = typeof bound === "number" ? bound : series.old ? -1 : series.budget;
  return `${series.name}: ${short(error, 9)} ULP at ${series.row.over_tensors ? "the " : ""}${axisOf(series.row)} ${short(inputOf(input), /64/.test(series.row.type) ? 17 : 9)}` +
    (limit >= 0 ? `; ${region ? `region ${region} allows` : "the budget is"} ${short(limit, 6)}` : "");
}

/**
 * @param {Series[]} series
 * @param {() => void} redraw
 */
function legendOf(series, redraw) {
  const key = element("div", "legend");
  for (const it of series) {
    const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: true });
    box.addEventListener("change", () => {
      it.shown = box.checked;
      redraw();
    });
    const dot = element("span", "", it.old ? "\u25cb " : "\u25cf ");
    dot.style.color = it.colour;
    key.append(element("label", "", box, dot, it.name));
  }
  if (series.some(it => it.budget >= 0 || it.points.some(point => point[2]))) {
    key.append(element("span", "", "- - budget"));
  }
  const ranges = series.flatMap(it => it.row.ranges);
  if (ranges.some(isWhole)) key.append(element("span", "failing", "all that were judged fail"));
  if (!ranges.every(isWhole)) key.append(element("span", "failing partly", "some fail"));
  return key;
}

/**
 * @param {Plot} plot
 * @param {Series[]} series
 */
function optionsOf(plot, series) {
  /** @type {(graph: any, name: string, canvas: CanvasRenderingContext2D, x: number, y: number, colour: string) => void} */
  const ring = (_graph, _name, canvas, x, y, colour) => {
    canvas.beginPath();
    canvas.strokeStyle = colour;
    canvas.lineWidth = 0.7;
    canvas.arc(x, y, 4.5, 0, 2 * Math.PI);
    canvas.stroke();
  };
  return {
    labels: ["at", ...series.map((_, k) => `s${k}`)],
    colors: series.map(it => it.colour),
    series: Object.fromEntries(series.map((it, k) => [`s${k}`, it.old ? { drawPointCallback: ring } : {}])),
    legend: "never", strokeWidth: 0, drawPoints: true, pointSize: series.some(it => it.points.length > 100) ? 2 : 3, highlightCircleSize: 0,
    dateWindow: [0, 1], valueRange: [plot.bottom, plot.top], logscale: plot.bottom > 0,
    xlabel: plot.title, ylabel: "error (ULP)", axisLabelFontSize: 13, xLabelHeight: 18, yLabelWidth: 18,
    gridLineColor: "#d5d9de", rightGap: 14,
    axes: {
      x: { axisLabelWidth: 90, ticker: /** @type {(a: number, b: number, c: number) => object[]} */ (
        (from, to, pixels) => ticsOf(plot, from, to, pixels)) },
      y: { axisLabelWidth: 62, axisLabelFormatter: /** @param {number} y */ y => short(y, 3),
        ...(plot.bottom > 0 && { ticker: decades }) },
    },
  };
}

/**
 * Does nothing for a case that has no such chart. The place must be on the page.
 * @param {HTMLElement} place
 * @param {Row[]} its
 */
function drawPlot(place, its) {
  const data = document.getElementById(`plot-${its[0].index}`);
  if (!data) return;
  /** @type {Plot} */
  const plot = JSON.parse(data.textContent || "");
  const series = seriesOf(plot, its);
  const marks = series.flatMap(it => it.points.map(point => ({ at: placeOf(plot, point[0]), series: it, point })))
    .sort((a, b) => a.at - b.at);
  const area = element("div", "area"), cursor = element("div", "cursor"), readout = element("p", "readout", HINT);
  const all = element("button", "", "Zoom out");
  const over = its[0].coverage && ` over ${[...new Set(its.map(coverOf))].join(" or ")}`;
  const redraw = () => graph.updateOptions({ visibility: series.map(it => it.shown) });
  const figure = element("figure", "plot", area, legendOf(series, redraw), element("div", "tools", readout, all),
    element("figcaption", "quiet", `Each dot is the worst error among nearby ${axisOf(its[0])}s${over && `,${over}`}.`));
  place.append(figure);
  area.tabIndex = 0;
  area.setAttribute("role", "application");
  area.setAttribute("aria-label", `The error at each ${axisOf(its[0])}. ${HINT}`);
  readout.setAttribute("role", "status");

  /** @param {Mark} it */
  const height = it => Math.max(it.point[1], plot.bottom);
  const graph = new (/** @type {any} */ (window).Dygraph)(area,
    marks.map(mark => [mark.at, ...series.map(it => (it === mark.series ? height(mark) : null))]), {
      ...optionsOf(plot, series),
      underlayCallback: /** @type {(a: CanvasRenderingContext2D, b: object, c: any) => void} */ (
        (canvas, _, it) => drawTerms(canvas, it, plot, series.filter(one => one.shown && !one.old))),
      drawCallback: () => cursor.remove(),
    });

  /** @type {Mark | undefined} */
  let chosen;
  const inView = () => marks.filter(it => it.series.shown && it.at >= graph.xAxisRange()[0] && it.at <= graph.xAxisRange()[1]);
  /** @param {Mark | undefined} mark */
  function choose(mark) {
    chosen = mark || chosen;
    if (!mark) return;
    const [left, top] = graph.toDomCoords(mark.at, height(mark));
    Object.assign(cursor.style, { left: `${left}px`, top: `${top}px` });
    area.append(cursor);
    readout.textContent = describe(mark);
  }
  /** @param {MouseEvent} event */
  function point(event) {
    const box = area.getBoundingClientRect(), x = event.clientX - box.left, y = event.clientY - box.top;
    /** @param {Mark} it */
    const distance = it => Math.hypot(graph.toDomXCoord(it.at) - x, graph.toDomYCoord(height(it)) - y);
    const [nearest] = inView().sort((a, b) => distance(a) - distance(b)), at = graph.toDataXCoord(x);
    const faults = series.filter(it => it.shown && !it.old).flatMap(({ name, row }) => row.ranges
      .filter(it => at >= placeOf(plot, it.lo_value) && at <= placeOf(plot, it.hi_value)).map(it => `${name}: ${it.words}`));
    if (!faults.length || (nearest && distance(nearest) < 20)) return choose(nearest);
    cursor.remove();
    readout.textContent = faults.join("; ");
  }
  /** @param {number} factor */
  function zoom(factor) {
    const [from, to] = graph.xAxisRange(), centre = chosen ? chosen.at : (from + to) / 2;
    const reach = Math.max(1e-6, (to - from) * factor / 2);
    graph.updateOptions({ dateWindow: [Math.max(0, centre - reach), Math.min(1, centre + reach)] });
    choose(chosen);
  }
  /** @param {number} steps */
  function move(steps) {
    const list = inView(), at = chosen ? list.indexOf(chosen) : -1;
    choose(at < 0 ? list.sort((a, b) => b.point[1] - a.point[1])[0] : list[at + steps]);
  }
  const showAll = () => graph.updateOptions({ dateWindow: [0, 1], valueRange: [plot.bottom, plot.top] });
  /** @type {Record<string, () => void>} */
  const keys = { ArrowLeft: () => move(-1), ArrowRight: () => move(1), "+": () => zoom(0.5), "=": () => zoom(0.5),
    "-": () => zoom(2), 0: showAll };
  area.addEventListener("keydown", event => {
    if (!keys[event.key] || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    keys[event.key]();
  });
  area.addEventListener("pointermove", point);
  area.addEventListener("pointerdown", point);
  area.addEventListener("dblclick", showAll);
  all.addEventListener("click", showAll);
  // A finger that moves up or down scrolls the page, which the library would not let it do.
  area.addEventListener("touchstart", event => event.touches.length < 2 && event.stopPropagation(), true);
  area.addEventListener("touchmove", event => event.touches.length < 2 && event.stopPropagation(), true);
}
