import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { assertCliError, createTempDirectory, resolveRepoPath } from "./support.js";

// The study lies under a dot directory, which must not hide its files.
const { directory, writeFile } = createTempDirectory();
const studyDirectory = join(directory, ".cache/packed");
for (const name of [".git", "study"]) mkdirSync(join(studyDirectory, name), { recursive: true });
for (const [name, contents] of Object.entries({
  "index.html": '<meta name="unfog-study" content="#v=1" />',
  "study/videos.json": "[]",
  "study/video-0.mp4": "0123456789",
  "study/empty.mp4": "",
  "study/.notes": "private",
  "engine.wasm": "",
  ".env": "private",
  ".git/config": "private",
  "../outside.txt": "private",
}))
  writeFile(join(".cache/packed", name), contents);

async function startServer(context, ...args) {
  const server = spawn(process.execPath, [resolveRepoPath("bin/unfog.js"), "serve", ...args, "--port", "0"]);
  context.after(() => server.kill());
  const [output] = await Promise.race([once(server.stdout, "data"), once(server.stderr, "data")]);
  assert.match(String(output), /^http:\/\/127\.0\.0\.1:\d+\/\n$/);
  return String(output).trim();
}

/** Unlike fetch, this sends `target` without normalising it. */
async function sendRequest(address, target, headers = {}) {
  const [response] = await once(get(address, { path: target, headers }), "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test("serve prints a loopback address, and serves only the page", async (context) => {
  const address = await startServer(context);
  assert.match((await sendRequest(address, "/")).body, /<title>Unfog/);
  assert.equal((await sendRequest(address, "/..%2fpackage.json")).status, 404);
  assertCliError(["serve", "--port", new URL(address).port], /Cannot serve on port/);
  assertCliError(["serve", "--port", "http"], /--port must be/);
});

test("byte ranges follow RFC 9110", async (context) => {
  const address = await startServer(context, studyDirectory);
  for (const [range, expectedStatus, expectedContentRange, expectedBody] of [
    ["bytes=5-2", 416, "bytes */10"],
    ["bytes=10-", 416, "bytes */10"],
    ["bytes=-0", 416, "bytes */10"],
    ["bytes=0-0", 206, "bytes 0-0/10", "0"],
    ["bytes=2-5", 206, "bytes 2-5/10", "2345"],
    ["bytes=8-99", 206, "bytes 8-9/10", "89"],
    ["bytes=-3", 206, "bytes 7-9/10", "789"],
    ["bytes=-99", 206, "bytes 0-9/10", "0123456789"],
    ["bytes=a-b", 200, undefined, "0123456789"],
  ]) {
    const { status, headers, body } = await sendRequest(address, "/study/video-0.mp4", { range });
    assert.deepEqual([status, headers["content-range"]], [expectedStatus, expectedContentRange], range);
    if (expectedBody) assert.equal(body, expectedBody, range);
    else assert.match(body, /<pre>Range Not Satisfiable<\/pre>/);
  }
  assert.equal((await sendRequest(address, "/study/empty.mp4", { range: "bytes=-1" })).status, 416);
});

test("dotfiles and invalid targets get a status text, with no path or stack trace", async (context) => {
  const address = await startServer(context, studyDirectory);
  const targets = [
    "/.env",
    "/%2eenv",
    "/.git/config",
    "/study/.notes",
    "/../outside.txt",
    "/study/",
    "/%",
    "/%00",
  ];
  for (const target of targets) {
    const { status, body } = await sendRequest(address, target);
    assert.equal(status, 404, target);
    assert.match(body, /<pre>Not Found<\/pre>/);
  }
  assert.equal((await sendRequest(address, "http://127.0.0.1:port/")).status, 400);
  assert.equal((await sendRequest(address, "/engine.wasm")).headers["content-type"], "application/wasm");
});

test("a packed study is recognised by the meta element in its index.html", async (context) => {
  const { directory: otherDirectory, writeFile: writeOtherFile } = createTempDirectory();
  assertCliError(["serve", otherDirectory], /is not a directory that unfog study packed/);
  writeOtherFile("index.html", "<title>Another site</title>");
  assertCliError(["serve", otherDirectory], /is not a directory that unfog study packed/);
  writeOtherFile("index.html", '<meta name="unfog-study" content="#v=1" />');
  assert.equal((await sendRequest(await startServer(context, otherDirectory), "/")).status, 200);
});
