// Starting the page, and the links between its parts.
customElements.define("take-button", TakeButton);
customElements.define("take-details", TakeDetails);
customElements.define("entry-picture", EntryPicture);
timeline.start();
if (byId("repairs")) plan.start();

document.addEventListener("click", (event) => {
  const target = event.target.closest("a[href^='#'], [data-open], [data-show], button[data-takes]");
  if (!target) return;
  if (target.dataset.open) return dialog.open(entries[target.dataset.open], takes[target.dataset.take]);
  dialog.close();
  if (target.hash) {
    if (location.href.startsWith("about:")) event.preventDefault(); // in a notebook's frame, it would load the notebook
    return byId(target.hash.slice(1)).scrollIntoView();
  }
  const list = target.closest("[data-takes]")?.dataset, others = list && JSON.parse(list.takes).map((id) => takes[id]);
  timeline.show(takes[target.dataset.show] ?? others[0], others, list?.title);
});
