// The analyst's page. Whatever comes from a document or its name is only ever set as text.

const POLL_MS = 600;
const RECONNECT_MS = 3000;
// Browsers open six connections to a host, and the list needs one of them.
const UPLOADS_AT_ONCE = 3;
const FINDINGS_SHOWN = 2;
const WORDS = {
  waiting: "Waiting", sending: "Sending", queued: "Queued", running: "Reading",
  verified: "Verified", unproven: "Unproven", review: "Held back", failed: "Failed", accepted: "Accepted",
};
// A last sentence that names an option. This page asks the question instead.
const COMMAND_LINE_ADVICE = /\. [^.]* --[a-z][^.]*\.$/;
const UNFINISHED = ["waiting", "sending", "queued", "running"];

const byId = (id) => document.getElementById(id);
const stamp = (id) => byId(id).content.firstElementChild.cloneNode(true);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// `uploads` are the files that the service does not have yet.
const state = { batch: "", classes: [], jobs: [], uploads: [], rows: new Map(), asked: 0, timer: 0, lost: false };

function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function complain(message) {
  Object.assign(byId("trouble"), { textContent: message, hidden: !message });
}

async function call(path, { json, ...options } = {}) {
  const sent = json && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(json) };
  const reply = await fetch(path, sent ?? options).catch(() => {
    throw new Error("The service does not answer.");
  });
  if (reply.ok) return reply.status === 204 ? null : reply.json();
  if (reply.status === 401) showDesk(false);
  const problem = await reply.json().catch(() => ({ message: `The service answered ${reply.status}.` }));
  throw Object.assign(new Error(problem.message), { status: reply.status, wait: reply.headers.get("Retry-After") });
}

function showDesk(signedIn) {
  byId("desk").hidden = !signedIn;
  byId("sign-in").hidden = signedIn;
}

// Sending

function take(files) {
  for (const file of files) state.uploads.push({ file, name: file.name, status: "waiting" });
  if (!byId("class").value) byId("class").focus();
  sendWaiting();
}

function sendWaiting() {
  const having = (status) => state.uploads.filter((upload) => upload.status === status);
  for (const upload of having("waiting")) {
    upload.class ||= byId("class").value;
    if (upload.class && having("sending").length < UPLOADS_AT_ONCE) send(upload);
  }
  draw();
}

async function send(upload) {
  upload.status = "sending";
  const body = new FormData();
  for (const [name, value] of Object.entries({ class: upload.class, batch: state.batch, file: upload.file })) {
    body.append(name, value);
  }
  try {
    const job = await call("/jobs", { method: "POST", body });
    if (!state.jobs.some(({ id }) => id === job.id)) state.jobs.push(job);
    forget(upload);
    refresh();
  } catch (error) {
    if (error.status === 429) await pause(1000 * error.wait);
    Object.assign(upload, error.status === 429 ? { status: "waiting" } : { status: "failed", error: error.message });
  }
  sendWaiting();
}

function forget(upload) {
  state.uploads = state.uploads.filter((other) => other !== upload);
}

async function refresh() {
  clearTimeout(state.timer);
  const asked = ++state.asked;
  const jobs = await call(`/jobs?batch=${state.batch}`).catch((error) => error);
  if (asked !== state.asked || jobs.status === 401) return;
  const lost = jobs instanceof Error;
  if (lost || state.lost) complain(lost ? `${jobs.message} Trying again.` : "");
  Object.assign(state, { lost, jobs: lost ? state.jobs : jobs });
  draw();
  if (lost || jobs.some(({ status }) => UNFINISHED.includes(status))) {
    state.timer = setTimeout(refresh, lost ? RECONNECT_MS : POLL_MS);
  }
}

// Drawing

function draw() {
  const all = [...state.jobs, ...state.uploads];
  const done = all.filter(({ status }) => !UNFINISHED.includes(status));
  const unsorted = state.uploads.some((upload) => !upload.class);
  byId("batch").hidden = !all.length;
  byId("progress-text").textContent = unsorted
    ? "Choose the kind of document to begin"
    : `${done.length.toLocaleString("en")} of ${counted(all.length, "document")} read`;
  Object.assign(byId("progress"), { max: all.length || 1, value: done.length });
  byId("counts").textContent = Object.entries(Object.groupBy(done, ({ status }) => status))
    .map(([status, group]) => `${group.length} ${WORDS[status].toLowerCase()}`).join(" · ");
  const [soonest] = state.jobs.map(({ expires }) => expires).filter(Boolean).sort();
  const when = soonest && new Date(soonest).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  byId("expiry").textContent = when ? `The service keeps these until ${when}.` : "";
  byId("new-batch").hidden = done.length < all.length;
  drawDownloads();
  drawRows(all);
}

