// A table that draws only the rows in sight, and fits its columns to its width. It is one stop for Tab.
//
// One column, the `subject`, takes the room that the others leave. Where that is too little to read, the columns with
// an `extra` rank go, the highest first, and then the subject gets a line of its own. A subject has `cells(rows, room)`,
// and may have `length(row)`.
// Any other column has `text(row)`, and a `width` or a `value(row)` whose largest has the longest text.
// Amounts in units do not grow so, and have a `minWidth`.
//
// Reading a size makes the browser lay the page out at once, which is most of what a sort costs. So sizes are kept,
// and `show` draws nothing: `mark` must follow it.
/* global element */
/* exported Grid */

class Grid {
  static LINE = 22;
  static SPACING = 2; // between columns, in characters
  static READABLE = 34; // characters
  static NARROW = 52;
  static SPARE_ROWS = 3;
  static MAX_HEIGHT = 400;

  // `sort(key)` is for tables whose headings are buttons.
  constructor(host, { open, sort }) {
    Object.assign(this, { host, open, sort, rows: [], columns: [], cursor: 0, top: 0, isChosen: () => false });
    this.head = element("div", "row head");
    this.body = element("div", "rows");
    this.ruler = element("span", "ruler", "0".repeat(100));
    this.head.role = "row";
    this.body.role = "rowgroup";
    Object.assign(host, { role: "grid", tabIndex: 0 });
    host.append(this.ruler, this.head, this.body);
    host.addEventListener("scroll", () => {
      this.top = host.scrollTop;
      if (this.isFitted && this.first !== this.firstToDraw()) this.draw();
    });
    host.addEventListener("keydown", (event) => event.target === host && this.press(event));
    this.body.addEventListener("click", (event) => this.click(event.target.closest(".row")));
    addEventListener("resize", () => {
      this.letters = this.isFitted = null;
      if (this.columns.length && host.clientWidth) this.mark(this.isChosen);
    });
  }

  // Starts at the top. `order` is {key, rises}, and `length` that of the longest subject that must not be cut.
  show({ columns, rows, order, empty = "none", length = 0, classOf = () => "" }) {
    Object.assign(this, { rows, order, empty, length, classOf, cursor: 0, isFitted: false });
    this.columns = columns.map((column) => ({ ...column, width: this.widthOf(column) }));
    const lengthOf = columns.find((column) => column.cells).length ?? (() => Infinity);
    this.readable = Math.min(
      rows.reduce((most, row) => Math.max(most, lengthOf(row)), 0),
      Grid.READABLE
    );
    this.host.ariaRowCount = rows.length + 1;
    this.host.scrollTo(0, (this.top = 0));
  }

  // With `reveals`, the first chosen row comes into sight, and gets the cursor.
  mark(isChosen = () => false, reveals = false) {
    this.isChosen = isChosen;
    const focusedKey = this.head.contains(document.activeElement) && document.activeElement.dataset.key;
    if (!this.isFitted) this.fit();
    const index =
      reveals && !(this.rows[this.cursor] && isChosen(this.rows[this.cursor])) ? this.rows.findIndex(isChosen) : -1;
    if (index >= 0) this.moveTo(index, true);
    else this.draw();
    if (focusedKey) this.head.querySelector(`[data-key="${focusedKey}"]`)?.focus({ preventScroll: true });
  }

  widthOf(column) {
    if (column.cells) return 0;
    let [longest, largest] = [null, -1];
    for (const row of column.width ? [] : this.rows) {
      const size = Math.abs((column.size ?? column.value)(row) || 0);
      if (size > largest) [longest, largest] = [row, size];
    }
    // One more is for a sign or a "≤", and two for the arrow of sorting.
    const width = column.width ?? (longest ? column.text(longest).length + 1 : 0);
    return Math.max(width, column.minWidth ?? 0, column.title.length + (column.key ? 2 : 0));
  }

