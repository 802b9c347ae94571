// The repairs that the user has asked for, as commands. Each is checked against what those before it leave.
const plan = {
  /** Each is { verb, entry } and, as the verb needs, `other`, `takes` or `name`. */
  steps: [],

  /** The step by which an entry is no more, if there is one. */
  endOf: (entry) => plan.steps.find((step) => step.entry === entry && ["merge", "forget"].includes(step.verb)),
  hasLeft: (take) => plan.steps.some((step) => step.takes?.includes(take)),
  unlinked: (first, second) => plan.steps.some(({ verb, entry, other }) => verb === "unlink" && [first, second].every((each) => each === entry || each === other)),

  names() {
    const names = new Map(entries.map((entry) => [entry, entry.name]));
    for (const { verb, entry, other, name } of plan.steps) {
      if (verb === "merge" && !names.get(other)) names.set(other, names.get(entry));
      if (verb === "merge" || verb === "forget") names.delete(entry);
      if (verb === "name") names.set(entry, name);
    }
    return names;
  },

  /** Why `wordbind repair` would refuse a step, if it would. */
  objection({ verb, entry, name, takes: ticked }) {
    if (verb === "name") {
      const [holder] = [...plan.names()].find(([each, its]) => name && its === name && each !== entry && each.stream === entry.stream) ?? [];
      if (/[\0-\x1f\x85\u2028\u2029]/.test(name)) return "A name is one line of text.";
      if (holder) return `${holder.stream} ${holder.symbol} has that name already. Merge the two if they are the same.`;
    }
    if (ticked?.length === 0) return "Tick some takes first.";
    const left = entry.takes.filter((take) => !plan.hasLeft(take) && (verb !== "split" || entry.splittable.includes(take.number)));
    if (ticked?.some((take) => !left.includes(take))) return "A take that was found inside something longer can be dropped, but not split off.";
    if (ticked?.length >= left.length) return "The entry must keep a take. Forget it if none is right.";
  },

  add(step) {
    plan.steps.push(step);
    plan.show();
  },

  /** Concepts are named and pairs unlinked first, since other repairs may renumber the one and dissolve the other. */
  commands(steps) {
    const turn = ({ verb, entry }) => (entry.isConcept ? 0 : verb === "unlink" ? 1 : 2);
    return d3.sort(steps, turn).flatMap(({ verb, entry, other, name, takes: ticked }) => {
      const numbers = ticked?.map((take) => take.number);
      const rests = { name: [[name]], merge: [[other?.symbol]], unlink: [[other?.stream, other?.symbol]], split: [numbers], drop: numbers?.map((each) => [each]), forget: [[]] };
      return rests[verb].map((rest) => {
        const words = [byId("model").value, entry.stream, entry.symbol, ...rest].map(String);
        const options = [...(data.pipeline ? ["--pipeline", data.pipeline] : []), ...(words.some((word) => word.startsWith("-")) ? ["--"] : [])];
        return ["wordbind", "repair", verb, ...options, ...words].map(quoted).join(" ");
      });
    });
  },

  script: () => [data.madeBy, ...plan.commands(plan.steps)].filter(Boolean).join(" &&\n"),

  show() {
    const some = plan.steps.length > 0, names = plan.names();
    byId("planned").textContent = plan.steps.length;
    byId("commands").textContent = some ? plan.script() : "No repairs yet.";
    d3.selectAll("#copy, #download, .undo").property("disabled", !some);
    byId("copy").textContent = "Copy";
    d3.selectAll(".planned").remove();
    for (const card of document.querySelectorAll("[data-entry]")) {
      const entry = entries[card.dataset.entry];
      const notes = plan.steps.filter((step) => step.entry === entry).map(({ verb, other, takes: ticked }) =>
        verb === "name" ? `name “${names.get(entry) ?? ""}”` : [verb, ticked && counted(ticked.length, "take"), other && `${verb === "merge" ? "into" : "from"} ${other.title}`].filter(Boolean).join(" "));
      if (notes.length) d3.select(card).append("p").attr("class", "planned").text(`To do: ${[...new Set(notes)].join(", ")}`);
    }
  },

  start() {
    byId("model").oninput = plan.show;
    d3.selectAll(".undo").on("click.plan", () => (plan.steps.pop(), plan.show()));
    byId("copy").onclick = () => {
      getSelection().selectAllChildren(byId("commands"));
      // navigator.clipboard is withheld from a notebook's frame, and from a page on plain HTTP.
      byId("copy").textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
    };
    byId("download").onclick = () => {
      const href = `data:text/plain;charset=utf-8,${encodeURIComponent(`${plan.script()}\n`)}`; // a browser holds back a .sh file
      Object.assign(document.createElement("a"), { href, download: "repairs.txt" }).click();
    };
    plan.show();
  },
};

/** A word for a POSIX shell, in which nothing has a meaning. */
const quoted = (word) => (/^[\w./:@+,-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`);
