// The page at /join. It shows what the server says and sends taps, and knows no rule.

import { draw, drawClock, part, playReveal, say, sentence } from "./drawing.js";
import { forget, recall, remember } from "./memory.js";
import { connect } from "./socket.js";

// The hands wait while a reveal is shown, so that a double tap does not play the next round.
const REVEAL_MS = 900;
const LONGEST_REACTION_MS = 3_600_000;
const RETRY_MS = 500;
const MAY_SUCCEED_LATER = ["busy", "unavailable"];

const [, base, codeInAddress = ""] = location.pathname.match(/^(.*)\/join(?:\/([^/]*))?\/?$/i);
const tidy = (code) => code.replace(/%..|[^a-z0-9]/gi, "").toUpperCase();
const fields = part("entry").elements;

let code = tidy(codeInAddress);
let seat = recall(code); // the name, the token and the room, once this phone has joined
let guest = null; // the name and token of a sign-in that has no room yet
let wantsToJoin = false;
let view = null;
let pending = null; // a throw that the server has not yet acknowledged
let [receivedAt, readyAt] = [0, 0];

const mayThrow = () =>
  view?.status === "playing" &&
  view.is_asked &&
  !(view.hand || pending) &&
  performance.now() >= readyAt;

function show() {
  part("entry").hidden = Boolean(seat);
  part("room").hidden = !view;
  say("join", wantsToJoin ? "Joining…" : "Join");
  if (!view) return;
  draw(view, pending, mayThrow());
  drawClock(view, (performance.now() - receivedAt) / 1000);
}

function leaveRoom(reason) {
  forget(code);
  [seat, view, pending] = [null, null, null];
  say("refusal", sentence(reason));
  show();
}

function receive(next) {
  const isNewRound = next.round !== view?.round;
  const isNewReveal = view && next.progress.last?.round !== view.progress.last?.round;
  receivedAt = performance.now();
  // The reaction time counts from when the hands can be tapped.
  if (isNewRound || next.status !== view.status) {
    readyAt = receivedAt + (isNewReveal ? REVEAL_MS : 0);
  }
  if (isNewRound || next.hand) pending = null;
  if (isNewRound) say("refusal", "");
  view = next;
  show();
  if (isNewReveal) playReveal();
}

// Runs some requests, and again while the server is busy. A lost connection resumes them itself.
async function attempt(requests, onRefusal) {
  try {
    await requests();
  } catch (error) {
    const again = () => attempt(requests, onRefusal);
    if (MAY_SUCCEED_LATER.includes(error.code)) setTimeout(again, RETRY_MS);
    else if (error.code !== "lost") onRefusal(error.message);
  }
  show();
}

async function join() {
  if (!wantsToJoin) return;
  code = tidy(fields.code.value);
  const name = fields.name.value;
  if (guest?.name === name) await ask("return", { token: guest.token });
  else guest = { name, token: (await ask("guest", { name })).token };
  seat = { ...guest, room: await ask("join_room", { code }) };
  wantsToJoin = false;
  remember(code, seat);
  history.replaceState(null, "", `${base}/join/${code}`);
}

function refuseEntry(reason) {
  wantsToJoin = false;
  say("refusal", sentence(reason));
}

async function comeBack() {
  await ask("return", { token: seat.token });
  await ask("follow_room", { room: seat.room });
  remember(code, seat);
  sendThrow();
}

function sendThrow() {
  const sent = pending;
  const send = async () => {
    if (!sent || sent !== pending) return;
    await ask("throw", sent);
    if (sent === pending) [view.hand, pending] = [sent.hand, null];
  };
  attempt(send, (reason) => {
    if (sent === pending) pending = null;
    say("refusal", sentence(`your throw did not count: ${reason}`));
    ask("follow_room", { room: sent.room }).catch(() => {});
  });
}

function onOpen() {
  part("offline").hidden = true;
  if (seat) attempt(comeBack, leaveRoom);
  else attempt(join, refuseEntry);
}

function onPush(message) {
  if (message.type === "room" && message.place) receive(message.place);
  else if (message.type === "room_gone" && message.room === seat?.room) leaveRoom(message.reason);
  else if (message.type === "signed_out") leaveRoom("your login has ended");
}

function throwHand(hand) {
  if (!mayThrow()) return;
  const reaction = Math.min(Math.round(performance.now() - readyAt), LONGEST_REACTION_MS);
  pending = { room: view.room, round: view.round, hand, reaction_ms: reaction };
  say("refusal", "");
  show();
  sendThrow();
}

const ask = connect(`${location.origin.replace("http", "ws")}${base}/tables/v1?tolerant=1`, {
  onOpen,
  onPush,
  // The server closes a connection that has not signed in, which is not worth a word.
  onClose: (failures) => (part("offline").hidden = !seat && !failures),
});

part("entry").onsubmit = (event) => {
  event.preventDefault();
  if (wantsToJoin) return;
  [wantsToJoin, code] = [true, tidy(fields.code.value)];
  say("refusal", "");
  // One who has typed the code again is the same player, unless they give another name.
  const earlier = recall(code);
  if (earlier?.name === fields.name.value) guest = earlier;
  show();
  attempt(join, refuseEntry);
};
for (const button of part("hands").children) button.onclick = () => throwHand(button.value);
part("another").onclick = () => location.assign(`${base}/join`);
addEventListener("keydown", ({ key, repeat }) => {
  const button = view && !repeat && part("hands").children[Number(key) - 1];
  if (button) throwHand(button.value);
});
setInterval(show, 100);

fields.code.value = code;
show();
if (!seat) (code ? fields.name : fields.code).focus();
