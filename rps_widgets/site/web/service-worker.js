// Caches the site for offline play. The build puts `BUILD`, its list of files, above this line.
// Saves are in the browser's localStorage, which nothing here touches.

const CACHE = `rps_widgets ${registration.scope}`;
const PAGE = "./";
const PAGE_TIMEOUT_MS = 2500; // for the page from the network, before the cached one is used
const BYPASS_HTTP_CACHE = { cache: "reload" }; // which may hold a damaged copy too

const hashInName = (url) => url.match(/-([0-9a-f]{10})\.\w+$/)?.[1];

// Returns the reply, unless it is not the file that its name's hash stands for, as when cut short.
async function verified(url, reply) {
  if (!reply || !hashInName(url)) return reply;
  const digest = await crypto.subtle.digest("SHA-256", await reply.clone().arrayBuffer());
  const hex = Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0"));
  return hex.join("").startsWith(hashInName(url)) ? reply : undefined;
}

const cached = async (url) =>
  verified(url, await caches.match(url, { cacheName: CACHE, ignoreVary: true }));

async function addToCache(url) {
  const cache = await caches.open(CACHE);
  if (!hashInName(url)) return cache.add(new Request(url, { cache: "no-cache" }));
  if (await cached(url)) return;
  const download = async (options) => verified(url, await fetch(url, options));
  const reply = (await download()) ?? (await download(BYPASS_HTTP_CACHE));
  if (!reply) throw new Error(`${url} arrived damaged`);
  await cache.put(url, reply);
}

// The page is replaced last, so that the cached page always has its files.
async function cacheBuild() {
  await Promise.all(BUILD.always.map(addToCache));
  await refreshOnDemandFiles();
  await addToCache(PAGE);
  await skipWaiting();
}

// Whoever could play the champion offline with the last build can do so with this one.
async function refreshOnDemandFiles() {
  const requests = await (await caches.open(CACHE)).keys();
  const unhashed = (url) => url.split("/").at(-1).replace(hashInName(url), "");
  const wasCached = (url) => requests.some((request) => unhashed(request.url) === unhashed(url));
  await Promise.all(BUILD.onDemand.filter(wasCached).map(addToCache));
}

async function dropOtherBuilds() {
  const cache = await caches.open(CACHE);
  const own = [PAGE, ...BUILD.always, ...BUILD.onDemand].map((url) => new URL(url, location).href);
  for (const request of await cache.keys()) {
    if (!own.includes(request.url)) await cache.delete(request);
  }
  await clients.claim();
}

// The network comes first, so that a new build is played at the next visit.
async function newestPage() {
  const options = { cache: "no-cache", signal: AbortSignal.timeout(PAGE_TIMEOUT_MS) };
  const reply = await fetch(PAGE, options).catch(() => null);
  const text = reply?.ok && (await reply.text().catch(() => null));
  const headers = { "Content-Type": "text/html; charset=utf-8" };
  return text ? new Response(text, { headers }) : ((await cached(PAGE)) ?? fetch(PAGE));
}

addEventListener("install", (event) => event.waitUntil(cacheBuild()));
addEventListener("activate", (event) => event.waitUntil(dropOtherBuilds()));
addEventListener("message", (event) => event.waitUntil(addToCache(event.data)));
addEventListener("fetch", (event) => {
  const { request } = event;
  const name = request.url.slice(registration.scope.length).split(/[?#]/)[0];
  if (["", "index.html"].includes(name)) event.respondWith(newestPage());
  else event.respondWith(cached(request.url).then((reply) => reply ?? fetch(request, BYPASS_HTTP_CACHE)));
});
