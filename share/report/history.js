// The page of a history: a chart for each region, in which a step leads to its lines. The address holds what is open,
// as in #region=parse&commit=1a2b3c4.
/* global byId, element, listenToTheme, Chart, shape, linearScale, Metric, changePercent, counted, number */

const data = JSON.parse(byId("data").textContent);
const metric = new Metric({ name: data.event, measuredIn: data.measuredIn, weights: [1] }, 0, []);
const CARDS_AT_A_TIME = 12;

const shortId = (commit) => data.commits[commit].id.slice(0, 7);
const readState = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const addressOf = (region, step) => `#${new URLSearchParams({ region: region.name, commit: shortId(step.commit) })}`;
const stepTitle = (step) => `${step.percent} ${shortId(step.commit)} ${data.commits[step.commit].subject}`;
const toneOf = (step) => (step.rises ? "grew" : "shrank");

function sourceLines({ context, firstLine, line, rises }) {
  const rows = context.map((text, i) =>
    element(
      "div",
      firstLine + i === line ? `cause ${toneOf({ rises })}` : "",
      element("span", "muted", String(firstLine + i).padStart(String(firstLine + context.length).length)),
      ` ${text}`
    )
  );
  const listing = element("pre", "", ...rows);
  listing.tabIndex = 0;
  return rows.length > 0 && listing;
}

function stepDetail(step) {
  const { id, date } = data.commits[step.commit];
  const origin = (line) => line.path && `${line.path}${line.rises ? "" : `, as it was in ${shortId(step.since)}`}`;
  return element(
    "div",
    "step-detail",
    element("p", "", `${metric.amount(step.old)} → ${metric.labelled(step.now)}`),
    element("p", "muted", `${id} · ${date.slice(0, 10)}`),
    ...step.notes.map((note) => element("p", "notes", note)),
    ...step.lines.flatMap((line) => [
      element("p", "", element("code", "", line.summary), line.isEdited && element("span", "muted", " edited")),
      origin(line) && element("p", "muted", origin(line)),
      sourceLines(line),
    ])
  );
}

// Between two commits that are not neighbours, nothing is known of the line, so it is dashed.
function trendLines(points, x, y) {
  const paths = { curve: "", "curve unknown": "" };
  points.slice(1).forEach(([commit, value], i) => {
    const [before, old] = points[i];
    paths[commit - before > 1 ? "curve unknown" : "curve"] += `M${x(before)},${y(old)}L${x(commit)},${y(value)}`;
  });
  const dots = points.map(([commit, value]) => `M${x(commit)},${y(value)}h0`).join("");
  return Object.entries({ ...paths, dots }).map(([kind, d]) => shape("path", { class: `${kind} series-0`, d }));
}

function troubleMarks(x, bottom) {
  return data.commits.flatMap(({ hasTrouble, status }, commit) => {
    if (!hasTrouble) return [];
    const title = shape("title", {}, `${shortId(commit)} ${status}`);
    return shape("path", { class: "trouble", d: `M${x(commit) - 3},${bottom - 3}l6,6m0,-6l-6,6` }, title);
  });
}

class Card {
  constructor(region) {
    this.region = region;
    const { name, points, steps, drift } = region;
    const [first, last] = [points[0][1], points.at(-1)[1]];
    const ends = `${metric.amount(first)} → ${metric.labelled(last)} · ${changePercent(first, last)}`;
    this.items = new Map();
    this.canvas = element("div", "chart");
    this.readout = element("p", "muted readout", steps.length ? counted(steps.length, "step") : "no step");
    this.node = element(
      "section",
      "card",
      element("div", "heading", element("h2", "", name), element("span", "muted", ends)),
      this.canvas,
      this.readout,
      this.stepList(steps),
      drift && element("p", "drift", `Drift: ${drift.text}`),
      drift && this.stepList(drift.largest)
    );
    new Chart(this.canvas).show(this.plot());
    this.canvas.addEventListener("pointermove", (event) => this.point(event));
  }

  stepList(steps) {
    const items = steps.map((step) => {
      const link = element(
        "a",
        "",
        element("b", toneOf(step), step.percent),
        stepTitle(step).slice(step.percent.length)
      );
      link.href = addressOf(this.region, step);
      this.items.set(step, element("li", "", link));
      return this.items.get(step);
    });
    return element("ul", "steps", ...items);
  }

