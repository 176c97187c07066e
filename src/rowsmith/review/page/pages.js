// The document's side: a picture, a sheet's grid or a text file's lines, with marks on it.
// A spot is [page, line, x0, y0, x1, y1, text].
"use strict";

// As in rowsmith.core.page.
const SHEET_COLUMN_WIDTH = 100;
const ZOOM_STEP = 1.25;
const MOST_ZOOM = 4;
// In points: a mark stands a little clear of the print.
const MARGIN = 1.5;

const columnOf = (x) => Math.floor(x / SHEET_COLUMN_WIDTH);
const columnLetters = (at) => (at >= 26 ? columnLetters(Math.floor(at / 26) - 1) : "") + String.fromCharCode(65 + (at % 26));

class PictureLeaf {
  constructor(leaf, url) {
    this.leaf = leaf;
    const image = Object.assign(element("img"), { src: url, alt: "The page as printed" });
    this.node = element("div", "picture", image);
    this.node.style.aspectRatio = `${leaf.width} / ${leaf.height}`;
  }

  line(number) {
    const line = this.leaf.lines.find((other) => other.number === number);
    return line && this.box("line", [MARGIN, line.box[1], this.leaf.width - MARGIN, line.box[3]]);
  }

  value(spot) {
    return [this.box("value", spot.slice(2, 6))];
  }

  box(className, [x0, y0, x1, y1]) {
    const across = (points) => `${(100 * points) / this.leaf.width}%`;
    const down = (points) => `${(100 * points) / this.leaf.height}%`;
    const box = element("div", className);
    Object.assign(box.style, { left: across(x0 - MARGIN), width: across(x1 - x0 + 2 * MARGIN) });
    Object.assign(box.style, { top: down(y0 - MARGIN), height: down(y1 - y0 + 2 * MARGIN) });
    return this.node.appendChild(box);
  }
}

// A sheet or a text file. Its words are on the page already, so a mark is one of them.
class WordsLeaf {
  constructor(leaf) {
    this.lines = new Map();
    this.node = element("table", leaf.kind);
    const last = (line) => columnOf(line.words.at(-1)[2]) + 1;
    const columns = Math.max(0, ...leaf.lines.map(last));
    if (leaf.kind === "sheet") {
      const letters = Array.from({ length: columns }, (_, at) => element("th", "", columnLetters(at)));
      this.node.append(element("thead", "", element("tr", "", element("th"), ...letters)));
    }
    const body = this.node.appendChild(element("tbody"));
    for (const line of leaf.lines) {
      const row = body.appendChild(element("tr", "line", element("th", "", String(line.number))));
      const nodes = leaf.kind === "sheet" ? this.cells(row, line, columns) : this.words(row, line);
      this.lines.set(line.number, { row, nodes, words: line.words });
    }
  }

  cells(row, line, columns) {
    let next = 0;
    const fillTo = (column) => { for (; next < column; next++) row.append(element("td")); };
    const nodes = line.words.map(([text, x0, x1]) => {
      fillTo(columnOf(x0));
      const cell = row.appendChild(element("td", /^[-+]?[\d.,]+$/.test(text) ? "figure" : "", text));
      cell.colSpan = columnOf(x1) - columnOf(x0) + 1;
      next += cell.colSpan;
      return cell;
    });
    fillTo(columns);
    return nodes;
  }

  words(row, line) {
    const cell = row.appendChild(element("td"));
    let end = 0;
    return line.words.map(([text, x0, x1]) => {
      cell.append(" ".repeat(Math.max(0, Math.round(((x0 - end) * text.length) / (x1 - x0)))));
      end = x1;
      return cell.appendChild(element("span", "", text));
    });
  }

  line(number) {
    return this.lines.get(number)?.row;
  }

  // Pasted text is laid out anew before it is read, so a value is found by its words, then its box.
  value([, number, x0, , , , text]) {
    const { words = [], nodes = [] } = this.lines.get(number) ?? {};
    const pieces = text.split(" ");
    const distance = ([start]) => Math.abs(words[start][1] - x0);
    const runs = words.flatMap(([word], at) => {
      if (word.includes(text)) return [[at, at + 1]];
      return pieces.every((piece, step) => words[at + step]?.[0] === piece) ? [[at, at + pieces.length]] : [];
    });
    const found = runs.length ? nodes.slice(...runs.sort((a, b) => distance(a) - distance(b))[0]) : [];
    for (const node of found) node.classList.add("value");
    return found;
  }
}

