// The parts of the page that are the same in every view: the title, the verdict of a comparison, and the run's warnings.
/* global data, byId, element, counted, regionAddress, goToRegion */
/* exported showVerdict */

const ITEMS_IN_SIGHT = 3;
const CULPRIT_WIDTH = 200;

// A long list keeps its first items in sight, and folds the others.
function foldedList(items, noun) {
  const rest = items.slice(ITEMS_IN_SIGHT);
  const fold =
    rest.length > 0 &&
    element("details", "", element("summary", "", counted(rest.length, `more ${noun}`)), element("ul", "", ...rest));
  return items.length ? [element("ul", "", ...items.slice(0, ITEMS_IN_SIGHT)), fold].filter(Boolean) : [];
}

function linkTo(region) {
  const link = Object.assign(element("a", "", region), { href: regionAddress(region) });
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    goToRegion(region);
    byId("region").scrollIntoView();
  });
  return link;
}

// Each cause takes one line, and only the first is unfolded.
function faultItem({ text, region, culprits = [] }, index) {
  const words = region === undefined ? [text] : [linkTo(region), `: ${text}`];
  const lines = culprits.map((culprit) =>
    element("code", "", culprit.length > CULPRIT_WIDTH ? `${culprit.slice(0, CULPRIT_WIDTH)}…` : culprit)
  );
  if (!lines.length) return element("li", "", ...words);
  const fold = Object.assign(element("details", "", element("summary", "", ...words), ...lines), { open: index === 0 });
  return element("li", "folded", fold);
}

const sideOf = (label, { title, facts }) =>
  element("span", "", `${label} `, element("code", "", title), " ", element("span", "muted", facts.join(" · ")));
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

function showVerdict() {
  const { verdict } = data;
  byId("title").textContent = data.title;
  byId("command").textContent = byId("command").title = data.command;
  const warnings = [...(verdict?.notes ?? []), ...data.warnings].map((text) => element("li", "", text));
  byId("warnings").append(...foldedList(warnings, "note"));
  if (!verdict) return;
  Object.assign(byId("verdict"), { hidden: false, className: verdict.kind });
  byId("verdict").append(
    element(
      "div",
      "heading",
      element("h2", "", capitalised(verdict.text)),
      element("span", "muted", verdict.movements)
    ),
    ...foldedList(verdict.faults.map(faultItem), "problem"),
    element("p", "sides", sideOf("old", verdict.old), sideOf("new", verdict.new))
  );
}
