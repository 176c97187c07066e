// Where the data comes from: scripts beside the page on disk, or JSON from the server that sent it.
// A server that needs more, such as a header on each request, sends its own copy of this file.
"use strict";

function rowsmithData(json) {
  document.currentScript.dispatchEvent(new CustomEvent("data", { detail: JSON.parse(json) }));
}

function loadScript(path) {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.addEventListener("data", (event) => resolve(event.detail));
    script.onload = script.onerror = () => {
      script.remove();
      reject(new Error("This is not ready yet. If rowsmith review has ended, run it again and reload."));
    };
    script.src = `${path}.js`;
    document.head.append(script);
  });
}

async function fetchJson(path) {
  const response = await fetch(`${path}.json`);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return response.json();
}

const source = {
  data: location.protocol === "file:" ? loadScript : fetchJson,
  picture: async (path) => `${path}.jpg`,
};
