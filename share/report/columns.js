// The columns that the tables share, and sorting by them. grid.js says what a column is; one with a `key` sorts.
/* global element, shortened, differences, number, percent, changePercent, bounded */
/* exported nameColumn, costColumns, changeColumns, callsChangeColumns, sortedBy, nextOrder */

const MAX_HINT = 24;
const ENOUGH_NAME = 44;

function nameSpans(row, room, hint = "") {
  const lead = row.lead ? shortened(row.lead, room >> 1) : "";
  const tag = row.tag ? `[${row.tag}]` : "";
  const left = (...texts) => texts.reduce((sum, text) => sum - (text ? text.length + 1 : 0), room);
  let place = row.place ? shortened(row.place, Math.min(room >> 1, 32)) : "";
  if (!row.hasNamesake && left(lead, tag, hint, place) < Math.min(row.name.length, ENOUGH_NAME)) place = "";
  // The name matters more than the tag, which the tooltip has too.
  const shownTag = left(lead, tag, hint, place) < Math.min(row.name.length, 16) ? "" : tag;
  return {
    lead,
    name: shortened(row.name, Math.max(left(lead, shownTag, hint, place), 8)),
    hint,
    tag: shownTag,
    place,
  };
}

// If shortening makes several visible names the same, each gets a hint with the words in which it differs.
function nameCells(rows, room) {
  const parts = rows.map((row) => nameSpans(row, room));
  for (const text of new Set(parts.map(({ name }) => name))) {
    const alike = rows.filter((row, i) => parts[i].name === text && !parts[i].hint);
    if (new Set(alike.map((row) => row.name)).size < 2) continue;
    const hints = differences(alike.map((row) => row.name));
    for (const row of alike)
      parts[rows.indexOf(row)] = nameSpans(
        row,
        room,
        `‹${shortened(hints.get(row.name), Math.min(room / 3, MAX_HINT) | 0)}›`
      );
  }
  return rows.map((row, i) => {
    const spans = Object.entries(parts[i]).map(([kind, text]) => text && element("span", kind, text));
    const facts = [row.tag && `[${row.tag}]`, row.oldName && `was ${row.oldName}`, row.at?.file ?? row.target?.path];
    for (const span of spans) if (span) span.title = [row.name, ...facts.filter(Boolean)].join("\n");
    return spans;
  });
}

// An own line sorts by its place.
const nameOf = (row) => (row.lead ? row.lead.replace(/\d+$/, (line) => line.padStart(9, "0")) : row.name);
const lengthOf = ({ lead = "", name, tag = "", place = "" }) =>
  lead.length + name.length + tag.length + place.length + 5;
const nameColumn = (title) => ({ title, key: "name", rises: true, value: nameOf, length: lengthOf, cells: nameCells });

// A cost, and beside it its share of the region; or for a rate, that rate.
function costColumns({ region, metric }, title, key, countsOf, options = {}) {
  const { isBound = () => false, isBlank = () => false, extra } = options;
  const total = metric.cost(region.totals);
  const value = (row) => metric.cost(countsOf(row));
  const shown = (row, text) => (isBlank(row) ? "" : bounded(isBound(row), text));
  const cost = {
    title,
    key,
    value,
    extra,
    minWidth: metric.minWidth,
    text: (row) => shown(row, metric.amount(value(row))),
  };
  const beside = { kind: "share", width: 7, extra: extra ? 5 : 1 };
  if (!metric.isRate) {
    const share = (row) => (total ? value(row) / total : 0);
    return [cost, { ...beside, title: "%", share, text: (row) => shown(row, percent(value(row), total)) }];
  }
  const share = (row) => metric.rate(countsOf(row));
  const text = (row) => (isBlank(row) && !countsOf(row).length ? "" : percent(share(row), 1, 2));
  return [cost, { ...beside, title: "rate", key: key && `${key}-rate`, extra, value: share, share, text }];
}

// For rows with `old` and `now`. Where `old` is null, it is not known.
function changeColumns(metric, { isBlank = () => false, isBound = () => false, extras = [] } = {}) {
  const delta = (row) => (row.old === null ? 0 : row.now - row.old);
  const shown = (text) => (row) => (isBlank(row) ? "" : text(row));
  const known = (text) => shown((row) => (row.old === null ? (row.unknown ?? "") : text(row)));
  const tone = (row) => (row.isWithinNoise ? 0 : delta(row));
  const growth = (row) => (delta(row) ? Math.abs(delta(row) / row.old) : 0);
  const percentText = (row) => (delta(row) ? changePercent(row.old, row.now) : "");
  const columns = [
    { title: `old ${metric.name}`, key: "old", value: (row) => row.old, text: known((row) => metric.amount(row.old)) },
    {
      title: "new",
      key: "new",
      value: (row) => row.now,
      text: shown((row) => bounded(isBound(row), metric.amount(row.now))),
    },
    {
      title: "change",
      key: "change",
      value: (row) => Math.abs(delta(row)),
      tone,
      text: known((row) => (delta(row) ? metric.signed(delta(row)) : "")),
    },
    {
      title: "%",
      key: "percent",
      value: growth,
      size: (row) => percentText(row).length,
      tone,
      text: known(percentText),
    },
  ];
  return columns.map((column, i) => ({ ...column, extra: extras[i], minWidth: column.size ? 0 : metric.minWidth }));
}

// For rows with `oldCalls` and `calls`, which are negative where they are not known.
function callsChangeColumns(metric, extra) {
  if (!metric.hasCalls) return [];
  const calls = (count) => (count < 0 ? "?" : number(count));
  const differs = (row) => row.oldCalls !== row.calls;
  const text = (row) =>
    differs(row) ? `${calls(row.oldCalls)} → ${calls(row.calls)}` : row.calls > 0 ? number(row.calls) : "";
  const size = (row) => (differs(row) ? 1e3 * (Math.abs(row.oldCalls) + 1) * (Math.abs(row.calls) + 1) : row.calls);
  return [{ title: "calls", key: "calls", extra, value: (row) => Math.abs(row.calls - row.oldCalls), size, text }];
}

// `sort` is a column's key, with "-" in front for the opposite of its usual order. Rows come in their default order.
function sortedBy(rows, columns, sort = "", usualKey = "") {
  const column = columns.find(({ key }) => key && key === sort.replace(/^-/, ""));
  if (!column) return { rows, order: { key: usualKey, rises: false } };
  const rises = Boolean(column.rises) !== sort.startsWith("-");
  const [values, sign] = [rows.map(column.value), rises ? 1 : -1];
  const indexes = [...rows.keys()].sort((a, b) => (values[a] === values[b] ? 0 : values[a] < values[b] ? -sign : sign));
  return { rows: indexes.map((index) => rows[index]), order: { key: column.key, rises } };
}

// The `sort` that a click on this column's heading asks for.
const nextOrder = (column, order) =>
  (order.key === column.key && order.rises === Boolean(column.rises) ? "-" : "") + column.key;
