// `unfog serve`: serves the page, or a packed study, on the loopback interface.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import finalhandler from "finalhandler";
import serveStatic from "serve-static";
import { InputError } from "../../engine/errors.js";
import { META_TAG_START } from "../../io/study-package.js";
import { resolvePackagePath } from "../package-files.js";

// Browsers store saved work by origin, so the port stays the same between invocations if it can.
const DEFAULT_PORT = 8642;
const SUFFIX_RANGE = /^bytes=-0*[1-9]\d*$/;

async function listenOnLoopback(server: Server, port: number): Promise<void> {
  await once(server.listen(port, "127.0.0.1"), "listening");
}

async function isPackedStudy(directory: string): Promise<boolean> {
  const html = await readFile(join(directory, "index.html"), "utf8").catch(() => "");
  return html.includes(META_TAG_START);
}

function createRequestListener(rootDirectory: string): RequestListener {
  // `dotfiles` applies only to path segments below rootDirectory.
  const serveFile = serveStatic(rootDirectory, { dotfiles: "ignore" });
  return function handleRequest(request, response) {
    // With env "production", the body of an error is its status text, without a stack trace or a path.
    const sendError = finalhandler(request, response, { env: "production" });
    try {
      serveFile(request, response, (error) => {
        if (error?.status !== 416 || !SUFFIX_RANGE.test(request.headers.range ?? ""))
          return sendError(error ?? { status: 404 });
        // serve-static rejects a suffix longer than the file; RFC 9110 selects the whole file.
        request.headers.range = "bytes=0-";
        handleRequest(request, response);
      });
    } catch {
      sendError({ status: 400 }); // serve-static throws if it cannot parse the request target
    }
  };
}

export async function runServeCommand(
  studyDirectory: string | undefined,
  port: string | undefined,
  json: boolean,
): Promise<void> {
  if (port !== undefined && !(/^\d+$/.test(port) && Number(port) < 65536)) {
    throw new InputError(
      "invalid_argument",
      `--port must be an integer from 0 to 65535, not ${JSON.stringify(port)}.`,
    );
  }
  if (studyDirectory !== undefined && !(studyDirectory && (await isPackedStudy(studyDirectory))))
    throw new InputError(
      "invalid_argument",
      `${JSON.stringify(studyDirectory)} is not a directory that unfog study packed: it has no index.html with ${META_TAG_START}>.`,
    );
  const server = createServer(createRequestListener(studyDirectory ?? resolvePackagePath("../dist")));
  try {
    await listenOnLoopback(server, Number(port ?? DEFAULT_PORT));
  } catch (error) {
    if (port !== undefined)
      throw new InputError("io_error", `Cannot serve on port ${port}: ${(error as Error).message}`);
    console.error(
      `unfog: port ${DEFAULT_PORT} is taken. Experiments saved at that address will not be listed at this one.`,
    );
    await listenOnLoopback(server, 0);
  }
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  console.log(json ? JSON.stringify({ address }) : address);
}
