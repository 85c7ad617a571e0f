// Metrics, and numbers as the terminal writes them.
/* exported Metric, number, counted, percent, signed, changePercent, bounded */

const numberFormat = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const number = (value) => numberFormat.format(value);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (part, whole, digits = 1) => `${(whole ? (100 * part) / whole : 0).toFixed(digits)}%`;
const signed = (value) => (value > 0 ? "+" : "") + number(value);
const bounded = (isUpperBound, text) => (isUpperBound && text ? `≤${text}` : text);

function changePercent(old, now) {
  if (old === now) return "0%";
  if (!old || !now) return old ? "gone" : "new";
  const growth = (100 * (now - old)) / Math.abs(old);
  return `${growth > 0 ? "+" : ""}${growth.toFixed(Math.abs(growth) < 0.01 ? 4 : 2)}%`;
}

function weighed(weights, counts) {
  let sum = 0;
  for (let i = Math.min(weights.length, counts.length) - 1; i >= 0; i--) sum += weights[i] * counts[i];
  return sum;
}

// An event, or a figure derived from events. A rate has no cost of its own, so it stands for the misses that it counts.
class Metric {
  constructor({ name, description, weights, divisors }, index, all) {
    Object.assign(this, { name, description, weights, divisors, index, isRate: Boolean(divisors) });
    this.isDerived = this.isRate || weights.filter(Boolean).length > 1;
    this.unit = this.isRate ? weights.flatMap((weight, i) => (weight ? [all[i].name] : [])).join("+") : name;
  }

  cost(counts) {
    return weighed(this.weights, counts);
  }

  rate(counts) {
    return this.cost(counts) / (weighed(this.divisors, counts) || Infinity);
  }

  // For a list that has a count for each metric that adds up, as a frame's totals do. The events come first in it.
  pick(figures) {
    return this.isRate ? this.cost(figures) : (figures[this.index] ?? 0);
  }
}