class Pages {
  // `valuesOn(page, firstLine, lastLine)` gives the values printed there; `onPick` hears of a click on one.
  constructor(base, about, valuesOn, onPick) {
    Object.assign(this, { base, about, valuesOn, onPick, page: 1, part: 0, parts: 1, zoom: 1, turn: 0 });
    this.shown = null;
    this.holder = byId("leaf");
    this.say(about.trouble ? `${about.trouble} The records are shown without their pages.` : "");
    this.updateBar("");
  }

  close() {
    this.turn++;
    this.about = { pages: 0 };
  }

  say(text) {
    this.holder.replaceChildren(element("p", "notice", text));
    this.shown = null;
  }

  // Resolves to whether the leaf is on screen: a later request overtakes an earlier one.
  async open(page, part) {
    if (page < 1 || page > this.about.pages) return false;
    const turn = ++this.turn;
    if (this.shown && page === this.page && part === this.part) return true;
    const isWanted = () => turn === this.turn;
    const onWait = (message) => {
      Object.assign(this, { page, part, parts: 1 });
      this.say(message);
      this.updateBar("");
    };
    const leaf = await patiently(`${this.base}/page-${page}-${part}`, isWanted, onWait);
    if (!leaf) return false;
    const lines = leaf.lines.map((line) => line.number);
    const [values, url] = await Promise.all([
      this.valuesOn(page, lines[0], lines.at(-1)),
      leaf.kind === "picture" && source.picture(`${this.base}/page-${page}`),
    ]);
    if (!isWanted()) return false;
    Object.assign(this, { page, part, parts: leaf.parts });
    this.draw(url ? new PictureLeaf(leaf, url) : new WordsLeaf(leaf), values);
    this.updateBar([leaf.name, leaf.parts > 1 && `part ${part + 1} of ${leaf.parts}`].filter(Boolean).join(", "));
    return true;
  }

  draw(shown, values) {
    const [lines, marks] = [new Map(), new Map()];
    this.shown = shown;
    this.line = (number) => lines.get(number) ?? lines.set(number, shown.line(number)).get(number);
    this.marks = (spot) => marks.get(String(spot)) ?? [];
    for (const [kind, places] of [["left-out", this.about.leftOut], ["flagged", this.about.findings]]) {
      for (const place of places.filter((other) => other.page === this.page)) this.line(place.line)?.classList.add(kind);
    }
    for (const value of values) {
      if (marks.has(String(value.spot))) continue;
      marks.set(String(value.spot), shown.value(value.spot));
      for (const node of this.marks(value.spot)) node.onclick = () => this.onPick(value);
    }
    this.holder.replaceChildren(shown.node);
    this.holder.scrollTo(0, 0);
    this.zoomBy(0);
  }

  updateBar(remark) {
    const { pages } = this.about;
    Object.assign(byId("page-number"), { value: pages ? this.page : "", max: pages, disabled: !pages });
    byId("page-count").textContent = pages ? `of ${pages}${remark && ` · ${remark}`}` : "";
    byId("page-before").disabled = this.page === 1 && this.part === 0;
    byId("page-after").disabled = this.page >= pages && this.part === this.parts - 1;
  }

  step(by) {
    const part = this.part + by;
    return part >= 0 && part < this.parts ? this.open(this.page, part) : this.open(this.page + by, 0);
  }

  zoomBy(steps) {
    this.zoom = clamp(this.zoom * ZOOM_STEP ** steps, 1 / ZOOM_STEP ** 2, MOST_ZOOM);
    this.holder.style.setProperty("--zoom", this.zoom);
    this.holder.querySelector(".lit, .current")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  // Go to a line and light the spots; the line itself is marked where there are none, or on request.
  async show(page, line, spots = [], markLine = !spots.length) {
    const part = this.about.pictured || !line ? 0 : Math.floor((line - 1) / this.about.leafLines);
    if (!(await this.open(page, part))) return;
    this.clear();
    const lit = spots.flatMap(this.marks);
    const current = markLine && this.line(line);
    for (const node of lit) node.classList.add("lit");
    if (current) current.classList.add("current");
    (lit[0] ?? (current?.firstChild || current || null))?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  clear() {
    for (const node of this.holder.querySelectorAll(".lit, .current")) node.classList.remove("lit", "current");
  }
}