  fit() {
    this.letters ??= Math.floor((100 * this.host.clientWidth) / this.ruler.getBoundingClientRect().width);
    const whole = this.letters - Grid.SPACING;
    const roomBeside = (columns) => columns.reduce((room, { width }) => room - (width && width + Grid.SPACING), whole);
    const fitting = (room) => {
      let columns = this.columns;
      for (let rank = 9; rank > 0 && roomBeside(columns) < room; rank--)
        columns = columns.filter(({ extra }) => extra !== rank);
      return columns;
    };
    this.shown = fitting(this.readable);
    const isStacked = !this.length && (whole < Grid.NARROW || roomBeside(this.shown) < this.readable);
    if (isStacked) this.shown = fitting(-Grid.SPACING);
    // Where the subject scrolls sideways, the figures before it stay at these places.
    let left = 0;
    for (const column of this.shown) [column.left, left] = [left, left + column.width + Grid.SPACING];
    this.room = isStacked ? whole : roomBeside(this.shown);
    this.rowHeight = isStacked ? 2 * Grid.LINE : Grid.LINE;
    this.host.classList.toggle("stacked", isStacked);
    this.host.style.setProperty("--row", `${this.rowHeight}px`);
    this.host.style.setProperty("--overflow", `${Math.max(this.length - this.room, 0)}ch`);
    this.body.style.height = `${Math.max(this.rows.length, 1) * this.rowHeight}px`;
    this.head.replaceChildren(...this.shown.map((column) => this.heading(column)));
    this.isFitted = true;
  }

  cell(column, role, ...children) {
    const cell = element("div", column.cells ? "subject" : `figure ${column.kind ?? ""}`, ...children);
    cell.role = role;
    if (column.width) cell.style.width = `${column.width + Grid.SPACING}ch`;
    if (this.length && column.width) cell.style.left = `${column.left}ch`;
    return cell;
  }

  heading(column) {
    if (!this.sort || !column.key) return this.cell(column, "columnheader", column.title);
    const button = element("button", "", column.title);
    button.dataset.key = column.key;
    button.addEventListener("click", () => this.sort(column));
    const cell = this.cell(column, "columnheader", button);
    if (this.order?.key === column.key) cell.ariaSort = this.order.rises ? "ascending" : "descending";
    return cell;
  }

  figure(column, row) {
    const cell = this.cell(column, "gridcell", column.text(row));
    if (column.share) cell.style.setProperty("--share", `${100 * column.share(row)}%`);
    if (column.tone?.(row)) cell.classList.add(column.tone(row) > 0 ? "grew" : "shrank");
    if (column.kind === "words") cell.title = cell.textContent;
    return cell;
  }

  firstToDraw() {
    return Math.max(Math.floor(this.top / this.rowHeight) - Grid.SPARE_ROWS, 0);
  }

  draw() {
    this.first = this.firstToDraw();
    const rows = this.rows.slice(
      this.first,
      this.first + Math.ceil(Grid.MAX_HEIGHT / this.rowHeight) + 2 * Grid.SPARE_ROWS
    );
    const subjects = this.shown.find((column) => column.cells).cells(rows, this.room);
    const drawn = rows.map((row, i) => {
      const cells = this.shown.map((column) =>
        column.cells ? this.cell(column, "gridcell", ...subjects[i]) : this.figure(column, row)
      );
      const [made, index] = [element("div", `row ${this.classOf(row)}`, ...cells), this.first + i];
      Object.assign(made, {
        id: `${this.host.id}-${index}`,
        role: "row",
        index,
        ariaRowIndex: index + 2,
        ariaSelected: this.isChosen(row),
      });
      made.classList.toggle("cursor", index === this.cursor);
      made.style.top = `${index * this.rowHeight}px`;
      return made;
    });
    this.body.replaceChildren(...(this.rows.length ? drawn : [element("p", "muted empty", this.empty)]));
    this.host.setAttribute("aria-activedescendant", `${this.host.id}-${this.cursor}`);
  }

  // The heading covers the top of the table.
  get sight() {
    return this.host.clientHeight - this.head.offsetHeight;
  }

  moveTo(index, centers = false) {
    this.cursor = Math.max(Math.min(index, this.rows.length - 1), 0);
    const top = this.cursor * this.rowHeight;
    const lowest = top + this.rowHeight - this.sight;
    const nearest = Math.min(Math.max(this.host.scrollTop, lowest), top);
    if (nearest !== this.host.scrollTop) this.host.scrollTop = centers ? (top + lowest) / 2 : nearest;
    this.top = this.host.scrollTop;
    this.draw();
  }

  click(made) {
    // Dragging over text selects it, and drawing anew would lose that.
    if (!made || !getSelection().isCollapsed) return;
    this.cursor = made.index;
    this.draw();
    this.open(this.rows[made.index]);
  }

  press(event) {
    const page = Math.floor(this.sight / this.rowHeight);
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity }[
      event.key
    ];
    if (event.altKey || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (step) this.moveTo(this.cursor + step);
    else if (this.rows.length) this.open(this.rows[this.cursor]);
  }
}
