// Moving about the timeline. The view is kept in seconds, so it survives resizing and zooming.
const timeline = (() => {
  const length = data.end - data.start, CLOSEST = Math.min(2, length);
  const canvas = d3.select("#lanes"), whole = d3.scaleLinear([data.start, data.end], [0, 1]);
  const everything = d3.sort(lanes.flatMap((lane) => lane.spans?.flatMap((span) => span.take ?? []) ?? []), (take) => take.start);
  const usual = () => Math.min(length, byId("lanes").clientWidth / 30);
  let x = whole, chosen, among = everything, title = "takes";
  let centre = data.start, seconds = usual(); // near an end of the session, the view cannot be centred on `centre`

  const zoom = d3.zoom().scaleExtent([1, length / CLOSEST])
    .filter((event) => (event.type === "wheel" ? event.ctrlKey : !event.button)) // a plain wheel scrolls the page
    .wheelDelta((event) => -clamp(event.deltaY, -30, 30) / 60)
    .on("zoom", ({ transform, sourceEvent }) => {
      x = transform.rescaleX(whole);
      if (sourceEvent) [centre, seconds] = [d3.mean(x.domain()), length / transform.k];
      paint();
    });

  function paint() {
    const span = x.domain()[1] - x.domain()[0], room = (span * 70) / x.range()[1];
    const step = [0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600].find((each) => each > room) ?? 3600 * Math.ceil(room / 3600);
    const ticks = d3.range(Math.ceil(x.domain()[0] / step) * step, x.domain()[1], step);
    d3.select("#ruler").call(d3.axisBottom(x).tickValues(ticks).tickSizeOuter(0).tickFormat((time) => clock(time, +(step < 1))))
      .attr("text-anchor", "start");
    byId("in-view").textContent = `${x.domain().map((time) => clock(time, 1)).join(" to ")} of ${clock(data.end)}`;
    paintLanes(x, chosen);
    paintOverview(whole, x);
  }

  function look(time, span = seconds) {
    const width = byId("lanes").clientWidth, box = [[0, 0], [width, 1]];
    [centre, seconds] = [clamp(time, data.start, data.end), clamp(span, CLOSEST, length)];
    whole.range([0, width]);
    const first = clamp(centre - seconds / 2, data.start, data.end - seconds);
    canvas.call(zoom.extent(box).translateExtent(box).transform, d3.zoomIdentity.scale(length / seconds).translate(-whole(first), 0));
  }

  const pan = (share) => look(d3.mean(x.domain()) + share * seconds);
  const play = () => byId("chosen").querySelector(".take:enabled")?.click();

  function choose(take) {
    if (take && !among.includes(take)) [among, title] = [everything, "takes"];
    if ((chosen = take)) describe(d3.select("#chosen"), take);
    byId("among").textContent = take ? `${among.indexOf(take) + 1} of ${among.length}: ${title}` : "";
    byId("all-takes").hidden = among === everything;
    byId("previous").disabled = byId("next").disabled = !among.length;
    paint();
  }

  function visit(take, span = seconds) {
    choose(take);
    look((take.start + take.end) / 2, span);
  }

  /** Go on from the chosen take, or from the view if that has left it. */
  function step(by) {
    const [first, last] = x.domain(), inSight = chosen && chosen.end >= first && chosen.start <= last;
    const place = inSight ? among.indexOf(chosen) + by : d3.bisector((take) => take.start).left(among, by > 0 ? first : last) - (by < 0);
    if (among.length) visit(among[clamp(place, 0, among.length - 1)]);
  }

  /** Bring a take into sight, and let Next and Previous go through `others`. */
  function show(take, others = everything, name = "takes") {
    [among, title] = [others, name];
    visit(take, Math.min(seconds, usual()));
    byId("timeline").scrollIntoView();
    byId("lanes").focus({ preventScroll: true });
  }

  const keys = {
    ArrowLeft: () => pan(-0.1), ArrowRight: () => pan(0.1), PageUp: () => pan(-0.9), PageDown: () => pan(0.9),
    Home: () => look(data.start), End: () => look(data.end),
    "+": () => look(centre, seconds / 2), "=": () => keys["+"](), "-": () => look(centre, seconds * 2),
    n: () => step(1), p: () => step(-1), N: () => step(1), P: () => step(-1), Enter: play, " ": play,
  };
  onKeys(byId("lanes"), keys);
  canvas.call(zoom).on("dblclick.zoom", null).on("click", (event) => {
    const take = takeAt(d3.pointer(event), x);
    if (!take) return;
    centre = (take.start + take.end) / 2; // so that zooming closes in on it
    choose(take);
    byId("chosen").querySelector(".take[aria-pressed]")?.click();
  });
  canvas.on("wheel.pan", (event) => {
    if (Math.abs(event.deltaX) <= Math.abs(event.deltaY)) return;
    event.preventDefault();
    pan(event.deltaX / x.range()[1]);
  }, { passive: false });
  d3.select("#overview").call(d3.drag().container(byId("overview")).on("start drag", (event) => look(whole.invert(event.x))));

  byId("closer").onclick = keys["+"];
  byId("farther").onclick = keys["-"];
  byId("whole").onclick = () => look(centre, length);
  byId("previous").onclick = keys.p;
  byId("next").onclick = keys.n;
  byId("all-takes").onclick = () => show(chosen);
  byId("time").oninput = () => byId("time").setCustomValidity("");
  byId("go").onsubmit = (event) => {
    event.preventDefault();
    const text = byId("time").value.trim(), time = text.split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
    if (text && time >= Math.floor(data.start) && time <= data.end) return look(time, Math.min(seconds, usual()));
    byId("time").setCustomValidity(`Give a time from ${clock(data.start)} to ${clock(data.end)}, as m:ss or in seconds.`);
    byId("time").reportValidity();
  };

  function start() {
    look(data.start + seconds / 2);
    choose();
    new ResizeObserver(() => look(centre)).observe(byId("timeline").firstElementChild);
  }
  return { start, show };
})();

/** Call a key's function in place of what the browser would do. */
function onKeys(element, actions) {
  element.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(actions, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  });
}
