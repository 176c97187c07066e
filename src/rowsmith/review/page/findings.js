// The panel above the records: findings, questions, checks, left-out lines, and what to do next.
"use strict";

// Longer lists grow by this many on request.
const LISTED_AT_ONCE = 100;

const placeOf = ({ page, line }) => [page && `Page ${page}`, line && `line ${line}`].filter(Boolean).join(", ");

function growing(items, make, atLeast = 0) {
  const list = element("div");
  const more = button("quiet", () => grow(LISTED_AT_ONCE), "Show more");
  function grow(by) {
    const start = list.children.length;
    for (const [at, item] of items.slice(start, start + by).entries()) list.append(make(item, start + at));
    more.hidden = list.children.length === items.length;
  }
  grow(Math.max(LISTED_AT_ONCE, atLeast));
  return [list, more];
}

class Findings {
  // `onJump(place)` goes to a page and line.
  constructor(about, onJump) {
    Object.assign(this, { about, onJump, current: -1 });
    const { findings, asks, checks, leftOut, warnings, acceptance, commands } = about;
    this.tabs = [
      acceptance && ["Accepted", acceptance.changes.length, () => this.acceptance()],
      findings.length && ["Findings", findings.length, () => this.findings()],
      asks.length && ["Questions", asks.length, () => this.questions()],
      ["Checks", checks.length, () => this.checks()],
      ["Left out", leftOut.length, () => this.leftOut()],
      warnings.length && ["Warnings", warnings.length, () => growing(warnings, (text) => element("p", "", text))],
      commands && ["Accept", null, () => this.accepting()],
    ].filter(Boolean);
    byId("tabs").replaceChildren(...this.tabs.map(([name, count]) => {
      const tab = button("tab", () => this.open(name), name, count !== null && element("span", "count", String(count)));
      return Object.assign(tab, { role: "tab" });
    }));
    this.open(this.tabs[0][0]);
  }

  open(name) {
    this.tabs.forEach(([other, , make], at) => {
      byId("tabs").children[at].ariaSelected = other === name;
      if (other === name) byId("panel").replaceChildren(...make().filter(Boolean));
    });
  }

  jump(index) {
    const { findings } = this.about;
    if (!findings.length) return;
    this.current = (index + findings.length) % findings.length;
    if (byId("panel").querySelectorAll(".finding").length <= this.current) this.open("Findings");
    const nodes = byId("panel").querySelectorAll(".finding");
    nodes.forEach((node, at) => { node.ariaCurrent = at === this.current; });
    nodes[this.current].scrollIntoView({ block: "nearest" });
    return this.onJump(findings[this.current]);
  }

  findings() {
    const figure = (finding, name) => element("span", name, element("small", "", name), finding[name]);
    return growing(this.about.findings, (finding, at) => button(
      "entry finding",
      () => this.jump(at),
      element("span", "what", element("small", "", [placeOf(finding), finding.cause].filter(Boolean).join(" · ")), finding.message),
      finding.difference && element("span", "figures", ...["expected", "found", "difference"].map((name) => figure(finding, name))),
    ), this.current + 1);
  }

  leftOut() {
    if (!this.about.leftOut.length) return [element("p", "", "No line with a date or an amount was left out.")];
    return growing(this.about.leftOut, (line) => button(
      "entry left-out",
      () => this.onJump(line),
      element("span", "what", element("small", "", `${placeOf(line)} · ${line.reason}`), line.text),
    ));
  }

  checks() {
    const { checks, proven } = this.about;
    const chips = checks.map(([name, passed, compared, failed]) => element(
      "span",
      `badge ${passed ? "verified" : failed ? "review" : "unproven"}`,
      `${name}: ${passed ? `${compared} passed` : failed ? `${failed} failed` : "nothing to compare"}`,
    ));
    return [element("p", "chips", ...chips), element("p", "", `Proven fields: ${proven.join(", ") || "none"}.`)];
  }

  questions() {
    const { asks, commands } = this.about;
    const result = element("div");
    const selects = asks.map(({ options }) => {
      const select = element("select", "", new Option("Choose…", ""), ...options.map((option) => new Option(...option)));
      select.onchange = () => {
        const words = selects.map(({ value }) => value).filter(Boolean);
        result.replaceChildren(words.length ? commandBox([commands.answer, ...words].join(" ")) : "");
      };
      return select;
    });
    const rows = asks.map(({ prompt, forLayout }, at) => element(
      "label",
      "entry",
      element("span", "what", element("small", "", `Remembered for this ${forLayout ? "layout" : "file"}`), prompt),
      selects[at],
    ));
    return [...rows, result];
  }

  accepting() {
    const { accept, workbook, correct } = this.about.commands;
    return [
      element("p", "", "To publish the records as they are:"),
      commandBox(accept),
      element("p", "", "Or write them to a workbook, correct it, and publish that:"),
      commandBox(workbook),
      commandBox(correct),
    ];
  }

  acceptance() {
    const { by, at, reason, changes } = this.about.acceptance;
    const text = (value) => (value === null ? "nothing" : typeof value === "string" ? value : JSON.stringify(value));
    const change = ({ record, field, before, after }) => element("div", "entry", element(
      "span",
      "what",
      element("small", "", [record ? `Record ${record} as read` : "New record", field].filter(Boolean).join(" · ")),
      `${text(before)} → ${text(after)}`,
    ));
    return [element("p", "", element("b", "", by), ` at ${at}: ${reason}`), ...growing(changes, change)];
  }
}
