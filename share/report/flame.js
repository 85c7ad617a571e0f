// The flame graph, which zooms by mouse or by keyboard. Only frames that are wide enough to see are drawn.
/* global byId, element, Watch, go, goToRow, searchTerms, searchedText, shortened, labelOf, counted, percent, changePercent */
/* exported FlamePanel */

class FlamePanel {
  static ROW = 20;
  static ROWS_IN_SIGHT = 20;
  static NARROWEST = 2; // pixels
  static LETTER = 7.3;
  watches = { graph: new Watch(), frames: new Watch(), selected: new Watch(), search: new Watch() };
  boxes = new Map();
  host = byId("flame");

  constructor() {
    this.host.addEventListener("click", ({ target }) => target.frame && this.open(target.frame));
    this.host.addEventListener("mouseover", ({ target }) => target.frame && this.describe(target.frame));
    this.host.addEventListener("mouseleave", () => this.describe(this.cursor));
    this.host.addEventListener("keydown", (event) => this.press(event));
    byId("reset").addEventListener("click", () => go({ zoom: "" }));
    addEventListener("resize", () => this.view && this.draw());
  }

  open(frame) {
    goToRow(frame, { zoom: frame.index });
  }

  total(frame) {
    return this.view.metric.pick(frame.totals);
  }

  change(frame) {
    const { metric, isCompared } = this.view;
    return isCompared ? [metric.pick(frame.old), metric.pick(frame.now)] : [0, 0];
  }

  delta(frame) {
    const [old, now] = this.change(frame);
    return now - old;
  }

  childrenOf(frame) {
    return frame.children.filter((child) => this.total(child) > 0).sort((a, b) => this.total(b) - this.total(a));
  }

  describe(frame) {
    const { metric, graph, isCompared } = this.view;
    const [old, now] = this.change(frame);
    const path = graph.flame.inferred && frame.parent ? "this path, as inferred," : "this path";
    const what = graph.flame.isByPath || !frame.parent ? path : "its own cost";
    const whole = frame.target && !frame.target.isUpperBound ? metric.cost(frame.target.inclusive) : 0;
    const figures = [
      metric.labelled(this.total(frame)),
      percent(this.total(frame), this.total(graph.flame.frames[0])),
      whole > this.total(frame) && `the function has ${metric.amount(whole)} over all paths`,
      metric.isRate && `${metric.name} ${percent(metric.rate(frame.totals), 1, 2)}`,
      old !== now &&
        `${what} ${metric.amount(old)} → ${metric.amount(now)}, ${metric.signed(now - old)} (${changePercent(old, now)})`,
      isCompared && old === now && graph.flame.isByPath && "no change",
    ];
    const facts = [frame.isInlined && "[inlined]", frame.target?.place].filter(Boolean).join(" ");
    const name = shortened(frame.name, Math.floor(this.host.clientWidth / FlamePanel.LETTER) - facts.length - 3);
    byId("flame-detail").replaceChildren(
      element("code", "", name, " ", element("span", "muted", facts)),
      element("span", "", figures.filter(Boolean).join(" · "))
    );
  }

  colorOf(frame) {
    if (this.view.isCompared) {
      const change = this.delta(frame) / this.largestDelta;
      const strength = Math.sqrt(Math.abs(change));
      return `hsl(${change > 0 ? 2 : 218} ${Math.min(250 * strength, 90)}% ${83 - 13 * strength}%)`;
    }
    let hash = 7;
    for (const letter of frame.name.slice(0, 80)) hash = (hash * 31 + letter.codePointAt(0)) % 9973;
    if (frame.isInlined) return `hsl(${160 + (hash % 30)} ${38 + (hash % 13)}% ${66 + (hash % 11)}%)`;
    return `hsl(${14 + (hash % 34)} ${82 + (hash % 13)}% ${64 + (hash % 11)}%)`;
  }

  box(frame, left, width, pixels) {
    const letters = Math.floor((width * pixels - 8) / FlamePanel.LETTER);
    const label = letters >= 4 && labelOf(frame.name, letters);
    const tag = frame.isInlined && label.length + 10 <= letters && " [inlined]";
    const box = element("div", "frame", label, tag);
    box.style.cssText = `left:${100 * left}%;width:${100 * width}%;top:${frame.depth * FlamePanel.ROW}px;--color:${this.colorOf(frame)}`;
    this.boxes.set(frame, Object.assign(box, { frame, title: frame.name }));
    return box;
  }

