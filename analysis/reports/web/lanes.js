// Painting the timeline. Only what is in sight is painted, so the session's length costs nothing.
const TRACE = 56, EVENTS = 22, HEADING = 17; // pixels
const lanes = data.lanes.map((lane) => ({
  ...lane,
  height: lane.levels ? TRACE : EVENTS,
  levels: lane.levels?.map((text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))),
  spans: lane.spans?.map(([start, end, text, colour, id]) => ({ start, end, text, colour, take: takes[id] })),
}));
const lanesHeight = lanes.reduce((top, lane) => (lane.top = top + HEADING) + lane.height, 0) + 4;

/** A cleared canvas's context, in CSS pixels. */
function cleared(canvas, height) {
  canvas.style.height = `${height}px`;
  Object.assign(canvas, { width: canvas.clientWidth * devicePixelRatio, height: height * devicePixelRatio });
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(context, { font: "12px system-ui, sans-serif", textBaseline: "middle" });
}

/** The longest start of a text that fits, with an ellipsis where it was cut. */
function fitted(context, text, width) {
  if (width < 7) return "";
  if (context.measureText(text).width <= width) return text;
  const letters = [...text].slice(0, width / 3);
  while (letters.length && context.measureText(`${letters.join("")}…`).width > width) letters.pop();
  return letters.length > 1 ? `${letters.join("")}…` : "";
}

function paintLevels(context, lane, x) {
  const [first, last] = x.domain().map((time) => (time - data.start) * lane.rate);
  const stride = Math.max(1, Math.floor((last - first) / x.range()[1])); // bins to a point
  const bins = d3.range(Math.max(0, Math.floor(first / stride) - 1) * stride, last + stride, stride);
  const curve = d3.line().context(context).defined(([, peak]) => peak)
    .x(([bin]) => x(data.start + (bin + stride / 2) / lane.rate)).y(([, peak]) => lane.top + 1 + (TRACE - 2) * (1 - peak / 255));
  context.fillStyle = "#f4f5f8";
  context.fillRect(0, lane.top, x.range()[1], TRACE);
  lane.levels.forEach((levels, place) => {
    context.beginPath();
    curve(bins.map((bin) => [bin, d3.max(levels.subarray(bin, bin + stride))]));
    context.strokeStyle = ["#445", "#d6536d"][place];
    context.stroke();
  });
}

function paintSpans(context, lane, x, chosen) {
  const [first, last] = x.domain(), width = x.range()[1];
  const inSight = ({ start, end }) => end >= first && start <= last;
  const box = ({ start, end }) => [x(start), lane.top, Math.max(1, x(end) - x(start)), EVENTS];
  context.fillStyle = "#e6e8ec";
  for (const { take } of lane.spans) if (take?.sentence && inSight(take.sentence)) context.fillRect(...box(take.sentence));
  const spans = lane.spans.filter(inSight);
  spans.forEach((span, place) => {
    const wide = box(span)[2] > 6;
    context.fillStyle = wide ? d3.interpolateRgb(span.colour, "white")(0.5) : span.colour;
    context.fillRect(...box(span));
    const left = Math.max(0, x(span.start)), next = x(spans[place + 1]?.start ?? last);
    const right = Math.min(width, next, box(span)[2] > 4 ? x(span.end) + 30 : 0); // into the gap, never over a neighbour
    context.fillStyle = INK;
    context.fillText(fitted(context, span.text, right - left - 3), left + 2, lane.top + EVENTS / 2 + 1);
  });
  for (const { take } of spans) {
    if (take?.problem) paintMark(context, x((take.start + take.end) / 2), lane.top - 6);
    if (take && take === chosen) Object.assign(context, { strokeStyle: INK, lineWidth: 2 }).strokeRect(...box(take));
  }
  context.lineWidth = 1;
}

function paintMark(context, x, top) {
  context.fillStyle = RED;
  context.fill(new Path2D(`M${x - 5} ${top}h10l-5 9z`));
}

function paintLanes(x, chosen) {
  const context = cleared(byId("lanes"), lanesHeight);
  for (const lane of lanes) {
    context.fillStyle = "#566070";
    context.fillText(fitted(context, lane.scale ? `${lane.name}: ${lane.scale}` : lane.name, x.range()[1]), 0, lane.top - 7);
    if (lane.levels) paintLevels(context, lane, x);
    else paintSpans(context, lane, x, chosen);
  }
}

function paintOverview(whole, x) {
  const context = cleared(byId("overview"), 20), [left, right] = x.domain().map(whole);
  for (const take of takes) if (take.problem) paintMark(context, whole(take.start), 5);
  context.fillStyle = "#1a56a870";
  context.fillRect(Math.min(left, whole.range()[1] - 6), 0, Math.max(6, right - left), 20);
}

/** The take whose event lies at a point of the canvas, give or take a fingertip. */
function takeAt([left, top], x) {
  const lane = lanes.find((each) => top < each.top + each.height);
  const distance = ({ start, end }) => Math.max(x(start) - left, left - x(end), 0);
  const nearest = d3.least(lane?.spans ?? [], distance);
  return nearest && distance(nearest) < 8 ? nearest.take : undefined;
}
