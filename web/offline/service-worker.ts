// Caches one release's files, so that the page works offline. index.html is fetched network-first. Every
// other file has a content hash in its name, so files of two releases cannot mix.
export {};

declare const self: ServiceWorkerGlobalScope;
/** Prepended by vite.config.ts. */
declare const RELEASE: { name: string; files: string[]; mujoco: string[] };

// Other copies of the page may share the origin, and with it the caches.
const CACHE_PREFIX = `unfog ${self.registration.scope} `;
const CACHE_NAME = CACHE_PREFIX + RELEASE.name;

async function cacheRelease(): Promise<void> {
  const cache = await caches.open(CACHE_NAME);
  await cache.addAll([new Request("./", { cache: "no-cache" }), ...RELEASE.files]);
  await self.skipWaiting();
}

async function deleteStaleCaches(): Promise<void> {
  const staleNames = (await caches.keys()).filter(
    (name) => name.startsWith(CACHE_PREFIX) && name !== CACHE_NAME,
  );
  await Promise.all(staleNames.map((name) => caches.delete(name)));
  await self.clients.claim();
}

/** Called on a message from the page, once it has loaded MuJoCo. Most visits never do. */
async function cacheMujoco(): Promise<void> {
  const cache = await caches.open(CACHE_NAME);
  // `addAll` is atomic, so checking one file suffices.
  if (!(await cache.match(RELEASE.mujoco[0] ?? "", { ignoreVary: true }))) await cache.addAll(RELEASE.mujoco);
}

async function handleRequest(request: Request): Promise<Response> {
  const matchCache = (key: Request | string): Promise<Response | undefined> =>
    caches.match(key, { cacheName: CACHE_NAME, ignoreVary: true });
  if (request.mode !== "navigate") return (await matchCache(request)) ?? fetch(request);
  return fetch(request).catch(async () => (await matchCache("./")) ?? Response.error());
}

self.addEventListener("install", (event) => event.waitUntil(cacheRelease()));
self.addEventListener("activate", (event) => event.waitUntil(deleteStaleCaches()));
self.addEventListener("message", (event) => event.waitUntil(cacheMujoco()));
self.addEventListener("fetch", (event) => event.respondWith(handleRequest(event.request)));
