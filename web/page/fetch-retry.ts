// Downloads a study's files over connections that drop.

const INITIAL_DELAY_MS = 500;
const MAX_DELAY_MS = 5000;
/** An attempt that receives no bytes for this long is aborted. */
const STALL_TIMEOUT_MS = 20_000;

/** A response that a retry would not change, such as 404. */
export class HttpError extends Error {}

async function fetchOnce(url: string, signal: AbortSignal): Promise<Blob> {
  const stall = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const restartTimer = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => stall.abort(), STALL_TIMEOUT_MS);
  };
  const abort = (): void => stall.abort();
  signal.addEventListener("abort", abort);
  try {
    restartTimer();
    const { ok, status, body, headers } = await fetch(url, { signal: stall.signal });
    if (status >= 500 || status === 408 || status === 429) throw new Error(`HTTP ${status}`);
    if (!ok) throw new HttpError(`${url} is missing from this site (HTTP ${status})`);
    const progress = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        restartTimer();
        controller.enqueue(chunk);
      },
    });
    return await new Response(body?.pipeThrough(progress), { headers }).blob();
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}

/** Retries network and server errors with exponential backoff until `signal` aborts. Throws `HttpError` for others. */
export async function fetchWithRetry(
  url: string,
  onRetry: (failureCount: number) => void,
  signal: AbortSignal = new AbortController().signal,
): Promise<Blob> {
  for (let failureCount = 1; ; failureCount++) {
    signal.throwIfAborted();
    try {
      return await fetchOnce(url, signal);
    } catch (error) {
      if (error instanceof HttpError || signal.aborted) throw error;
    }
    onRetry(failureCount);
    const delay = Math.min(MAX_DELAY_MS, INITIAL_DELAY_MS * 2 ** (failureCount - 1));
    await new Promise((resolve) => setTimeout(resolve, delay));
  }
}
