// Where the failures of a row lie in the output of a call, from its lines of maps.csv.
/* global element, grouped, counted */
/* exported mapsOf */

/** @type {Record<string, {colour: string, title: string}>} */
const SHADES = { ".": { colour: "#dfe8ef", title: "none fail" }, ":": { colour: "#f2a79e", title: "some fail" },
  "o": { colour: "#dc6355", title: "half or more" }, "#": { colour: "#a3231b", title: "all fail" } };

/**
 * A pixel for each cell, which the style then stretches.
 * @param {Line[]} lines
 */
function pictureOf(lines) {
  const canvas = Object.assign(document.createElement("canvas"), { width: lines[0].cells.length, height: lines.length });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  lines.forEach((line, y) => [...line.cells].forEach((mark, x) => {
    pen.fillStyle = mark in SHADES ? SHADES[mark].colour : "#fff";
    pen.fillRect(x, y, 1, 1);
  }));
  canvas.setAttribute("role", "img");
  return canvas;
}

/**
 * @param {string} name
 * @param {number} count
 */
const edgeOf = (name, count) => element("div", `${name}s quiet`,
  ...(count > 1 ? [`${name} 0`, grouped(String(count - 1))] : []).map(it => element("span", "", it)));

/** @param {Line[]} lines */
function mapOf(lines) {
  const [first] = lines, rows = Number(lines[lines.length - 1].last_row) + 1, columns = Number(first.columns);
  const failed = lines.reduce((sum, it) => sum + Number(it.failed), 0), items = rows / Number(first.item_rows);
  const height = Number(first.last_row) + 1, canvas = pictureOf(lines);
  const facts = `${grouped(String(failed))} of ${counted(rows * columns, "result")} ${failed === 1 ? "fails" : "fail"}` +
    (first.family && ` in the family ${first.family} with ${first.sizes}`) + "." +
    (items > 1 ? ` The rows are those of ${grouped(String(items))} leading items, one after another.` : "") +
    (height * Number(first.cell_width) > 1 ? ` A cell is ${height} \u00d7 ${first.cell_width} results.` : "");
  canvas.setAttribute("aria-label", `A map of the output. ${facts}`);
  const sheet = element("div", "sheet", edgeOf("row", rows), canvas, edgeOf("column", columns));
  sheet.style.setProperty("--columns", String(canvas.width));
  sheet.style.setProperty("--rows", String(canvas.height));
  const key = Object.entries(SHADES).filter(([mark]) => lines.some(it => it.cells.includes(mark))).map(([, it]) => {
    const swatch = element("span", "", "\u25a0 ");
    swatch.style.color = it.colour;
    return element("span", "", swatch, it.title);
  });
  return element("figure", "map", element("p", "range", first.words || "where the failures lie"), sheet,
    element("div", "legend", ...key), element("figcaption", "quiet", facts));
}

/**
 * The clearest comes first.
 * @param {Row} row
 */
function mapsOf(row) {
  const lines = row.maps || [];
  return [...new Set(lines.map(it => it.map))].reverse().map(number => mapOf(lines.filter(it => it.map === number)));
}
