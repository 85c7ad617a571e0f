// What does not change as one moves about: the title, the verdict of a comparison, and the run's warnings.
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

function faultItem({ text, region, culprits = [] }) {
  const words = element(region === undefined ? "span" : "a", "", text);
  if (region !== undefined) {
    words.href = regionAddress(region);
    words.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      goToRegion(region);
      byId("region").scrollIntoView();
    });
  }
  const lines = culprits.map((culprit) =>
    element("code", "", culprit.length > CULPRIT_WIDTH ? `${culprit.slice(0, CULPRIT_WIDTH)}…` : culprit)
  );
  return element("li", "", words, ...lines);
}

const sideOf = (label, { title, facts }) => [
  element("dt", "", label),
  element("dd", "", element("code", "", title), element("span", "muted", facts.join(" · "))),
];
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
    element("h2", "", capitalised(verdict.text)),
    element("p", "", capitalised(verdict.movements)),
    ...foldedList(verdict.faults.map(faultItem), "problem"),
    element("dl", "", ...sideOf("old", verdict.old), ...sideOf("new", verdict.new))
  );
}