function drawDownloads() {
  const groups = Object.entries(Object.groupBy(state.jobs.filter((job) => job.published), (job) => job.class));
  const links = groups.map(([name, jobs]) => {
    const rows = counted(jobs.reduce((sum, job) => sum + job.records, 0), "row");
    const href = `/export?${new URLSearchParams({ batch: state.batch, class: name })}`;
    const text = `Download ${groups.length > 1 ? name : "the"} workbook (${rows})`;
    return make("a", { className: "primary", href, download: "" }, text);
  });
  const shown = [...byId("downloads").children];
  if (links.length !== shown.length || links.some((link, at) => !link.isEqualNode(shown[at]))) {
    byId("downloads").replaceChildren(...links);
  }
}

// A row is made anew only when its document changes, so a form that is being filled in stays.
function drawRows(all) {
  const rows = new Map();
  const first = new Map();
  for (const item of all) {
    const original = item.sha256 && first.get(`${item.class} ${item.sha256}`);
    if (!original) first.set(`${item.class} ${item.sha256}`, item.name);
    const signature = JSON.stringify([item, original]);
    const old = state.rows.get(item.id ?? item);
    rows.set(item.id ?? item, old?.signature === signature ? old : { signature, node: rowOf(item, original) });
  }
  for (const [key, row] of state.rows) if (rows.get(key) !== row) row.node.remove();
  state.rows = rows;
  let next = byId("documents").firstElementChild;
  for (const { node } of rows.values()) {
    if (node === next) next = next.nextElementSibling;
    else byId("documents").insertBefore(node, next);
  }
}

function rowOf(item, original) {
  const row = Object.assign(stamp("document"), { className: item.status });
  const part = (name) => row.querySelector(`.${name}`);
  const read = item.published || item.status === "review";
  part("badge").append(WORDS[item.status]);
  part("name").append(item.name);
  if (read) part("facts").append(`${counted(item.records, "row")} from ${counted(item.pages, "page")}`);
  part("notes").append(...notesOf(item, original).map((note) => make("p", {}, note)));
  const path = `/jobs/${item.id}`;
  if (read) part("actions").append(make("a", { href: `${path}/review`, target: "_blank" }, "Review"));
  if (item.status === "failed" && !isLocked(item)) part("actions").append(action("Try again", () => retry(item)));
  if (item.status !== "sending" && item.status !== "running") {
    part("actions").append(action("Remove", () => (item.id ? call(path, { method: "DELETE" }) : forget(item))));
  }
  if (isLocked(item)) part("forms").append(passwordForm(path));
  if (item.status === "review") {
    part("forms").append(acceptForm(path));
    call(`${path}/questions`).then(
      (questions) => questions.length && part("forms").prepend(answerForm(path, questions)),
      (error) => part("notes").append(make("p", {}, error.message)),
    );
  }
  return row;
}

const isLocked = (item) => item.findings?.some(({ cause }) => cause.startsWith("password"));

function notesOf(item, original) {
  const findings = item.published ? [] : (item.findings ?? []).slice(0, FINDINGS_SHOWN);
  const more = item.published ? 0 : item.finding_count - findings.length;
  return [
    item.error,
    original && `This is the same file as ${original}. Remove one, or its rows will count twice.`,
    item.status === "unproven" && "No check failed, but it prints too little to prove that no row is missing.",
    ...findings.map(({ cause, page, question, message }) => {
      if (cause === "password-needed") return "It is locked.";
      const text = question ? message.replace(COMMAND_LINE_ADVICE, ".") : message;
      return page && !/\bpage \d/i.test(text) ? `Page ${page}: ${text}` : text;
    }),
    more > 0 && `Review shows ${more} more.`,
    ...(item.warnings ?? []).slice(0, FINDINGS_SHOWN),
  ].filter(Boolean);
}

// Deciding

function retry(item) {
  if (item.id) return call(`/jobs/${item.id}/retry`, { json: {} });
  Object.assign(item, { status: "waiting", error: "" });
  return sendWaiting();
}

function action(label, act) {
  const onclick = async () => {
    try {
      await act();
      complain("");
    } catch (error) {
      complain(error.message);
    }
    refresh();
  };
  return make("button", { className: "quiet", onclick }, label);
}

