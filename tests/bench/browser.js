// Timings in Chromium, of a built checkout: `node tests/bench/browser.js kernels|presets|sizes|records [FILTER]`.
import { chromium } from "@playwright/test";
import { createServer } from "vite";
import { loadEngine } from "../../lib/index.js";
import config from "../../playwright.config.js";
import { findProgram } from "../../scripts/shell.ts";
import { chooseFiles, downloadFile, getButton, startStaticServer } from "../browser/support.js";

const [suite, filter = ""] = process.argv.slice(2);
const vite = await createServer({
  logLevel: "error",
  optimizeDeps: { entries: "tests/bench/kernels.ts" },
  server: { host: "127.0.0.1", hmr: false, watch: null },
});
const { createMeasurement, computeQuantile, formatMeasurement } = await vite.ssrLoadModule(
  "/tests/bench/measurement.ts",
);
const { RECORD_ANSWER_COUNTS, SCALING_LINKS, createTeachRecord, listPresetLinks } =
  await vite.ssrLoadModule("/tests/bench/workloads.ts");
const browser = await chromium.launch({
  ...config.use.launchOptions,
  executablePath: process.env.UNFOG_CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome"),
});
const server = await startStaticServer();
const engine = await loadEngine();
const printMeasurement = (...measurement) =>
  console.log(formatMeasurement(createMeasurement(...measurement)));

async function measureKernels() {
  await vite.listen();
  const page = await browser.newPage();
  await page.goto(`${vite.resolvedUrls.local[0]}LICENSE`);
  const measurements = await page.evaluate(async (filter) => {
    const { KERNELS } = await import("/tests/bench/kernels.ts");
    const { default: createBench } = await import("/build/wasm/bench.mjs");
    const { setWasmPaths } = await import("/@id/@tensorflow/tfjs-backend-wasm");
    setWasmPaths("/node_modules/@tensorflow/tfjs-backend-wasm/dist/");
    const results = [];
    for (const [name, measure] of Object.entries(KERNELS))
      if (name.includes(filter)) results.push(...(await measure(await createBench())));
    return results;
  }, filter);
  for (const measurement of measurements) console.log(formatMeasurement(measurement));
}

/**
 * Adds trace marks around each main-thread task that builds a frame, up to the overlay's update. A task that
 * receives a view starts by copying its bytes; any other starts by serializing its request.
 */
function instrumentFrames() {
  let isTiming = false;
  function markFrameStart() {
    if (isTiming) return;
    isTiming = true;
    console.timeStamp("begin");
    queueMicrotask(() => {
      isTiming = false;
      console.timeStamp("end");
    });
  }
  const [{ stringify }, { set }] = [JSON, Uint8Array.prototype];
  JSON.stringify = (value, ...rest) => {
    if (value?.paint !== undefined) markFrameStart();
    return stringify(value, ...rest);
  };
  Uint8Array.prototype.set = function (...args) {
    markFrameStart();
    return set.apply(this, args);
  };
}

/** Opens a page at the highest playback speed. Clips are not animated, since rendering is in software. */
async function openIdlePage() {
  const page = await browser.newPage({ viewport: config.use.viewport, reducedMotion: "reduce" });
  page.setDefaultTimeout(600_000);
  await page.addInitScript(instrumentFrames);
  await page.goto(`${server.url}#v=1&lab=fit&seed=2`);
  for (let press = 0; press < 3; press++) await getButton(page, /^Speed/).click();
  return page;
}

/**
 * Returns the milliseconds from `action` until the page shows a digest. That of Fit with no table is all
 * zeros.
 */
async function measureTimeToResult(page, action) {
  const start = performance.now();
  await action();
  await page.waitForFunction(() =>
    /^(?!0+$)[\da-f]{16}$/.test(document.querySelector("#digest").textContent),
  );
  return performance.now() - start;
}

/** Returns each frame's wall time and CPU time in milliseconds. They differ when all cores are busy. */
function parseFrameTimes(trace) {
  const marks = JSON.parse(trace).traceEvents.filter(({ name }) => name === "TimeStamp");
  marks.sort((a, b) => a.ts - b.ts);
  return marks.flatMap(({ args, ts, tts }, index) => {
    const previousMark = marks[index - 1];
    return args.data.message === "end" && previousMark
      ? [[(ts - previousMark.ts) / 1000, (tts - previousMark.tts) / 1000]]
      : [];
  });
}

function formatFrameTimes(frames) {
  const [wallTimes, cpuTimes] = [0, 1].map((column) =>
    [0.5, 0.99]
      .map((fraction) =>
        computeQuantile(
          frames.map((frame) => frame[column]),
          fraction,
        ).toFixed(1),
      )
      .join(", "),
  );
  return `median and 99% of ${frames.length} frames: ${cpuTimes} ms CPU time; ${wallTimes} ms wall time`;
}

async function measureLinks(namedLinks) {
  const allFrames = [];
  for (const [name, link] of namedLinks.filter(([name]) => name.includes(filter))) {
    const page = await openIdlePage();
    await browser.startTracing(page, { categories: ["devtools.timeline"] });
    const time = await measureTimeToResult(page, () => page.goto(server.url + link));
    const frames = parseFrameTimes(await browser.stopTracing());
    printMeasurement(`${suite}/${name}/page`, time, "ms", formatFrameTimes(frames));
    allFrames.push(...frames);
    await page.close();
  }
  console.log(`In all, the ${formatFrameTimes(allFrames)}`);
}

async function measureRecords() {
  for (const answerCount of RECORD_ANSWER_COUNTS) {
    const file = createTeachRecord(engine, answerCount);
    engine.open({ file });
    const [linkPage, filePage] = [await openIdlePage(), await openIdlePage()];
    const openTime = await measureTimeToResult(linkPage, () =>
      linkPage.goto(server.url + engine.snapshot().link),
    );
    printMeasurement(`records/${answerCount}/link/page`, openTime, "ms");
    await getButton(filePage, "Saved experiments").click();
    const upload = { name: "record.json", mimeType: "application/json", buffer: Buffer.from(file) };
    printMeasurement(
      `records/${answerCount}/file/page`,
      await measureTimeToResult(filePage, () => chooseFiles(filePage, /Import/, upload)),
      "ms",
    );
    await getButton(filePage, "Saved experiments").click();
    const start = performance.now();
    await downloadFile(filePage, getButton(filePage, "Export"));
    printMeasurement(`records/${answerCount}/export/page`, performance.now() - start, "ms");
    await Promise.all([linkPage.close(), filePage.close()]);
  }
}

const suites = {
  kernels: measureKernels,
  records: measureRecords,
  presets: () => measureLinks(listPresetLinks(engine)),
  sizes: () => measureLinks(SCALING_LINKS),
};
await suites[suite]();
server.close();
await Promise.all([browser.close(), vite.close()]);
