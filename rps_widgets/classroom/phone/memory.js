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

// Several players may share a browser, and each can come back to their own seat.
export function seatsIn(code) {
  const seats = inEachArea((area) => JSON.parse(area.getItem(`${PREFIX}seats ${code}`))).flat();
  const known = [recall(code), ...seats].filter(Boolean);
  return known.filter((seat, index) => known.findIndex(({ token }) => token === seat.token) === index);
}

export function keepSeat(code, seat) {
  remember(`seats ${code}`, [seat, ...seatsIn(code).filter(({ token }) => token !== seat.token)]);
  remember(code, seat);
  remember("last", seat);
}

export function forgetSeat(code, seat) {
  remember(`seats ${code}`, seatsIn(code).filter(({ token }) => token !== seat?.token));
  remember(code, null);
}

export function latestCode() {
  const code = recall("latest")?.code ?? "";
  return recall(code) ? code : "";
}
