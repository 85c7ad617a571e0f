// Starts the page, and hands each view to the panels.
/* global byId, follow, go, showVerdict, RegionsPanel, FlamePanel, RowsPanel, RelationsPanel, SourcePanel */
/* global listenToTheme, GrowthPanel */

// Each is a field of the address too.
const SEARCH_BOXES = ["search", "find-region"];

function listenToSearch(box) {
  // A search is one step of the history, however many letters it has.
  box.addEventListener("input", () => go({ [box.id]: box.value }, Boolean(box.defaultValue) && Boolean(box.value)));
  box.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    event.preventDefault();
    byId(box.getAttribute("aria-controls")).focus();
  });
}

// Panels above the focused one may grow or shrink, and the focused table may go away.
function keepingFocusInSight(change) {
  const focused = document.activeElement;
  const top = focused.getBoundingClientRect().top;
  change();
  if (!focused.matches("#details .grid, #flame")) return;
  const shown = focused.offsetParent ? focused : focused.closest("section");
  shown.focus({ preventScroll: true });
  if (top < innerHeight && shown.offsetParent) scrollBy(0, shown.getBoundingClientRect().top - top);
  (shown.querySelector(".cursor") ?? shown).scrollIntoView({ block: "nearest" });
}

// A link that names a region, a function or a file opens with that in sight.
function revealLinked({ state, missing }) {
  if (missing || state.region || state.function || state.file) byId("region").scrollIntoView();
}

function start() {
  listenToTheme();
  SEARCH_BOXES.map(byId).forEach(listenToSearch);
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input")) return;
    event.preventDefault();
    byId("search").focus();
  });
  showVerdict();
  const [regionsPanel, growthPanel] = [new RegionsPanel(), new GrowthPanel()];
  const detailPanels = [new RowsPanel(), new FlamePanel(), new SourcePanel(), new RelationsPanel()];
  const show = (view) => {
    for (const box of SEARCH_BOXES.map(byId)) {
      box.defaultValue = view.state[box.id] ?? "";
      if (box.value !== box.defaultValue) box.value = box.defaultValue;
    }
    byId("missing").textContent = view.missing || "";
    byId("details").hidden = byId("search").hidden = !view.by;
    if (view.by) for (const panel of detailPanels) panel.show(view);
    regionsPanel.show(view);
    growthPanel.show(view);
  };
  follow((view, isLinked) => {
    keepingFocusInSight(() => show(view));
    if (isLinked) revealLinked(view);
  });
}

start();
