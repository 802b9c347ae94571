// One entry at full size: its takes, its history and its repairs. Or one take that belongs to none.
const dialog = (() => {
  const box = byId("dialog"), slider = byId("progress");
  let entry, current, timer;

  const drawable = (each) => each.takes.some((take) => take.curves);
  const picked = (select) => d3.select(select.selectedOptions[0]).datum();
  const ticked = () => d3.selectAll("#entry-takes input:checked").data();
  const listOptions = (select, options, text) => d3.select(select).html("").selectAll().data(options).join("option").text(text);

  function draw() {
    const compared = picked(byId("compared"));
    const shown = [...new Set([...(compared?.takes ?? []), ...(entry?.takes ?? []), current])].filter((take) => take?.curves);
    const how = { current: current?.curves && current, compared, progress: +slider.value };
    const groups = Object.keys((how.current ?? shown.at(-1)).curves);
    d3.selectAll("#space, #turning").style("display", groups.includes("position") ? null : "none");
    const { width, height } = byId("space").getBoundingClientRect();
    if (groups.includes("position")) drawSpace(d3.select("#space"), shown, width, height, { ...how, steady: true });
    const bands = (group) => (how.current ?? shown.at(-1)).curves[group][0].length;
    const band = Math.max(24, Math.min(140, (height || 360) / d3.sum(groups, bands)));
    d3.select("#curves").selectAll("svg").data(groups).join("svg").attr("role", "img").attr("aria-label", (group) => `${group} over each take`)
      .each(function (group) { drawCurves(d3.select(this), shown, group, byId("curves").clientWidth, band * bands(group), { ...how, ranges: true }); });
  }

  function turn(across, down) {
    camera.turn += across;
    camera.tilt = clamp(camera.tilt + down, -Math.PI / 2, Math.PI / 2);
    draw();
  }

  function pause() {
    timer?.stop();
    timer = null;
    byId("animate").textContent = "Play";
  }

  /** Move the marker along the current take, at the speed at which it was shown. */
  function animate() {
    pause();
    if (!current?.curves) setCurrent(entry.takes.find((take) => take.curves));
    const from = slider.value < 1 ? +slider.value : 0;
    byId("animate").textContent = "Pause";
    timer = d3.timer((elapsed) => {
      slider.value = from + elapsed / 1000 / current.seconds;
      draw();
      if (slider.value >= 1) pause();
    });
  }

  function setCurrent(take) {
    [current, slider.value] = [take, 0];
    if (take) describe(d3.select("#current"), take, true);
    else byId("current").replaceChildren();
    if (take && entry?.remembered && !entry.takes.includes(take)) d3.select("#current").append("small").text("The model does not keep this take, so there is no need to drop it.");
    d3.selectAll("#entry-takes > div").classed("current", (each) => each === take);
  }

  function listTakes() {
    const tickable = entry.remembered && ["split", "drop"].some((verb) => entry.repairs.includes(verb));
    byId("takes-title").textContent = entry.remembered ? `The model remembers ${counted(entry.takes.length, "take")}, the most typical first` : entry.takes.length ? "Some of its takes" : "";
    const items = d3.select("#entry-takes").html("").selectAll().data(entry.takes).join("div");
    items.each(function (take) { addTakeButtons(d3.select(this), take); });
    const labels = items.filter(() => tickable).append("label");
    labels.append("input").attr("type", "checkbox");
    labels.append("span").text((take) => `take ${take.number}`);
    items.filter((take) => take.label && entry.takes.some((each) => each.label && each.label !== take.label)).append("small").text((take) => take.label);
    byId("step-through").textContent = `Step through its ${counted(entry.heard.length, "event")} in the timeline`;
    byId("step-through").hidden = !entry.heard.length;
    const first = entry.heard[0], events = [...(first ? [[first.start, "first met in this session"]] : []), ...entry.history];
    const lines = d3.sort(events, ([time]) => time).map(([time, text]) => `${clock(time)} ${text}`);
    d3.select("#history").html("").selectAll().data(lines.length ? lines : ["Nothing happened to it in this session."]).join("li").text(String);
  }

  /** Offer what the entry's learner can do, and the repairs so far leave possible. */
  function offerRepairs(outcome = "") {
    const heirs = entries.filter((each) => each.stream === entry.stream && each !== entry && !plan.endOf(each));
    heirs.sort((first, second) => (second.colour === entry.colour) - (first.colour === entry.colour)); // its own concept's first
    const links = entry.links.filter(([id]) => !plan.unlinked(entry, entries[id]));
    const possible = { merge: heirs.length, split: entry.splittable.length > 1, drop: entry.remembered && entry.takes.length > 1 };
    const verbs = [...entry.repairs.filter((verb) => possible[verb] ?? true), ...(links.length ? ["unlink"] : [])];
    for (const form of byId("mending").querySelectorAll("form")) form.hidden = !verbs.includes(form.id);
    byId("mending").hidden = !verbs.length || !!plan.endOf(entry);
    byId("name").elements.text.value = plan.names().get(entry) ?? "";
    listOptions(byId("merge").elements.into, heirs, (each) => each.title);
    listOptions(byId("unlink").elements.other, d3.sort(links, ([, lessons]) => lessons), ([id, lessons]) => `${entries[id].title} (${counted(lessons, "lesson")})`);
    d3.selectAll("#entry-takes input").property("checked", false).property("disabled", plan.hasLeft);
    const own = plan.steps.filter((step) => step.entry === entry || step.other === entry);
    byId("pending").hidden = !own.length;
    byId("pending").firstChild.textContent = plan.commands(own).join("\n");
    d3.select("#pending .undo").property("disabled", !own.includes(plan.steps.at(-1)));
    byId("outcome").textContent = outcome;
  }

  function open(opened, take) {
    pause();
    entry = opened;
    const stream = (entry ?? take).stream, others = entries.filter((each) => each.stream === stream && each !== entry && drawable(each));
    box.style.setProperty("--colour", entry?.colour ?? GREY);
    byId("dialog-title").textContent = entry?.title ?? titleOf(take);
    byId("about").hidden = !entry;
    byId("viewer").hidden = !(take?.curves || (entry && drawable(entry)));
    listOptions(byId("compared"), [null, ...others], (each) => each?.title ?? "nothing");
    if (entry) listTakes(), offerRepairs();
    setCurrent(take);
    if (!box.open) box.showModal();
    box.scrollTop = 0;
    if (!byId("viewer").hidden) draw();
  }

  function play(take) {
    if (box.open && entry === take.entry) setCurrent(take);
    else open(take.entry, take);
    byId("viewer").scrollIntoView({ block: "nearest" });
    animate();
  }

  const stepOf = {
    name: ({ text }) => ({ name: text.value.trim() }),
    merge: ({ into }) => ({ other: picked(into) }),
    unlink: ({ other }) => ({ other: entries[picked(other)[0]] }),
    split: () => ({ takes: ticked() }),
    drop: () => ({ takes: ticked() }),
    forget: () => ({}),
  };
  byId("mending").onsubmit = (event) => {
    event.preventDefault();
    const verb = event.target.id, step = { verb, entry, ...stepOf[verb](event.target.elements) }, objection = plan.objection(step);
    if (objection) return (byId("outcome").textContent = objection);
    plan.add(step);
    offerRepairs("Added to the repairs.");
    if (!event.target.checkVisibility()) byId("pending").querySelector("button").focus();
  };
  d3.select("#pending .undo").on("click.dialog", () => requestAnimationFrame(() => offerRepairs("Undone.")));

  d3.select("#space").call(d3.drag().on("drag", ({ dx, dy }) => turn(dx / 100, dy / 100)));
  onKeys(byId("space"), { ArrowLeft: () => turn(-0.15, 0), ArrowRight: () => turn(0.15, 0), ArrowUp: () => turn(0, -0.15), ArrowDown: () => turn(0, 0.15) });
  byId("animate").onclick = () => (timer ? pause() : animate());
  byId("compared").onchange = draw;
  slider.oninput = () => {
    const progress = slider.value;
    pause();
    if (!current?.curves) setCurrent(entry.takes.find((take) => take.curves));
    slider.value = progress;
    draw();
  };
  byId("step-through").onclick = () => (box.close(), timeline.show(entry.heard[0], entry.heard, entry.title));
  box.onclose = () => {
    pause();
    if (!byId("viewer").hidden) document.querySelectorAll("entry-picture").forEach((each) => each.connectedCallback());
  };
  addEventListener("resize", () => box.open && !byId("viewer").hidden && draw());
  return { open, play, close: () => box.close() };
})();
