// A game's saves: one IndexedDB store of bytes, under the names that they have in a folder.

const STORE = "files";
const connections = new Map();

const resultOf = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

function explain(error) {
  throw new Error(error?.name === "QuotaExceededError"
    ? "the browser's storage for this site is full. Delete some saves, or make room on the disk"
    : `the browser refused its storage (${error?.name}: ${error?.message}). Let this site keep data`);
}

async function connect(name) {
  if (connections.has(name)) return connections.get(name);
  const request = indexedDB.open(name, 1);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE);
  const database = await resultOf(request);
  // The player may clear the site's data while the game runs.
  database.onclose = database.onversionchange = () => {
    database.close();
    connections.delete(name);
  };
  connections.set(name, database);
  return database;
}

async function open(name, prefix) {
  const transaction = (await connect(name)).transaction(STORE, "readwrite", { durability: "strict" });
  const ended = new Promise((resolve) => {
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => resolve(transaction.error ?? new Error("the write was aborted"));
  });
  const store = transaction.objectStore(STORE);
  const range = IDBKeyRange.bound(prefix, prefix + "\uffff");
  const [keys, values] = await Promise.all([store.getAllKeys(range), store.getAll(range)].map(resultOf));
  return {
    files: new Map(keys.map((key, index) => [key, values[index]])),
    async commit(changes) {
      try {
        changes.forEach((bytes, key) => (bytes ? store.put(bytes, key) : store.delete(key)));
      } catch (error) {
        // Or the changes before this one would be kept. It throws if the transaction has ended.
        try { transaction.abort(); } catch {}
        explain(error);
      }
      const error = await ended;
      if (error) explain(error);
    },
  };
}

// Begins a transaction, and reads the files whose names start with `prefix`. The transaction ends by
// itself when control returns to the browser, so `commit` must be called before any other wait.
export function begin(name, prefix) {
  return open(name, prefix).catch(explain);
}