  draw() {
    const [boxes, pixels] = [document.createDocumentFragment(), this.host.clientWidth];
    const whole = this.total(this.zoomed) || 1;
    let deepest = 0;
    this.boxes.clear();
    for (let frame = this.zoomed.parent; frame; frame = frame.parent) boxes.append(this.box(frame, 0, 1, pixels));
    for (const waiting = [[this.zoomed, 0, 1]]; waiting.length; ) {
      const [frame, left, width] = waiting.pop();
      deepest = Math.max(deepest, frame.depth);
      boxes.append(this.box(frame, left, width, pixels));
      let next = left;
      for (const child of this.childrenOf(frame)) {
        const share = this.total(child) / whole;
        if (share * pixels >= FlamePanel.NARROWEST) waiting.push([child, next, share]);
        next += share;
      }
    }
    this.host.style.height = `${(deepest + 1) * FlamePanel.ROW}px`;
    this.host.replaceChildren(boxes);
    this.mark();
  }

  mark() {
    const terms = searchTerms(this.view.state.search);
    for (const [frame, box] of this.boxes) {
      frame.searched ??= searchedText(frame.name, frame.target?.place);
      box.classList.toggle("faded", !terms.every((term) => frame.searched.includes(term)));
      box.classList.toggle("chosen", Boolean(frame.target) && frame.target === this.view.selected);
      box.classList.toggle("cursor", frame === this.cursor);
    }
  }

  showNotes({ graph, metric, isCompared }) {
    const { colors, inferred, lacksCalls, omitted, frames } = graph.flame;
    const notes = [
      isCompared && colors,
      inferred ?? (lacksCalls ? "true stacks; raise `stacks` to see the calls that are left out" : "true stacks"),
      omitted && `${counted(omitted, "narrow frame")} left out`,
    ];
    byId("flame-note").textContent = [metric.unit, ...notes.filter(Boolean)].join(" · ");
    this.largestDelta = frames.reduce((largest, frame) => Math.max(largest, Math.abs(this.delta(frame))), 1);
  }

  widestFrameOf(target) {
    const frames = this.view.graph.flame.frames.filter((frame) => frame.target === target && this.total(frame) > 0);
    return frames.reduce((widest, frame) => (this.total(frame) > this.total(widest) ? frame : widest), frames[0]);
  }

  // The cursor, which the caption describes, goes to the zoomed frame, or to a function that has just been chosen.
  show(view) {
    const { graph, metric, isCompared, selected, state } = (this.view = view);
    const isNewGraph = this.watches.graph.changed(graph, metric, isCompared);
    const isNewZoom = this.watches.frames.changed(view.zoomed) || isNewGraph;
    const isNewChoice = this.watches.selected.changed(selected) || isNewGraph;
    const isNewSearch = this.watches.search.changed(state.search);
    if (isNewGraph) this.showNotes(view);
    if (!isNewZoom && !isNewChoice) return isNewSearch && this.mark();
    // A frame may have no cost in this event.
    this.zoomed = view.zoomed;
    while (this.zoomed.parent && !this.total(this.zoomed)) this.zoomed = this.zoomed.parent;
    this.cursor = (isNewChoice && selected && !this.zoomed.parent && this.widestFrameOf(selected)) || this.zoomed;
    if (!view.zoomed.parent && document.activeElement === byId("reset")) this.host.focus({ preventScroll: true });
    byId("reset").disabled = !view.zoomed.parent;
    if (isNewZoom) this.draw();
    else this.mark();
    this.describe(this.cursor);
    const rowsAbove = this.cursor === this.zoomed ? 3 : FlamePanel.ROWS_IN_SIGHT - 3;
    this.host.scrollTop = (this.cursor.depth - rowsAbove) * FlamePanel.ROW;
  }

  press(event) {
    const { cursor } = this;
    const siblings = cursor.parent ? this.childrenOf(cursor.parent) : [];
    const place = siblings.indexOf(cursor);
    const moves = {
      ArrowUp: cursor.parent,
      ArrowDown: this.childrenOf(cursor)[0],
      ArrowLeft: siblings[place - 1],
      ArrowRight: siblings[place + 1],
    };
    if (event.altKey) return;
    if (event.key === "Enter") this.open(cursor);
    else if (event.key === "Escape") go({ zoom: "" });
    else if (event.key in moves) this.moveTo(moves[event.key]);
    else return;
    event.preventDefault();
  }

  moveTo(frame) {
    if (!frame) return;
    if (!this.boxes.has(frame)) return this.open(frame);
    this.cursor = frame;
    this.mark();
    this.boxes.get(frame).scrollIntoView({ block: "nearest" });
    this.describe(frame);
  }
}
