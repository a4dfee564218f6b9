// Keeps the site for offline play. The build puts `BUILD`, its list of files, above this line.
// Saves are in the browser's localStorage, which nothing here touches.

const CACHE = `rps_widgets ${registration.scope}`;
const PAGE = "./";
const PATIENCE_MS = 2500; // for the page from the network, before the kept one is used

const isNamedByContent = (url) => /-[0-9a-f]{10}\.\w+$/.test(url);

async function keep(url) {
  const cache = await caches.open(CACHE);
  if (!isNamedByContent(url)) await cache.add(new Request(url, { cache: "no-cache" }));
  else if (!(await cache.match(url))) await cache.add(url);
}

// The page is replaced last, so that the kept page always has its files.
async function keepBuild() {
  await Promise.all(BUILD.always.map(keep));
  await keepNewerOnDemand();
  await keep(PAGE);
  await skipWaiting();
}

// Whoever could play the champion offline with the last build can do so with this one.
async function keepNewerOnDemand() {
  const kept = await (await caches.open(CACHE)).keys();
  const wasKept = (url) => kept.some((one) => one.url.includes(`/${url.split("-")[0]}-`));
  await Promise.all(BUILD.onDemand.filter(wasKept).map(keep));
}

async function dropOtherBuilds() {
  const cache = await caches.open(CACHE);
  const own = [PAGE, ...BUILD.always, ...BUILD.onDemand].map((url) => new URL(url, location).href);
  for (const request of await cache.keys()) {
    if (!own.includes(request.url)) await cache.delete(request);
  }
  await clients.claim();
}

const kept = (url) => caches.match(url, { cacheName: CACHE, ignoreVary: true });

// The network comes first, so that a new build is played at the next visit.
async function newestPage() {
  const asking = { cache: "no-cache", signal: AbortSignal.timeout(PATIENCE_MS) };
  const reply = await fetch(PAGE, asking).catch(() => null);
  const text = reply?.ok && (await reply.text().catch(() => null));
  const headers = { "Content-Type": "text/html; charset=utf-8" };
  return text ? new Response(text, { headers }) : ((await kept(PAGE)) ?? fetch(PAGE));
}

addEventListener("install", (event) => event.waitUntil(keepBuild()));
addEventListener("activate", (event) => event.waitUntil(dropOtherBuilds()));
addEventListener("message", (event) => event.waitUntil(keep(event.data)));
addEventListener("fetch", (event) => {
  const { request } = event;
  const name = request.url.slice(registration.scope.length).split(/[?#]/)[0];
  if (["", "index.html"].includes(name)) event.respondWith(newestPage());
  else event.respondWith(kept(request).then((reply) => reply ?? fetch(request)));
});
