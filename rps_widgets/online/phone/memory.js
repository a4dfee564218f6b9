// Keeps who this phone is in each room. A tab has its own, and a new tab starts with the latest.

const keyFor = (code) => `rps_widgets room ${code}`;

// A browser can be set to refuse storage. The page then goes on without a memory.
function inEachArea(use) {
  return ["sessionStorage", "localStorage"].map((area) => {
    try {
      return use(window[area]);
    } catch {
      return null;
    }
  });
}

export function recall(code) {
  return inEachArea((area) => JSON.parse(area.getItem(keyFor(code)))).find(Boolean) ?? null;
}

export function remember(code, seat) {
  inEachArea((area) => area.setItem(keyFor(code), JSON.stringify(seat)));
}

export function forget(code) {
  inEachArea((area) => area.removeItem(keyFor(code)));
}
