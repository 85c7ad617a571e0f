// How the region that is shown grows with its size: its total and its fastest lines, on logarithmic axes.
/* global data, regions, byId, element, Watch, Chart, shape, logScale, number, go, goToRegion, regionAddress */
/* exported GrowthPanel */

function curve(points, series, x, y) {
  const path = points.map(([size, cost]) => `${x(size)},${y(cost)}`).join(" ");
  return shape("polyline", { class: `curve series-${series}`, points: path });
}

function sizeMark({ size, region, cost }, view, x, y) {
  const label = `${number(size)}: ${view.metric.labelled(cost)}`;
  const dot = shape("circle", { cx: x(size), cy: y(cost), r: 5 }, shape("title", {}, label));
  const attributes = { href: regionAddress(region), "aria-label": label, class: "mark series-0" };
  const mark = shape("a", region === view.region.name ? { ...attributes, "aria-current": "true" } : attributes, dot);
  mark.addEventListener("click", (event) => {
    event.preventDefault();
    goToRegion(region);
  });
  return mark;
}

function lineItem(line, series, largest) {
  const button = element("button", "", line.text);
  button.addEventListener("click", () => {
    go({ region: largest, by: "own", function: line.function, in: "", zoom: "", file: line.file, line: line.line });
    byId("region").scrollIntoView();
  });
  return element("li", `series-${series}`, line.line ? button : line.text);
}

class GrowthPanel {
  watch = new Watch();
  chart = new Chart(byId("growth-chart"));

  plot(view, members, lines) {
    const totals = members.filter((member) => member.cost > 0);
    const curves = [totals.map(({ size, cost }) => [size, cost]), ...lines.map((line) => line.points)].map((points) =>
      points.filter(([, cost]) => cost > 0)
    );
    const costs = curves.flat().map(([, cost]) => cost);
    const sizes = members.map((member) => member.size);
    byId("growth-chart").hidden = !costs.length;
    if (!costs.length) return;
    this.chart.show({
      label: `${view.metric.name} by size`,
      across: { ...logScale(sizes[0] / 1.1, sizes.at(-1) * 1.1), ticks: () => sizes, text: number },
      up: {
        ...logScale(Math.min(...costs) / 1.6, Math.max(...costs) * 1.6),
        text: (cost) => view.metric.amount(cost),
      },
      marks: (x, y) => [
        ...curves.map((points, series) => curve(points, series, x, y)),
        ...totals.map((member) => sizeMark(member, view, x, y)),
      ],
    });
  }

  show(view) {
    const { region, metric } = view;
    if (!this.watch.changed(region, metric)) return;
    const family = data.families.find(({ members }) => members.some((member) => member.region === region.name));
    byId("growth-panel").hidden = !family;
    if (!family) return;
    const { text = `${metric.name} by size`, lines = [] } = family.events[metric.name] ?? {};
    const totalsOf = new Map(regions.map(({ name, totals }) => [name, totals]));
    const members = family.members.map((member) => ({ ...member, cost: metric.cost(totalsOf.get(member.region)) }));
    byId("growth-name").textContent = `${family.name}: ${text}`;
    byId("growth-lines").replaceChildren(
      element("li", "series-0", "the whole region"),
      ...lines.map((line, i) => lineItem(line, i + 1, members.at(-1).region))
    );
    this.plot(view, members, lines);
  }
}
