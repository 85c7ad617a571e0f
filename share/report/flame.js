// A flame graph that zooms, by mouse or by keyboard. Only frames that are wide enough to see are drawn.
/* exported FlameGraph */
"use strict";

class FlameGraph {
  static ROW = 20;
  static NARROWEST = 0.0012;

  constructor(element, describe, choose) {
    this.element = element;
    this.describe = describe;
    this.choose = choose;
    this.drawn = new Map();
    element.addEventListener("click", (event) => event.target.frame && this.zoom(event.target.frame));
    element.addEventListener("mouseover", (event) => event.target.frame && describe(event.target.frame));
    element.addEventListener("keydown", (event) => this.press(event));
  }

  // `rows` are [name, depth, total, change], parents first.
  show(rows, names, isDifferential) {
    const path = [];
    for (const [name, depth, total, change] of rows) {
      const parent = path[depth - 1];
      const last = parent?.children.at(-1);
      const start = last ? last.start + last.total : (parent?.start ?? 0);
      path[depth] = { name: names[name], depth, total, change, parent, start, children: [] };
      parent?.children.push(path[depth]);
    }
    this.isDifferential = isDifferential;
    this.root = this.zoomed = this.current = path[0];
    this.draw();
  }

  highlight(query) {
    this.query = query;
    this.draw();
  }

  zoom(frame) {
    this.zoomed = frame;
    this.current = frame;
    this.draw();
    this.describe(frame);
    this.choose(frame);
  }

  colorOf(frame) {
    if (this.isDifferential) {
      if (frame.change === 0) return "hsl(30 6% 84%)";
      return `hsl(${frame.change > 0 ? 2 : 218} 90% ${86 - 22 * Math.sqrt(Math.abs(frame.change))}%)`;
    }
    let hash = 7;
    for (const letter of frame.name) hash = (hash * 31 + letter.codePointAt(0)) % 9973;
    return `hsl(${14 + (hash % 34)} ${82 + (hash % 13)}% ${64 + (hash % 11)}%)`;
  }

  box(frame, left, width) {
    const box = document.createElement("div");
    box.frame = frame;
    box.className = "frame";
    box.classList.toggle("current", frame === this.current);
    box.classList.toggle("faded", Boolean(this.query) && !frame.name.toLowerCase().includes(this.query));
    box.textContent = width > 0.02 ? frame.name : "";
    box.style.cssText = `left:${100 * left}%;width:${100 * width}%;top:${frame.depth * FlameGraph.ROW}px`;
    box.style.background = this.colorOf(frame);
    this.drawn.set(frame, box);
    return box;
  }

  draw() {
    const boxes = document.createDocumentFragment();
    const whole = this.zoomed.total || 1;
    let deepest = 0;
    this.drawn.clear();
    for (let frame = this.zoomed.parent; frame; frame = frame.parent) boxes.append(this.box(frame, 0, 1));
    for (const waiting = [this.zoomed]; waiting.length; ) {
      const frame = waiting.pop();
      if (frame !== this.zoomed && frame.total / whole < FlameGraph.NARROWEST) continue;
      deepest = Math.max(deepest, frame.depth);
      boxes.append(this.box(frame, (frame.start - this.zoomed.start) / whole, frame.total / whole));
      waiting.push(...frame.children);
    }
    this.element.style.height = `${(deepest + 1) * FlameGraph.ROW}px`;
    this.element.replaceChildren(boxes);
  }

  press(event) {
    const siblings = this.current.parent?.children ?? [];
    const place = siblings.indexOf(this.current);
    const moves = {
      ArrowUp: this.current.parent,
      ArrowDown: this.current.children[0],
      ArrowLeft: siblings[place - 1],
      ArrowRight: siblings[place + 1],
    };
    if (event.key === "Enter") this.zoom(this.current);
    else if (event.key === "Escape") this.zoom(this.root);
    else if (event.key in moves) this.moveTo(moves[event.key]);
    else return;
    event.preventDefault();
  }

  moveTo(frame) {
    if (!frame) return;
    if (!this.drawn.has(frame)) return this.zoom(frame);
    this.drawn.get(this.current)?.classList.remove("current");
    this.current = frame;
    this.drawn.get(frame).classList.add("current");
    this.drawn.get(frame).scrollIntoView({ block: "nearest" });
    this.describe(frame);
  }
}
