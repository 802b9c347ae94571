// Pictures of takes that are not sounds: paths in space, and curves over time.
const AXES = ["#d63c4f", "#2e9e5b", "#2f74d0"];
const SMALLEST = 0.05; // metres of a picture's radius, so that the noise of a still hand is not enlarged
const camera = { turn: -0.6, tilt: 0.4 }; // one for all pictures, so that they can be compared

/** A point as [right, up], seen from the camera with z upright. */
function project([x, y, z]) {
  const right = x * Math.cos(camera.turn) - y * Math.sin(camera.turn);
  const away = x * Math.sin(camera.turn) + y * Math.cos(camera.turn);
  return [right, z * Math.cos(camera.tilt) + away * Math.sin(camera.tilt)];
}

/** The hand's three axes, from a quaternion in the order x, y, z, w. */
const handAxes = ([x, y, z, w]) => [
  [1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)],
  [2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)],
  [2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)],
];

const rowAt = (rows, progress) => d3.piecewise(d3.interpolateNumberArray, rows)(progress).slice();
const line = d3.line().digits(1);

function strokes(svg, shown, { current, compared }) {
  return svg.append("g").selectAll().data(shown).join("path").attr("class", "stroke").attr("stroke", colourOf)
    .classed("current", (take) => take === current).classed("faint", (take) => current && take !== current)
    .classed("compared", (take) => compared?.takes.includes(take));
}

function drawArrows(svg, [left, top], directions, length) {
  return svg.append("g").selectAll().data(directions.map(project)).join("path").attr("class", "arrow")
    .attr("stroke", (_, axis) => AXES[axis]).attr("d", ([right, up]) => `M${left} ${top}l${length * right} ${-length * up}`);
}

/** Paths in a box of `width` by `height`. `current` has a marker at `progress`, `compared` is dashed, and `bare` has no scale. */
function drawSpace(svg, shown, width, height, { current, compared, progress, bare, steady } = {}) {
  shown = shown.filter((take) => take.curves?.position);
  const points = shown.flatMap((take) => take.curves.position);
  const centre = [0, 1, 2].map((axis) => d3.mean(d3.extent(points, (point) => point[axis])));
  const offsets = points.map((point) => point.map((value, axis) => value - centre[axis]));
  // A picture that is being turned keeps its scale. Another fills its box.
  const reach = (axis) => Math.max(SMALLEST, d3.max(offsets, (each) => (steady ? Math.hypot(...each) : Math.abs(project(each)[axis]))));
  const scale = 0.45 * Math.min(width / reach(0), height / reach(1));
  const place = (point) => {
    const [right, up] = project(point.map((value, axis) => value - centre[axis]));
    return [width / 2 + scale * right, height / 2 - scale * up];
  };
  const dot = (point, radius) => svg.append("circle").attr("r", radius).attr("transform", `translate(${place(point)})`);
  svg.html("").attr("viewBox", [0, 0, width, height]);
  strokes(svg, shown, { current, compared }).attr("d", (take) => line(take.curves.position.map(place)));
  for (const take of shown) dot(take.curves.position[0], 2.5).attr("fill", colourOf(take));
  if (bare) return;

  const { position, orientation } = (current ?? shown[0]).curves;
  for (const moment of orientation ? (current ? [progress] : [0, 0.25, 0.5, 0.75]) : []) {
    drawArrows(svg, place(rowAt(position, moment)), handAxes(rowAt(orientation, moment)), Math.min(width, height) / 8);
  }
  if (current) dot(rowAt(position, progress), 5).attr("id", "hand").attr("fill", INK);
  const world = handAxes([0, 0, 0, 1]), bar = d3.tickStep(0, width / 6 / scale, 1);
  drawArrows(svg, [22, height - 16], world, 13).attr("stroke", GREY);
  svg.append("g").selectAll().data(world.map(project)).join("text").attr("text-anchor", "middle")
    .attr("x", ([right]) => 22 + 18 * right).attr("y", ([, up]) => height - 13 - 18 * up).text((_, axis) => "xyz"[axis]);
  svg.append("path").attr("stroke", GREY).attr("d", `M${width - 4} ${height - 4}h${-bar * scale}`);
  svg.append("text").attr("x", width - 4).attr("y", height - 8).attr("text-anchor", "end").text(`${+(100 * bar).toPrecision(2)} cm`);
}

/** One group of columns over each take's length, a band for each column. Many columns are one curve, across them. */
function drawCurves(svg, shown, group, width, height, { current, compared, progress, bare, ranges } = {}) {
  shown = shown.filter((take) => take.curves?.[group]);
  const { columns, units, width: size } = data.groups[shown[0].stream][group], count = shown[0].curves[group][0].length;
  const names = count < size ? [`${size} columns, averaged over time`] : columns;
  const extents = d3.range(count).map((column) => d3.extent(shown.flatMap((take) => take.curves[group].map((row) => row[column]))));
  const span = Math.max(d3.max(extents, ([low, high]) => high - low), group === "orientation" ? 0.3 : 1e-9); // the same for each
  const band = height / count, labelled = !bare && band > 12;
  svg.html("").attr("viewBox", [0, 0, width, height]);
  extents.forEach(([low, high], column) => {
    const y = d3.scaleLinear([(low + high - span) / 2, (low + high + span) / 2], [band * (column + 0.94), band * (column + 0.06)]);
    const points = (rows) => rows.map((row, place) => [(width * place) / (rows.length - 1), y(row[column])]);
    strokes(svg, shown, { current, compared }).attr("d", (take) => line(points(take.curves[group])));
    if (!labelled) return;
    const range = count < size || !ranges ? "" : `, ${+low.toPrecision(3)} to ${+high.toPrecision(3)} ${units}`;
    svg.append("path").attr("class", "rule").attr("d", `M0 ${band * (column + 1)}H${width}`);
    svg.append("text").attr("x", 2).attr("y", band * column + 10).text(names[column] + range);
  });
  if (current && count === size) svg.append("path").attr("stroke", INK).attr("d", `M${width * progress} 0V${height}`);
}

/** The small picture on a take's button. */
function drawSketch(svg, take) {
  const [group] = Object.keys(take.curves);
  if (group === "position") drawSpace(svg, [take], 64, 40, { bare: true });
  else drawCurves(svg, [take], group, 64, 40, { bare: true });
}

/** <entry-picture entry="ID">: the paths, or failing those the curves. The gripper is shown if it is used. */
class EntryPicture extends HTMLElement {
  connectedCallback() {
    const shown = entries[this.getAttribute("entry")].takes.filter((take) => take.curves);
    const picture = d3.select(this).html(""), add = () => picture.append("svg").attr("aria-hidden", true);
    const [group] = Object.keys(shown[0]?.curves ?? {}), grip = shown[0]?.curves.gripper?.flat() ?? [0];
    if (group === "position") drawSpace(add(), shown, 260, 150);
    else if (group) drawCurves(add(), shown, group, 260, clamp(22 * shown[0].curves[group][0].length, 70, 170));
    if (group !== "gripper" && d3.max(grip) - d3.min(grip) > 0.1 * d3.max(grip, Math.abs)) drawCurves(add(), shown, "gripper", 260, 36);
  }
}
