// The list of documents, the open one, and the keyboard.
"use strict";

// As `.document` in review.css.
const DOCUMENT_HEIGHT = 52;
const ROWS_FOR_PAGE_KEY = 20;
const STATUS_WORDS = { review: "held back" };

const state = { batch: null, listed: [], list: null, opened: null, pages: null, records: null, findings: null };
const statusWord = (status) => STATUS_WORDS[status] ?? status;

function documentRow(index) {
  const listed = state.listed[index];
  const size = listed.status === "failed" ? "" : counted(listed.records, "record");
  const about = [statusWord(listed.status), listed.status === "review" ? counted(listed.findings, "finding") : size];
  const row = button(`document ${listed.status}`, () => openDocument(listed),
    element("span", "", listed.name), element("small", "", about.filter(Boolean).join(" · ")));
  return Object.assign(row, { title: `${listed.name}\n${listed.note}`.trim(), ariaCurrent: listed === state.opened });
}

function listDocuments() {
  const wanted = byId("filter").value.toLowerCase();
  state.listed = state.batch.documents.filter(({ name, status }) =>
    `${name} ${status} ${statusWord(status)}`.toLowerCase().includes(wanted));
  state.list = new LongList(byId("documents"), DOCUMENT_HEIGHT, state.listed.length, documentRow);
}

function showOnly(...nodes) {
  for (const id of ["leaf", "tabs", "records", "detail", "page-count"]) byId(id).replaceChildren();
  byId("page-number").value = "";
  byId("records").onscroll = null;
  byId("panel").replaceChildren(...nodes.filter(Boolean));
}

function showHeading(listed) {
  document.title = `${listed.name} · Rowsmith review`;
  history.replaceState(null, "", `#${encodeURIComponent(listed.name)}`);
  byId("name").textContent = listed.name;
  Object.assign(byId("status"), { className: `badge ${listed.status}`, textContent: statusWord(listed.status) });
  byId("facts").textContent = `${counted(listed.records, "record")} from ${counted(listed.pages, "page")}`;
}

async function openDocument(listed) {
  state.pages?.close();
  state.records?.close();
  Object.assign(state, { opened: listed, pages: null, records: null, findings: null });
  state.list.reveal(Math.max(0, state.listed.indexOf(listed)));
  showHeading(listed);
  const say = (text) => showOnly(element("p", "", text));
  say(listed.note);
  if (!listed.key) return;
  const word = state.batch.unprepared?.[listed.key];
  if (word) {
    const how = element("p", "", "This document is not prepared. Run this, then reload:");
    byId("panel").append(how, commandBox(`${state.batch.command} ${word}`));
    return;
  }
  const base = `documents/${listed.key}`;
  const about = await patiently(`${base}/about`, () => state.opened === listed && !state.pages, say);
  if (about?.damage) say(about.damage);
  else if (about) await showDocument(base, about);
}

async function showDocument(base, about) {
  const light = (spots, row) => {
    const [page, line] = spots[0] ?? Object.values(row.places)[0]?.[0] ?? [];
    return page ? pages.show(page, line, spots) : pages.clear();
  };
  const pick = ({ index, path, spot }) =>
    records.choose(index, path, (spots) => pages.show(spot[0], spot[1], spots));
  const jump = async ({ page, line, expected }) => {
    if (!page) return pages.open(pages.page, pages.part);
    const values = line ? await records.valuesOn(page, line, line) : [];
    const value = values.find(({ spot }) => expected && spot[6].includes(expected)) ?? values[0];
    if (value) return records.choose(value.index, value.path, (spots) => pages.show(page, line, spots, true));
    records.forget();
    return pages.show(page, line);
  };
  const records = new Records(base, about, light);
  const pages = new Pages(base, about, (...where) => records.valuesOn(...where), pick);
  const findings = new Findings(about, jump);
  Object.assign(state, { records, pages, findings });
  if (document.activeElement !== byId("filter")) byId("records").focus();
  await (about.findings.length && !about.acceptance ? findings.jump(0) : pages.open(1, 0));
}

function stepDocument(by) {
  const next = state.listed[state.listed.indexOf(state.opened) + by];
  if (next) openDocument(next);
}

const KEYS = {
  j: () => stepDocument(1),
  k: () => stepDocument(-1),
  n: () => state.findings?.jump(state.findings.current + 1),
  p: () => state.findings?.jump(Math.max(state.findings.current, 0) - 1),
  ArrowDown: () => state.records?.move(1, 0),
  ArrowUp: () => state.records?.move(-1, 0),
  ArrowRight: () => state.records?.move(0, 1),
  ArrowLeft: () => state.records?.move(0, -1),
  PageDown: () => state.records?.move(ROWS_FOR_PAGE_KEY, 0),
  PageUp: () => state.records?.move(-ROWS_FOR_PAGE_KEY, 0),
  End: () => state.records?.move(Infinity, 0),
  Home: () => state.records?.move(-Infinity, 0),
  "]": () => state.pages?.step(1),
  "[": () => state.pages?.step(-1),
  "+": () => state.pages?.zoomBy(1),
  "=": () => state.pages?.zoomBy(1),
  "-": () => state.pages?.zoomBy(-1),
  s: () => document.querySelector("main").classList.toggle("stacked"),
  "/": () => byId("filter").focus(),
  "?": () => byId("keys").showModal(),
};

function onKey(event) {
  const typing = event.target.matches("input, select");
  const entered = event.key === "Enter" && event.target === byId("filter");
  if (typing && (event.key === "Escape" || entered)) {
    event.preventDefault();
    byId("records").focus();
    if (entered && state.listed.length) openDocument(state.listed[0]);
  }
  const shortcut = event.metaKey || event.ctrlKey !== event.altKey;
  if (typing || shortcut || byId("keys").open || !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  KEYS[event.key]();
}

async function start() {
  const batch = (state.batch = await patiently("batch", () => true, (text) => showOnly(element("p", "", text))));
  const counts = new Map();
  for (const { status } of batch.documents) counts.set(status, (counts.get(status) ?? 0) + 1);
  byId("batch-title").textContent = batch.title;
  byId("batch-counts").textContent =
    [...counts].map(([status, count]) => `${count.toLocaleString("en")} ${statusWord(status)}`).join(" · ") || "No documents";
  listDocuments();
  addEventListener("keydown", onKey);
  byId("filter").oninput = listDocuments;
  byId("page-number").onchange = (event) => state.pages?.open(Math.round(event.target.value), 0);
  byId("keys").onclick = () => byId("keys").close();
  const buttons = { "page-before": "[", "page-after": "]", "zoom-out": "-", "zoom-in": "+", stack: "s", "show-keys": "?" };
  for (const [id, key] of Object.entries(buttons)) byId(id).onclick = KEYS[key];
  const named = (hash) => batch.documents.find(({ name }) => `#${encodeURIComponent(name)}` === hash);
  const first = named(location.hash) ?? batch.documents.find(({ name }) => name === batch.first) ?? batch.documents[0];
  if (first) await openDocument(first);
}

start();
