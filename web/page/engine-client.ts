import { deserializeError } from "../engine/errors.js";
import type { EngineUpdate, ReplyByOperation, WorkerMessage, WorkerRequest } from "../worker/protocol.js";

export class EngineClient {
  private readonly worker = new Worker(new URL("../worker/engine-worker.ts", import.meta.url), {
    type: "module",
  });
  private readonly pendingRequests: {
    resolve(reply: unknown): Promise<void>;
    reject(error: unknown): void;
  }[] = [];
  private messageQueue: Promise<void> = Promise.resolve();

  /** Messages are handled sequentially: each is completed, including any save, before the next starts. */
  constructor(onUpdate: (update: EngineUpdate) => Promise<void>, onFailure: (reason: string) => void) {
    let hasFailed = false;
    /** Reports only the first failure, since later ones are its consequences. */
    const reportFailure = (reason: string): void => {
      if (!hasFailed) onFailure(reason);
      hasFailed = true;
      this.worker.terminate();
    };
    const handleMessage = async (message: WorkerMessage): Promise<void> => {
      if ("update" in message) return onUpdate(message.update);
      if ("failure" in message) return reportFailure(message.failure);
      if ("lock" in message)
        return void navigator.locks.request(message.lock, () => reportFailure("The browser ended it."));
      // The service worker may not have been active when MuJoCo was fetched.
      if ("loaded" in message)
        return void navigator.serviceWorker?.ready.then(({ active }) => active?.postMessage(message.loaded));
      const request = this.pendingRequests.shift();
      if ("error" in message) return request?.reject(deserializeError(message.error));
      return request?.resolve(message.reply).catch(request.reject);
    };
    this.worker.onmessage = ({ data }: MessageEvent<WorkerMessage>) => {
      this.messageQueue = this.messageQueue.then(() => handleMessage(data)).catch(reportError);
    };
    this.worker.onerror = (event) => reportFailure(event.message || "Its code could not be loaded.");
  }

  /** Resolves once `onReply` has completed. Rejects with InputError if the engine rejects the request. */
  request<Request extends WorkerRequest>(
    request: Request,
    onReply: (reply: ReplyByOperation[Request["op"]]) => void | Promise<void> = () => {},
  ): Promise<void> {
    return new Promise((resolve, reject) => {
      this.pendingRequests.push({
        resolve: async (reply) => resolve(await onReply(reply as ReplyByOperation[Request["op"]])),
        reject,
      });
      this.worker.postMessage(request);
    });
  }
}
