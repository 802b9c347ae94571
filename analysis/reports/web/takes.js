// Takes: the data, the buttons that play them, and what is said about them. Users' text only ever goes in by .text().
const data = JSON.parse(document.getElementById("data").textContent);
const { takes, entries } = data;
takes.forEach((take, id) => Object.assign(take, { id, entry: entries[take.entry] }));
for (const take of takes) Object.assign(take, { parts: take.parts?.map((id) => takes[id]), sentence: takes[take.sentence] });
entries.forEach((entry, id) => Object.assign(entry, { id, takes: entry.takes.map((id) => takes[id]), heard: entry.heard.map((id) => takes[id]) }));

const GREY = "#8a909a", INK = "#1d2430", RED = "#c81e32";
const byId = (id) => document.getElementById(id);
const colourOf = (take) => take.entry?.colour ?? GREY;
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Seconds as m:ss or h:mm:ss. */
function clock(seconds, decimals = 0) {
  const ticks = Math.floor(seconds * 10 ** decimals + 1e-6), minutes = Math.floor(ticks / 10 ** decimals / 60);
  const rest = (ticks / 10 ** decimals - 60 * minutes).toFixed(decimals).padStart(decimals ? 3 + decimals : 2, "0");
  return minutes < 60 ? `${minutes}:${rest}` : `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:${rest}`;
}

const when = (take) => (take.start === undefined ? "remembered" : clock(take.start));
const sureness = (take) => (take.entry || take.given ? take.confidence : undefined);
const titleOf = (take) => take.entry?.title ?? `${take.stream} ${take.given ? `${take.given}, since dropped` : take.confidence === undefined ? "missed" : "unknown"}`;

const player = {
  audio: byId("player"),
  button: null,

  /** Play a sound. On the button that is playing, stop. */
  toggle(take, button) {
    const again = button && button === this.button;
    this.stop();
    if (again || !take.sound) return;
    this.mark(button);
    this.audio.src = take.sound;
    this.audio.play().catch((error) => error.name === "AbortError" || this.stop()); // the next click may cut it off
  },
  stop() {
    this.audio.pause();
    this.mark(null);
  },
  mark(button) {
    this.button?.setAttribute("aria-pressed", "false");
    this.button = button;
    button?.setAttribute("aria-pressed", "true");
  },
};
player.audio.onended = () => player.stop();

/** A sound's outline. With `word`, only that stretch of it is coloured. */
function drawOutline(svg, sound, word) {
  const bars = [...sound.outline].map(Number);
  const inWord = (place) => !word || Math.abs(sound.start + ((place + 0.5) / bars.length) * sound.seconds - (word.start + word.end) / 2) < (word.end - word.start) / 2;
  svg.attr("viewBox", `-1 -10 ${bars.length + 1} 20`).attr("preserveAspectRatio", "none");
  for (const inside of [false, true]) {
    const path = bars.map((height, place) => (inWord(place) === inside ? `M${place} ${-height - 0.5}V${height + 0.5}` : ""));
    svg.append("path").attr("class", inside ? "outline" : "outline rest").attr("d", path.join(""));
  }
}

/** <take-button take="ID" [in-sentence]> plays a sound, or shows a movement large. */
class TakeButton extends HTMLElement {
  connectedCallback() {
    const take = takes[this.getAttribute("take")], sentence = this.hasAttribute("in-sentence") && take.sentence;
    const shown = sentence || take, sure = sureness(take);
    if (this.firstChild || !(shown.outline || shown.curves)) return;
    const facts = [when(take), sentence ? "in its sentence" : sure !== undefined && `${Math.floor(100 * sure)}%`].filter(Boolean);
    const button = d3.select(this).append("button").style("--colour", colourOf(take));
    button.attr("class", "take").classed("sentence", !!sentence).classed("problem", !!take.problem);
    button.attr("aria-label", `Play ${titleOf(take)}, ${facts.join(", ")}${sentence || sure === undefined ? "" : " sure"}`);
    const svg = button.append("svg").attr("aria-hidden", true);
    button.append("span").text(facts.join(" · "));
    if (shown.outline) {
      drawOutline(svg, shown, sentence && take);
      button.attr("aria-pressed", false).property("disabled", !shown.sound).on("click", () => player.toggle(shown, button.node()));
    } else {
      drawSketch(svg, take);
      button.on("click", () => dialog.play(take));
    }
  }
}

function addTakeButtons(parent, take) {
  for (const each of take.parts ?? [take]) {
    for (const sentence of each.sentence ? [false, true] : [false]) {
      parent.append(() => d3.create("take-button").attr("take", each.id).attr("in-sentence", sentence ? "" : null).node());
    }
  }
}

/** All that is known of a take, in `parent`. Where it is `linked`, its time leads to the timeline. */
function describe(parent, take, linked) {
  const row = parent.html("").append("div").attr("class", "details").style("--colour", colourOf(take));
  addTakeButtons(row.append("div").attr("class", "takes"), take);
  const text = row.append("div"), line = text.append("p"), sure = sureness(take);
  if (take.start === undefined) line.append("span").text("Remembered from a lesson, and no event of this run");
  else if (linked) line.append("button").attr("class", "link").attr("data-show", take.id).attr("aria-label", `Show ${when(take)} in the timeline`).text(when(take));
  else line.append("span").text(`${clock(take.start, 2)} to ${clock(take.end, 2)}`);
  for (const each of [take, ...(take.parts ?? [])]) {
    const name = line.append(each.entry ? "button" : "span").text(titleOf(each));
    if (each.entry) name.attr("class", "link swatch").style("--colour", colourOf(each)).attr("data-open", each.entry.id).attr("data-take", each.id);
  }
  const facts = [
    take.label && `labelled “${take.label}”`,
    sure !== undefined && `${Math.floor(100 * sure)}% sure${take.given ? ` of ${take.stream} ${take.given} at the time` : ""}`,
    take.number !== undefined && `take ${take.number}`,
    take.recalled && `recalls ${take.recalled}`,
  ];
  line.append("span").attr("class", "facts").text(facts.filter(Boolean).join(", "));
  if (take.problem) text.append("p").attr("class", "reason").text(take.problem[0].toUpperCase() + take.problem.slice(1));
}

/** <take-details take="ID"> is filled in as it comes into sight, for a list may hold thousands. */
class TakeDetails extends HTMLElement {
  static watcher = new IntersectionObserver((changes) => changes.forEach((each) => each.isIntersecting && each.target.fill()), { rootMargin: "200px", scrollMargin: "200px" });
  static filled = 0;

  connectedCallback() {
    if (TakeDetails.filled++ < 300) this.fill();
    else TakeDetails.watcher.observe(this);
  }
  fill() {
    TakeDetails.watcher.unobserve(this);
    describe(d3.select(this), takes[this.getAttribute("take")], true);
  }
}
