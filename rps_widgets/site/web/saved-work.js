// Pupils' code in the browser's storage, with one record for each site, assignment and pupil.

const SITE = new URL(".", location).pathname;
const PREFIX = "rps_widgets work ";
const NAMELESS_PREFIX = `rps_widgets ${SITE} workshop `; // version 0.3.0 ended it with the title
const MAX_STORED_LENGTH = 1_000_000; // a longer history would crowd out the games' saves

// A browser's storage may be full, or blocked altogether. Then this returns null.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

const keysWith = (prefix) =>
  (withStorage(Object.keys) ?? []).filter((key) => key.startsWith(prefix)).sort();

export function read(key) {
  const record = withStorage((storage) => JSON.parse(storage.getItem(key)));
  return typeof record?.doc === "string" ? record : null;
}

export const isBlocked = () => withStorage(Object.keys) === null;

export class SavedWork {
  constructor({ pupil, assignment, title }) {
    this.title = title;
    this.pupilPrefix = `${PREFIX}${JSON.stringify(pupil)} `;
    this.sitePrefix = `${this.pupilPrefix}${SITE} `;
    this.key = this.sitePrefix + assignment;
  }

  // Returns whether the browser took the code. It keeps the undo history too, if there is room.
  write(editorJson) {
    const { title, key } = this;
    return [editorJson, { doc: editorJson.doc }].some((record) => {
      const text = JSON.stringify({ ...record, title });
      return text.length <= MAX_STORED_LENGTH && withStorage((all) => (all.setItem(key, text), true));
    });
  }

  // Returns the code that may be this pupil's: what was saved without a name, and their own from
  // an assignment of this title, since its teacher may have renamed the rubric's file.
  olderCode() {
    const ownKeys = read(this.key) ? [] : keysWith(this.sitePrefix);
    const own = ownKeys.map((key) => ({ ...read(key), key })).filter(({ title }) => title === this.title);
    const nameless = keysWith(NAMELESS_PREFIX).map((key) => {
      return { ...read(key), key, title: key.slice(NAMELESS_PREFIX.length) };
    });
    return [...own, ...nameless].filter(({ doc }) => doc?.trim());
  }

  // Once nameless code has found its owner, nobody else is offered it.
  withdraw(key) {
    if (key.startsWith(NAMELESS_PREFIX)) withStorage((storage) => storage.removeItem(key));
  }

  eraseThisAssignment() {
    withStorage((storage) => storage.removeItem(this.key));
  }

  // Returns whether all of this pupil's code is gone, of every assignment.
  erase() {
    for (const key of keysWith(this.pupilPrefix)) withStorage((storage) => storage.removeItem(key));
    return !isBlocked() && !keysWith(this.pupilPrefix).length;
  }
}
