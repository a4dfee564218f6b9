// Keeps who this phone is in each room. A tab has its own, and a new tab starts with the latest.

const PREFIX = "rps_widgets room ";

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
  return inEachArea((area) => JSON.parse(area.getItem(PREFIX + code))).find(Boolean) ?? null;
}

export function remember(code, seat) {
  inEachArea((area) => area.setItem(PREFIX + code, JSON.stringify(seat)));
}

// Earlier versions of the page stored no "latest", so any of their rooms has to do.
export function latestCode() {
  const key = inEachArea(Object.keys).flat().find((one) => one?.startsWith(PREFIX));
  const code = recall("latest")?.code ?? key?.slice(PREFIX.length);
  return recall(code) ? code : "";
}
