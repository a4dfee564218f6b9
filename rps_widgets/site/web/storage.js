// The browser's half of teach/storage.py. Each save raises a revision number, and a tab that does
// not know the latest one may not save.

const NAME = `rps_widgets ${new URL(".", location).pathname} teach`;
const STORES = ["entries", "meta"];

const beginningWith = (prefix) => IDBKeyRange.bound(prefix, `${prefix}\uffff`);

const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

// A full disk shows only here, after each request of the transaction has succeeded.
const commitOf = (transaction) =>
  new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });

const revisionIn = async (transaction) => (await resultOf(transaction.objectStore("meta").get("revision"))) ?? 0;

class Database {
  constructor(onOutdated) {
    this.onOutdated = onOutdated;
    this.otherTabs = new BroadcastChannel(NAME);
    this.otherTabs.onmessage = onOutdated;
    this.opened = this.open();
  }

  async open() {
    const request = indexedDB.open(NAME);
    request.onupgradeneeded = () => STORES.forEach((name) => request.result.createObjectStore(name));
    const database = await resultOf(request);
    this.revision = await revisionIn(database.transaction("meta"));
    return database;
  }

  async load({ prefix }) {
    const entries = (await this.opened).transaction("entries").objectStore("entries");
    const range = beginningWith(prefix);
    const found = Promise.all([entries.getAllKeys(range), entries.getAll(range)].map(resultOf));
    found.catch(() => (this.opened = found)); // what could not be read must not be overwritten
    return found;
  }

  async save({ keys, erase }, values) {
    const transaction = (await this.opened).transaction(STORES, "readwrite", { durability: "strict" });
    if ((await revisionIn(transaction)) !== this.revision) {
      this.onOutdated();
      throw new Error("Another tab has saved since this one was opened.");
    }
    const entries = transaction.objectStore("entries");
    for (const prefix of erase) entries.delete(beginningWith(prefix));
    for (const [place, key] of keys.entries()) entries.put(values[place], key);
    transaction.objectStore("meta").put(this.revision + 1, "revision");
    await commitOf(transaction);
    this.revision += 1;
    this.otherTabs.postMessage("saved");
    // Safari otherwise clears a site's storage after a week without a visit.
    this.persisted ??= navigator.storage?.persist?.().catch(console.warn);
    return [[], []];
  }
}

export default ({ WidgetModel }) =>
  class extends WidgetModel {
    initialize(...parts) {
      super.initialize(...parts);
      const database = new Database(() => this.send({ outdated: true }));
      let queue = Promise.resolve();
      this.on("msg:custom", (request, values) => {
        if (request.type === "reload") return location.reload();
        const answer = (done, keys, found) => this.send({ number: request.number, done, keys }, {}, found);
        queue = queue
          .then(() => database[request.type](request, values))
          .then(
            ([keys, found]) => answer(true, keys, found),
            (error) => (console.warn(error), answer(false, [], [])),
          );
      });
    }
  };
