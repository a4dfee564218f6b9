// Keeps the arcade's image for the next visit: a snapshot of Python's memory, and its files.
// A bot's worker has no origin, so it cannot reach this cache.

const CACHE = `rps_widgets ${new URL(".", location)} image`;
const PARTS = ["snapshot", "runtime", "stdlib", "app", "games"];

// Each file's name holds its hash. Pyodide sets itself up for what the browser can do, so that counts too.
const versionOf = (files) => [navigator.userAgent, ...Object.values(files).map(({ url }) => url)].join(" ");

const digestOf = async (bytes) => new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).join();

// Rejects unless every part is there, whole and of this version.
export async function readImage(files) {
  async function read(part) {
    const reply = await caches.match(part, { cacheName: CACHE });
    if (reply?.headers.get("Version") !== versionOf(files)) throw new Error(`no ${part} is kept`);
    const bytes = new Uint8Array(await reply.arrayBuffer());
    if (reply.headers.get("Digest") !== (await digestOf(bytes))) throw new Error(`${part} is damaged`);
    return [part, bytes];
  }
  return Object.fromEntries(await Promise.all(PARTS.map(read)));
}

export async function keepImage(files, image) {
  const cache = await caches.open(CACHE);
  try {
    for (const part of PARTS) {
      const headers = { Version: versionOf(files), Digest: await digestOf(image[part]) };
      await cache.put(part, new Response(image[part], { headers }));
    }
  } catch (error) {
    await caches.delete(CACHE); // a part of an image would only take the room that saves need
    throw error;
  }
}
