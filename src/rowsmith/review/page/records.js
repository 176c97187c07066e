// The records' side: a grid whose rows are loaded a chunk at a time.
"use strict";

// As `.row` in review.css.
const ROW_HEIGHT = 26;
const MOST_ITEM_VALUES = 60;

const own = (holder, key) => (Object.hasOwn(holder, key) ? holder[key] : undefined);
const columnPath = (path) => path.split("[")[0];

// Figures come as text, so that no digit is rounded on the way.
function shownValue(value, decimals) {
  const figure = decimals === null ? null : /^(-?\d+)(?:\.(\d*?)0*)?$/.exec(value);
  if (!figure) return String(value ?? "");
  const fraction = (figure[2] ?? "").padEnd(decimals, "0");
  return figure[1].replace(/\B(?=(\d{3})+$)/g, ",") + (fraction && `.${fraction}`);
}

class Records {
  // `onChoose(spots, row)` hears where the chosen value is printed.
  constructor(base, about, onChoose) {
    Object.assign(this, { base, about, onChoose, chunks: [], loading: [], chosen: null, open: true });
    this.flagged = new Set(about.findings.map(({ page, line }) => `${page}:${line}`));
    const holder = byId("records");
    const widths = about.columns.map(({ width }) => `${width + 2}ch`);
    holder.style.setProperty("--columns", [`${String(about.records).length + 3}ch`, ...widths].join(" "));
    holder.ariaRowCount = about.rows + 1;
    const names = about.columns.map((column) => this.cell("columnheader", column, column.name));
    const header = element("div", "row head", element("span", "number", "#"), ...names);
    header.role = "row";
    this.list = new LongList(holder, ROW_HEIGHT, about.rows, (index) => this.makeRow(index), header);
    if (!about.rows) holder.replaceChildren(element("p", "notice", "No records."));
    byId("detail").replaceChildren(about.rows ? "Choose a value, here or on the page." : "");
  }

  close() {
    this.open = false;
  }

  chunk(number) {
    this.loading[number] ??= patiently(`${this.base}/rows-${number}`, () => this.open, () => {}).then((rows) => {
      this.chunks[number] = rows ?? [];
      if (this.open) this.list.draw();
      return this.chunks[number];
    });
    return this.loading[number];
  }

  // Undefined until its chunk has come.
  row(index) {
    const number = Math.floor(index / this.about.chunkRows);
    this.chunk(number);
    return this.chunks[number]?.[index % this.about.chunkRows];
  }

  cell(role, column, text) {
    return Object.assign(element("span", column.decimals === null ? "" : "figure", text), { role, title: text });
  }

  makeRow(index) {
    const row = this.row(index);
    const node = Object.assign(element("div", "row"), { role: "row", ariaRowIndex: index + 2 });
    if (!row) return node;
    const spots = Object.values(row.places).flat();
    const isChosen = this.chosen?.index === index;
    node.classList.toggle("flagged", spots.some(([page, line]) => this.flagged.has(`${page}:${line}`)));
    node.classList.toggle("chosen", isChosen);
    node.append(element("span", "number", String(row.record)));
    for (const column of this.about.columns) {
      const cell = this.cell("gridcell", column, shownValue(own(row.values, column.name), column.decimals));
      cell.ariaSelected = isChosen && columnPath(this.chosen.path) === column.name;
      cell.onclick = () => this.choose(index, column.name);
      node.append(cell);
    }
    return node;
  }

  // Where several fields come from one spot, the one that it alone gives comes first.
  async valuesOn(page, first, last) {
    const values = [];
    for (const [number, lines] of this.about.chunks.entries()) {
      if (!lines[page] || lines[page][0] > last || lines[page][1] < first) continue;
      for (const [at, row] of (await this.chunk(number)).entries()) {
        for (const [path, spots] of Object.entries(row.places)) {
          for (const spot of spots.filter(([on, line]) => on === page && line >= first && line <= last)) {
            const digits = (text) => String(text).replace(/\.0+$|[^\p{L}\p{N}]/gu, "");
            const rank = 2 * spots.length - (digits(spot[6]).startsWith(digits(row.values[path])) ? 1 : 0);
            values.push({ index: number * this.about.chunkRows + at, path, spot, rank });
          }
        }
      }
    }
    return values.sort((a, b) => a.rank - b.rank);
  }

  async choose(index, path, onChoose = this.onChoose) {
    const chosen = (this.chosen = { index, path });
    await this.chunk(Math.floor(index / this.about.chunkRows));
    if (chosen !== this.chosen || !this.open) return;
    const row = this.row(index);
    const spots = own(row.places, path) ?? [];
    this.list.reveal(index);
    this.list.body.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.describe(row, spots);
    await onChoose(spots, row);
  }

  forget() {
    this.chosen = null;
    this.list.draw();
  }

  describe(row, spots) {
    const { index, path } = this.chosen;
    const printed = spots.length
      ? `printed as ${spots.map((spot) => `“${spot[6]}”`).join(" ")} on page ${spots[0][0]}, line ${spots[0][1]}`
      : "not printed in this row";
    const inner = Object.keys(row.values).filter((other) => other.startsWith(`${columnPath(path)}[`));
    const items = inner.slice(0, MOST_ITEM_VALUES).map((other) =>
      button(other === path ? "item chosen" : "item", () => this.choose(index, other), String(row.values[other])));
    const name = element("b", "", `Record ${row.record}, ${path}`);
    byId("detail").replaceChildren(element("div", "", name, `: ${printed}`), ...items);
  }

  move(down, across) {
    const { rows, columns } = this.about;
    if (!rows || !columns.length) return;
    const { index, path } = this.chosen ?? { index: -1, path: columns[0].name };
    const at = columns.findIndex((column) => column.name === columnPath(path));
    this.choose(clamp(index + down, 0, rows - 1), columns[clamp(at + across, 0, columns.length - 1)].name);
  }
}
