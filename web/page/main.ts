// The page's entry point: checks the required browser features, and starts the application.
import { exceptions, simd } from "wasm-feature-detect";
import { getErrorMessage } from "../engine/errors.js";
import { startApp } from "./app.js";
import { createElement, getElement } from "./dom.js";
import { applyTheme } from "./theme.js";

async function findMissingFeatures(): Promise<string[]> {
  const missingFeatures: string[] = [];
  const context = document.createElement("canvas").getContext("webgl2");
  if (!context) missingFeatures.push("WebGL 2");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  if (typeof WebAssembly !== "object") return [...missingFeatures, "WebAssembly with SIMD"];
  if (!(await simd())) missingFeatures.push("WebAssembly SIMD");
  if (!(await exceptions())) missingFeatures.push("WebAssembly exceptions");
  return missingFeatures;
}

function showFatalError(text: string): void {
  getElement("canvas").remove();
  getElement("overlay").replaceWith(createElement("p", { className: "fatal", role: "alert" }, text));
}

applyTheme();
const missingFeatures = await findMissingFeatures();
if (missingFeatures.length > 0) {
  showFatalError(
    `Unfog needs ${missingFeatures.join(" and ")}, which this browser lacks or has turned off. A current Chrome, Edge, Firefox or Safari will do.`,
  );
} else {
  await startApp().catch((error) => showFatalError(`Unfog could not start: ${getErrorMessage(error)}`));
  // If the service worker cannot be registered, the page still works online.
  Promise.resolve()
    .then(() => navigator.serviceWorker.register("./service-worker.js"))
    .catch(() => {});
}
