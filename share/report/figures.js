// Metrics, and numbers as the terminal writes them.
/* exported Metric, number, counted, percent, changePercent, bounded */

const numberFormat = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const number = (value) => numberFormat.format(value);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (part, whole, digits = 1) => `${(whole ? (100 * part) / whole : 0).toFixed(digits)}%`;
const bounded = (isUpperBound, text) => (isUpperBound && text ? `≤${text}` : text);

function changePercent(old, now) {
  if (old === now) return "0%";
  if (!old || !now) return old ? "gone" : "new";
  const growth = (100 * (now - old)) / Math.abs(old);
  return `${growth > 0 ? "+" : ""}${growth.toFixed(Math.abs(growth) < 0.01 ? 4 : 2)}%`;
}

const ROUNDED_FROM = 10000;
const MULTIPLES = { bytes: [1024, "B", "KiB", "MiB", "GiB", "TiB"], ns: [1000, "ns", "µs", "ms", "s"] };

function inUnits(value, [step, ...symbols]) {
  if (Math.abs(value) < ROUNDED_FROM) return `${number(value)} ${symbols[0]}`;
  const power = symbols.findLastIndex((_, i) => step ** i <= Math.abs(value));
  const scaled = value / step ** power;
  return `${scaled.toFixed(Math.abs(scaled) < 10 ? 2 : Number(Math.abs(scaled) < 100))} ${symbols[power]}`;
}

function weighed(weights, counts) {
  let sum = 0;
  for (let i = Math.min(weights.length, counts.length) - 1; i >= 0; i--) sum += weights[i] * counts[i];
  return sum;
}

// An event, or a figure derived from events. A rate has no cost of its own, so the misses that it counts serve as its
// cost.
class Metric {
  constructor({ name, description, measuredIn, hasCalls, isSparse, weights, divisors }, index, all) {
    Object.assign(this, {
      name,
      description,
      measuredIn,
      hasCalls,
      isSparse,
      weights,
      divisors,
      index,
      isRate: Boolean(divisors),
    });
    this.isDerived = this.isRate || weights.filter(Boolean).length > 1;
    this.minWidth = measuredIn ? "+1023 KiB".length : 0;
    this.unit = this.isRate ? weights.flatMap((weight, i) => (weight ? [all[i].name] : [])).join("+") : name;
  }

  cost(counts) {
    return weighed(this.weights, counts);
  }

  amount(value) {
    return this.measuredIn ? inUnits(value, MULTIPLES[this.measuredIn]) : number(value);
  }

  signed(value) {
    return (value > 0 ? "+" : "") + this.amount(value);
  }

  // An amount with what it counts: "1,234 Ir", "1.18 MiB" or "1.18 MiB peak".
  labelled(value) {
    if (this.unit === "blocks") return counted(value, "block");
    return this.unit === this.measuredIn ? this.amount(value) : `${this.amount(value)} ${this.unit}`;
  }

  rate(counts) {
    return this.cost(counts) / (weighed(this.divisors, counts) || Infinity);
  }

  // For a list that has a count for each metric that adds up, as a frame's totals do. The events come first in it.
  pick(figures) {
    return this.isRate ? this.cost(figures) : (figures[this.index] ?? 0);
  }
}