  stepMark(step, x, y) {
    const dot = shape("circle", { cx: x(step.commit), cy: y(step.now), r: 6 }, shape("title", {}, stepTitle(step)));
    // The list below has the same links, for the keyboard.
    const attributes = { href: addressOf(this.region, step), tabindex: -1, "aria-label": stepTitle(step) };
    return shape("a", { ...attributes, class: `mark ${toneOf(step)}` }, dot);
  }

  // The axis spans at least 1%, so that noise looks flat.
  plot() {
    const { name, points, steps, drift } = this.region;
    const values = points.map(([, value]) => value).sort((a, b) => a - b);
    const margin = Math.max((values.at(-1) - values[0]) / 8, values[0] / 200, 1);
    return {
      label: `${metric.name} of ${name}, by commit`,
      across: { ...linearScale(0, data.commits.length - 1), text: shortId },
      up: {
        ...linearScale(Math.max(values[0] - margin, 0), values.at(-1) + margin),
        text: (value) => metric.amount(value),
      },
      marks: (x, y, { top, bottom }) => {
        this.x = x;
        const width = drift && x(drift.commit) - x(drift.since);
        return [
          drift ? shape("rect", { class: "drifting", x: x(drift.since), width, y: top, height: bottom - top }) : "",
          ...trendLines(points, x, y),
          ...troubleMarks(x, bottom),
          ...steps.map((step) => this.stepMark(step, x, y)),
        ];
      },
    };
  }

  point(event) {
    const distance = ([commit]) => Math.abs(this.x(commit) - event.clientX + this.canvas.getBoundingClientRect().left);
    const [commit, value] = this.region.points.reduce((best, point) =>
      distance(point) < distance(best) ? point : best
    );
    this.readout.textContent = `${metric.labelled(value)} in ${shortId(commit)} ${data.commits[commit].subject}`;
  }

  open(commit) {
    this.node.querySelector(".step-detail")?.remove();
    const step = commit && [...this.items.keys()].find((candidate) => shortId(candidate.commit) === commit);
    if (!step) return;
    this.items.get(step).append(stepDetail(step));
    this.items.get(step).scrollIntoView({ block: "nearest" });
  }
}

function movementOf({ points, steps, drift }) {
  const values = points.map(([, value]) => value).sort((a, b) => a - b);
  return [Number(steps.length > 0 || Boolean(drift)), (values.at(-1) - values[0]) / (values[0] || 1)];
}

const ranked = data.regions
  .map((region) => [...movementOf(region), region])
  .sort((a, b) => b[0] - a[0] || b[1] - a[1])
  .map((entry) => entry[2]);
const cards = new Map();
let room = CARDS_AT_A_TIME;

function showCards() {
  const state = readState();
  const terms = byId("find-region").value.toLowerCase().split(/\s+/);
  const found = ranked.filter(({ name }) => terms.every((term) => name.toLowerCase().includes(term)));
  const shown = found.filter((region, i) => i < room || region.name === state.region);
  for (const region of shown) if (!cards.has(region)) cards.set(region, new Card(region));
  const nodes = shown.map((region) => cards.get(region).node);
  const { children } = byId("cards");
  if (nodes.length !== children.length || nodes.some((node, i) => node !== children[i]))
    byId("cards").replaceChildren(...nodes);
  byId("more").hidden = found.length === shown.length;
  byId("more").textContent = `Show more: ${number(found.length - shown.length)} left`;
  byId("none").hidden = found.length > 0;
  return state;
}

function showAddress() {
  const state = showCards();
  for (const [region, card] of cards) card.open(region.name === state.region && state.commit);
}

function foldedItems(title, texts) {
  const list = element("ul", "", ...texts.map((text) => element("li", "", text)));
  return texts.length > 3 ? element("details", "", element("summary", "", counted(texts.length, title)), list) : list;
}

function start() {
  listenToTheme();
  byId("title").textContent = data.title;
  byId("heading").textContent = data.heading;
  const troubles = data.commits.flatMap(({ hasTrouble, status, subject }, commit) =>
    hasTrouble ? `${shortId(commit)} ${status}: ${subject}` : []
  );
  if (data.notes.length) byId("warnings").append(foldedItems("note", data.notes));
  if (troubles.length) byId("warnings").append(foldedItems("troubled commit", troubles));
  byId("find-region").hidden = ranked.length < 4;
  byId("find-region").addEventListener("input", showCards);
  byId("more").addEventListener("click", () => {
    room += CARDS_AT_A_TIME;
    showCards();
  });
  addEventListener("hashchange", showAddress);
  showAddress();
}

start();
