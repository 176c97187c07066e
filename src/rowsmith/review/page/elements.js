// The parts that the panes share. Text only ever enters the page as a text node.
"use strict";

// The page opens while later files are still being written.
const RETRY_MILLISECONDS = 1000;
const ROWS_BEYOND_VIEW = 10;

const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function button(className, onclick, ...children) {
  return Object.assign(element("button", className, ...children), { onclick });
}

// Resolves to null once the data is no longer wanted.
async function patiently(path, isWanted, onWait) {
  while (isWanted()) {
    try {
      const data = await source.data(path);
      return isWanted() ? data : null;
    } catch (error) {
      if (isWanted()) onWait(error.message);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
  }
  return null;
}

function commandBox(text) {
  const code = element("code", "", text);
  const copy = button("", async () => {
    getSelection().selectAllChildren(code);
    await navigator.clipboard.writeText(code.textContent);
    copy.textContent = "Copied";
  }, "Copy");
  return element("div", "command", code, copy);
}

// A list of any length, of which only the rows in view exist.
class LongList {
  constructor(scroller, rowHeight, count, makeRow, header = null) {
    Object.assign(this, { scroller, rowHeight, count, makeRow, header, range: "" });
    this.body = element("div", "long-list");
    this.body.style.height = `${count * rowHeight}px`;
    scroller.replaceChildren(...[header, this.body].filter(Boolean));
    scroller.scrollTo(0, 0);
    scroller.onscroll = () => this.draw(false);
    this.draw();
  }

  draw(always = true) {
    const first = Math.max(0, Math.floor(this.scroller.scrollTop / this.rowHeight) - ROWS_BEYOND_VIEW);
    const end = Math.min(this.count, first + Math.ceil(screen.height / this.rowHeight) + 2 * ROWS_BEYOND_VIEW);
    if (!always && this.range === `${first}-${end}`) return;
    this.range = `${first}-${end}`;
    this.body.style.paddingTop = `${first * this.rowHeight}px`;
    this.body.replaceChildren(...Array.from({ length: end - first }, (_, at) => this.makeRow(first + at)));
  }

  reveal(index) {
    const top = index * this.rowHeight;
    const room = this.scroller.clientHeight - (this.header?.offsetHeight ?? 0) - this.rowHeight;
    const { scrollTop } = this.scroller;
    if (top < scrollTop || top > scrollTop + room) this.scroller.scrollTop = top - room / 2;
    this.draw();
  }
}
