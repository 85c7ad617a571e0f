// The table of regions, the choice of event, and the heading of the region that is shown.
/* global data, regions, byId, element, Watch, Grid, go, goToRegion, searchTerms, number, counted, percent, bounded */
/* global changePercent, nameColumn, changeColumns, callsChangeColumns, sortedBy, nextOrder */
/* exported RegionsPanel */

const FEW_REGIONS = 6;

function tagOf({ fails, status, oldName, isWithinNoise }) {
  return [
    { new: "new", vanished: "gone" }[status],
    oldName && "renamed",
    isWithinNoise && "within noise",
    fails && "fails",
  ]
    .filter(Boolean)
    .join(", ");
}

function regionRow(region, event) {
  const { name, calls, change } = region;
  const metric = region.metric(event);
  const row = { region, name, calls, metric, now: metric.cost(region.totals) };
  if (!change) return row;
  const old = change.status === "new" ? 0 : change.old[metric.index];
  return {
    ...row,
    old,
    unknown: "?",
    oldCalls: change.calls[0],
    calls: change.calls[1],
    oldName: change.oldName,
    isWithinNoise: change.isWithinNoise,
    tag: tagOf(change),
  };
}

function totalColumns(metric, rows) {
  const largest = rows.reduce((most, row) => Math.max(most, row.now), 1);
  const isBound = (row) => row.region.isUpperBound;
  const perCall = (row) => (row.calls > 0 && !row.region.hasCopies ? row.now / row.calls : 0);
  const rate = (row) => (row.metric.isRate ? row.metric.rate(row.region.totals) : 0);
  return [
    {
      title: metric.unit,
      key: "total",
      kind: "share",
      minWidth: metric.minWidth,
      value: (row) => row.now,
      share: (row) => row.now / largest,
      text: (row) => bounded(isBound(row), row.metric.amount(row.now)),
    },
    metric.isRate && { title: "rate", key: "rate", width: 7, value: rate, text: (row) => percent(rate(row), 1, 2) },
    metric.hasCalls && {
      title: "calls",
      key: "calls",
      extra: 1,
      value: (row) => row.calls,
      text: (row) => (row.calls < 0 ? "" : number(row.calls)),
    },
    metric.hasCalls && {
      title: "per call",
      key: "per-call",
      extra: 2,
      value: perCall,
      text: (row) => (perCall(row) ? bounded(isBound(row), row.metric.amount(perCall(row))) : ""),
    },
  ].filter(Boolean);
}

function eventOptions(metrics) {
  const option = (metric) => new Option([metric.name, metric.description].filter(Boolean).join(": "), metric.name);
  const derived = element("optgroup", "", ...metrics.filter((metric) => metric.isDerived).map(option));
  derived.label = "Derived";
  return [...metrics.filter((metric) => !metric.isDerived).map(option), ...(derived.children.length ? [derived] : [])];
}

function regionNotes({ region, metric, by, table, isCompared }) {
  const notes = [...region.notes];
  if (region.change?.oldName) notes.push(`it was named ${region.change.oldName}`);
  if (!by) notes.push("this region is gone: only the old side has it");
  else if (region.change?.status === "new") notes.push("this region is new, so it has nothing to be compared with");
  else if (region.change && !isCompared)
    notes.push(
      metric.isRate
        ? "a rate does not add up, so only the new side is shown"
        : `the old side has no ${metric.name}, so only the new side is shown`
    );
  return table?.caveat ? [...notes, table.caveat] : notes;
}

function totalText({ region, metric }) {
  const [{ now, old }, { calls }] = [regionRow(region, metric.name), region];
  const total = bounded(region.isUpperBound, metric.labelled(now));
  const rate = metric.isRate && `${metric.name} ${percent(metric.rate(region.totals), 1, 2)}`;
  const change = typeof old === "number" && !metric.isRate && (old === now ? "no change" : changePercent(old, now));
  return [total, rate, change, region.change?.isWithinNoise && "within noise", calls > 0 && counted(calls, "call")]
    .filter(Boolean)
    .join(" · ");
}

class RegionsPanel {
  watches = { events: new Watch(), rows: new Watch(), region: new Watch() };

  constructor() {
    this.grid = new Grid(byId("regions"), {
      open: (row) => goToRegion(row.name),
      sort: (column) => go({ "sort-regions": nextOrder(column, this.grid.order) }),
    });
    byId("event").addEventListener("change", (event) => go({ event: event.target.value }));
    byId("find-region").hidden = regions.length <= FEW_REGIONS;
    byId("regions-panel").hidden = regions.length === 1 && !data.verdict;
  }

  showRows({ state, metric }) {
    const terms = searchTerms(state["find-region"]);
    const all = regions.map((region) => regionRow(region, metric.name));
    const found = all.filter((row) => terms.every((term) => row.name.toLowerCase().includes(term)));
    const isCompared = data.verdict && !metric.isRate;
    const figures = isCompared
      ? [
          ...changeColumns(metric, { isBound: (row) => row.region.isUpperBound, extras: [1] }),
          ...callsChangeColumns(metric, 2),
        ]
      : totalColumns(metric, all);
    const columns = [nameColumn("region"), ...figures];
    const classOf = (row) => (row.region.change?.fails ? "fails" : "");
    this.grid.show({
      columns,
      ...sortedBy(found, columns, state["sort-regions"]),
      empty: "No region matches.",
      classOf,
    });
    byId("region-count").textContent = terms.length
      ? `${number(found.length)} of ${number(all.length)}`
      : number(all.length);
  }

  show(view) {
    const { state, region, metric } = view;
    if (this.watches.events.changed(region.metrics)) byId("event").replaceChildren(...eventOptions(region.metrics));
    byId("event").value = metric.name;
    byId("event").disabled = region.metrics.length < 2;
    if (!byId("regions-panel").hidden) {
      if (this.watches.rows.changed(metric.name, state["find-region"], state["sort-regions"])) this.showRows(view);
      this.grid.mark((row) => row.region === region, this.watches.region.changed(region));
    }
    byId("region-name").textContent = region.name;
    byId("region-total").textContent = totalText(view);
    byId("notes").replaceChildren(...regionNotes(view).map((note) => element("li", "", note)));
  }
}
