// `vite build` bundles the page into dist/, and `vite build --ssr` the Node package into lib/.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { defineConfig, type Plugin, type UserConfig } from "vite";

const getBuildDirectory = (name: string): string => join(import.meta.dirname, "build", name);
const resolve = { alias: { "#wasm": getBuildDirectory("wasm"), "#fonts": getBuildDirectory("fonts") } };

/** Prepends the `RELEASE` constant, which lists this release's files, to the service worker. */
const releaseManifestPlugin: Plugin = {
  name: "list-release",
  enforce: "post",
  generateBundle(_options, bundle) {
    const serviceWorker = bundle["service-worker.js"];
    const assets = Object.keys(bundle).filter((file) => file.startsWith("assets/"));
    const mujoco = assets.filter((file) => file.startsWith("assets/mujoco"));
    const files = assets.filter((file) => !mujoco.includes(file));
    const indexHtml = bundle["index.html"];
    if (serviceWorker?.type !== "chunk" || indexHtml?.type !== "asset")
      throw new Error("The bundle lacks service-worker.js or index.html.");
    const name = createHash("sha256")
      .update(assets.join())
      .update(indexHtml.source)
      .digest("hex")
      .slice(0, 16);
    serviceWorker.code = `const RELEASE=${JSON.stringify({ name, files, mujoco })};${serviceWorker.code}`;
  },
};

const pageConfig: UserConfig = {
  resolve,
  base: "./",
  plugins: [releaseManifestPlugin],
  // MuJoCo imports "module" only under Node.
  worker: { format: "es", rolldownOptions: { external: ["module"] } },
  build: {
    assetsInlineLimit: 0,
    license: { fileName: "licences/npm.md" },
    modulePreload: { polyfill: false },
    rolldownOptions: {
      input: ["index.html", "web/offline/service-worker.ts"],
      output: {
        entryFileNames: ({ name }) => (name === "service-worker" ? "[name].js" : "assets/[name]-[hash].js"),
      },
    },
  },
};

const nodeConfig: UserConfig = {
  resolve,
  ssr: { external: true },
  build: {
    outDir: "lib",
    rolldownOptions: {
      input: ["web/cli/index.ts", "web/cli/cli.ts", "web/cli/job-worker.ts"],
      output: { chunkFileNames: "[name]-[hash].js" },
    },
  },
};

export default defineConfig(({ isSsrBuild }) => (isSsrBuild ? nodeConfig : pageConfig));