function onSubmit(form, act) {
  const button = form.querySelector("button");
  const alert = make("p", { role: "alert", hidden: true });
  form.append(alert);
  form.onsubmit = async (event) => {
    event.preventDefault();
    button.disabled = alert.hidden = true;
    try {
      await act(new FormData(form));
      await refresh();
    } catch (error) {
      Object.assign(alert, { textContent: error.message, hidden: false });
    }
    button.disabled = false;
  };
  return form;
}

function passwordForm(path) {
  return onSubmit(stamp("password"), (data) => call(`${path}/retry`, { json: Object.fromEntries(data) }));
}

function answerForm(path, questions) {
  const form = stamp("answer");
  form.prepend(...questions.map(({ prompt, options, for_layout }) => {
    const choices = Object.entries(options).map(([answer, label]) => new Option(label, answer));
    const select = make("select", { name: "answer", required: questions.length === 1 }, new Option("Choose…", ""), ...choices);
    const scope = make("small", {}, for_layout ? " Kept for this layout." : "");
    return make("label", {}, make("span", {}, prompt, scope), select);
  }));
  return onSubmit(form, (data) => {
    const answers = data.getAll("answer").filter(Boolean);
    if (!answers.length) throw new Error("Choose an answer first.");
    return call(`${path}/answer`, { json: { answers } });
  });
}

function acceptForm(path) {
  const details = stamp("accept");
  const form = details.querySelector("form");
  form.querySelector("a").href = `${path}/records?format=xlsx&held=true`;
  details.ontoggle = () => { form.by.value ||= localStorage.getItem("name") ?? ""; };
  onSubmit(form, (body) => {
    localStorage.setItem("name", body.get("by"));
    if (!body.get("workbook").name) body.delete("workbook");
    return call(`${path}/accept`, { method: "POST", body });
  });
  return details;
}

// Starting

// The address holds the batch, so a reload, a bookmark and a link for a colleague all find it.
function openBatch() {
  const named = /^#([\w.-]{1,64})$/.exec(location.hash);
  const random = () => [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("");
  Object.assign(state, { batch: named?.[1] ?? random(), jobs: [], uploads: [] });
  history.replaceState(null, "", `#${state.batch}`);
}

function chooseClass() {
  const chosen = state.classes.find(({ name }) => name === byId("class").value);
  byId("class-about").textContent = chosen?.description ?? "";
  sendWaiting();
}

async function enter() {
  state.classes = await call("/classes");
  const chosen = byId("class").value;
  byId("class").length = 1;
  byId("class").append(...state.classes.map(({ name }) => new Option(name, name, false, name === chosen)));
  showDesk(true);
}

function onDrag(event) {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dragging", event.type === "dragover");
  if (event.type === "drop") dropped(event.dataTransfer).then(take, (error) => complain(error.message));
}

// The files that were dropped, and those below the folders that were.
async function dropped({ items }) {
  const each = [...items].filter(({ kind }) => kind === "file").map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(entry) : item.getAsFile();
  });
  return (await Promise.all(each)).flat();
}

async function filesIn(entry) {
  if (/^(\.|~\$)/.test(entry.name)) return [];
  if (entry.isFile) return [await new Promise((...settle) => entry.file(...settle))];
  const reader = entry.createReader();
  const files = [];
  for (let some; (some = await new Promise((...settle) => reader.readEntries(...settle))).length; ) {
    files.push(...(await Promise.all(some.map(filesIn))).flat());
  }
  return files;
}

for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, onDrag);
addEventListener("beforeunload", (event) => {
  if (state.uploads.some(({ status }) => status !== "failed")) event.preventDefault();
});
addEventListener("focus", refresh);
addEventListener("hashchange", () => {
  openBatch();
  refresh();
});
byId("new-batch").onclick = () => { location.hash = ""; };
byId("class").onchange = chooseClass;
byId("files").onchange = ({ target }) => {
  take([...target.files]);
  target.value = "";
};
onSubmit(byId("sign-in"), async () => {
  const headers = { Authorization: `Bearer ${byId("token").value.trim()}` };
  await call("/session", { method: "POST", headers }).catch((error) => {
    throw error.status === 401 ? new Error("That is not the token.") : error;
  });
  byId("token").value = "";
  await enter();
});
openBatch();
enter().then(refresh, (error) => error.status === 401 || complain(error.message));
