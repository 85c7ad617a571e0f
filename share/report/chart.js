// A line chart in SVG, which is drawn anew for each width so that its text keeps its size.
/* exported Chart, shape, linearScale, logScale */

const CHART = { height: 210, top: 12, right: 14, bottom: 24, letter: 7.3 };

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// A scale has `share`, which maps a value to between 0 and 1, and `ticks`, which gives roughly the requested number of
// round values.
function linearScale(low, high) {
  const ticks = (count) => {
    const rough = Math.max((high - low) / count, 1);
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
    const first = Math.ceil(low / step);
    return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
  };
  return { share: (value) => (high > low ? (value - low) / (high - low) : 0.5), ticks };
}

function logScale(low, high) {
  const powers = linearScale(Math.log10(low), Math.log10(high));
  const ticks = (count) => {
    const whole = powers.ticks(count).map((power) => 10 ** power);
    if (high / low > 200) return whole;
    const decades = [-1, 0, 1, 2].map((more) => 10 ** (Math.ceil(Math.log10(low)) + more));
    const round = decades.flatMap((decade) => (high / low > 30 ? [1, 3] : [1, 2, 5]).map((factor) => factor * decade));
    return round.filter((value) => value >= Math.max(low, 1) && value <= high);
  };
  return { share: (value) => powers.share(Math.log10(value)), ticks };
}

class Chart {
  constructor(container) {
    this.container = container;
    new ResizeObserver(() => container.clientWidth !== this.width && this.draw()).observe(container);
  }

  // Each axis is a scale with `text`, for a tick. `marks` gets functions that place values, and returns the shapes.
  show(plot) {
    this.plot = plot;
    this.draw();
  }

  draw() {
    this.width = this.container.clientWidth;
    if (!this.plot || !this.width) return;
    const { across, up, marks, label } = this.plot;
    const levels = up.ticks(4);
    const left = 12 + CHART.letter * Math.max(...levels.map((level) => up.text(level).length), 1);
    const [right, bottom] = [this.width - CHART.right, CHART.height - CHART.bottom];
    const x = (value) => left + across.share(value) * (right - left);
    const y = (value) => bottom - up.share(value) * (bottom - CHART.top);
    const svg = shape("svg", { width: this.width, height: CHART.height, role: "group", "aria-label": label });
    for (const level of levels)
      svg.append(
        shape("line", { class: "level", x1: left, x2: right, y1: y(level), y2: y(level) }),
        shape("text", { x: left - 8, y: y(level) + 4, "text-anchor": "end" }, up.text(level))
      );
    let free = 0;
    for (const tick of across.ticks((right - left) / 110)) {
      const text = across.text(tick);
      const half = (CHART.letter * text.length) / 2;
      const middle = Math.min(x(tick), this.width - half);
      if (middle - half < free) continue;
      free = middle + half + CHART.letter;
      svg.append(shape("text", { x: middle, y: CHART.height - 6, "text-anchor": "middle" }, text));
    }
    svg.append(...marks(x, y, { top: CHART.top, bottom }));
    this.container.replaceChildren(svg);
  }
}
