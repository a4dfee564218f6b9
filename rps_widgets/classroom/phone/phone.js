// The page at /join. It shows what the server says and sends taps, and knows no rule.

import { draw, drawClock, drawHands, drawOffer, part, playReveal, say, sentence } from "./drawing.js";
import { forgetSeat, keepSeat, latestCode, recall, remember, seatsIn } from "./memory.js";
import { connect } from "./socket.js";

// The hands wait while a reveal is shown, so that a double tap does not play the next round.
const REVEAL_MS = 900;
const MAX_REACTION_MS = 3_600_000;
const RETRY_MS = 500;
const HALF_AN_EMOJI = /\p{Surrogate}/gu; // the server could not read it
const MAY_SUCCEED_LATER = ["busy", "unavailable"];
const EXPIRED = "your place has expired: join again"; // the server's words would say to log in

const [, base, codeInAddress = ""] = location.pathname.match(/^(.*)\/join(?:\/([^/]*))?\/?$/i);
const tidy = (code) => code.replace(/%..|[^a-z0-9]/gi, "").toUpperCase();
const fields = part("entry").elements;
const spelling = new Intl.Collator("en", { sensitivity: "base", ignorePunctuation: true });
const unnumbered = (name) => name.replace(/ \(\d+\)$/, ""); // the room numbers namesakes
const typedName = () => fields.name.value.replace(HALF_AN_EMOJI, "").trim();

let code = tidy(codeInAddress);
let seat = recall(code); // the name, the token and the room, once this phone has joined
let guest = null; // the name and token of a sign-in that has no room yet
let left = recall("left"); // a seat that was given up, until the server has heard so
let lostSeat = null; // one that the host has taken away, and may give back
let wantsToJoin = false;
let isOffering = false; // whether the seats that this browser holds are shown
let trouble = ""; // why requests do not get through
let view = null;
let pending = null; // a throw that the server has not yet acknowledged
let [receivedAt, readyAt, retry] = [0, 0, null];

const mayThrow = () =>
  view?.status === "playing" &&
  view.is_asked &&
  !(view.hand || pending) &&
  performance.now() >= readyAt;

function show() {
  part("entry").hidden = Boolean(seat) || isOffering;
  part("held").hidden = Boolean(seat) || !isOffering;
  part("room").hidden = !view || !seat; // the first view comes before the seat is stored
  say("offline", trouble && `${trouble} Trying again${pending ? ` to send ${pending.hand}` : ""}…`);
  say("join", wantsToJoin ? "Joining…" : "Join");
  if (!view) return;
  draw(view, pending, mayThrow());
  drawClock(view, (performance.now() - receivedAt) / 1000);
}

function showForm(reason) {
  [seat, view, pending, wantsToJoin] = [null, null, null, false];
  say("refusal", sentence(reason));
  show();
}

function receive({ place: next, hands }) {
  if (!seat && !wantsToJoin && next.room === lostSeat?.room) [seat, lostSeat] = [lostSeat, null];
  if (hands || next.room !== view?.room) drawHands(hands);
  const isNewReveal = view && next.progress.last?.round !== view.progress.last?.round;
  receivedAt = performance.now();
  // The reaction time counts from when the hands can be tapped.
  if (next.round !== view?.round || next.status !== view.status) {
    readyAt = receivedAt + (isNewReveal ? REVEAL_MS : 0);
  }
  if (next.status !== view?.status) remember("latest", { code: next.status === "over" ? "" : code });
  if (isNewReveal || (next.status !== view?.status && next.status !== "paused")) say("refusal", "");
  view = next;
  show();
  if (isNewReveal) playReveal();
  if (seat && view.next_code) catchUp();
}

// Runs some requests, and again while the server is busy. A lost connection resumes them itself.
async function attempt(requests, onRefusal) {
  try {
    await requests();
    trouble = "";
  } catch (error) {
    if (error.code === "lost") return;
    if (error.code === "login") {
      forgetSeat(code, seat ?? guest ?? lostSeat);
      guest = lostSeat = null;
    }
    trouble = MAY_SUCCEED_LATER.includes(error.code) ? "The server is busy." : "";
    // The wait is random, so that a whole hall does not ask again in the same instant.
    if (trouble) retry = setTimeout(catchUp, RETRY_MS * (1 + Math.random()));
    else onRefusal(error.code === "login" ? EXPIRED : error.message);
  }
  show();
}

// A browser that holds a seat in the room goes back to it. Under another name, it is asked first.
function enter() {
  const [held, name] = [seatsIn(tidy(fields.code.value)), typedName()];
  const isSpelt = (other) => spelling.compare(other, name) === 0;
  const namesake = held.find((old) => isSpelt(old.name)) ?? held.find((old) => isSpelt(unnumbered(old.name)));
  if (namesake || !held.length) return joinAs(namesake);
  drawOffer(held, name, joinAs);
  isOffering = true;
  show();
  part("seats").firstChild.focus();
}

function joinAs(heldSeat) {
  // A sign-in whose code was refused is used again, since a connection gets few new names.
  guest = heldSeat ?? (guest?.name === typedName() && !guest.room ? guest : null);
  [wantsToJoin, isOffering] = [true, false];
  say("refusal", "");
  catchUp();
}

async function join() {
  code = tidy(fields.code.value);
  const seatElsewhere = latestCode() !== code && recall(latestCode());
  const name = typedName();
  if (guest) await ask("return", { token: guest.token });
  else guest = await signIn(name);
  await takeSeat(guest);
  [guest, lostSeat, wantsToJoin] = [null, null, false];
  if (view?.next_code) catchUp();
  else if (seatElsewhere) giveUp(seatElsewhere);
}

// Under the same name, a player keeps their login, and with it any seat in the host's next game.
async function signIn(name) {
  const last = recall("last");
  try {
    if (last && unnumbered(last.name) === name) {
      await ask("return", { token: last.token });
      return { name, token: last.token };
    }
  } catch (error) {
    if (error.code !== "login") throw error;
  }
  return { name, token: (await ask("guest", { name })).token };
}

async function takeSeat({ name, token }, wantedCode = code) {
  const room = await ask("join_room", { code: wantedCode });
  [code, seat] = [wantedCode, { name: view?.name ?? name, token, room }];
  keepSeat(code, seat);
  history.replaceState(null, "", `${base}/join/${code}`);
}

async function goOnToNextGame(oldSeat, nextCode) {
  await ask("return", { token: oldSeat.token }); // this ends the old room's pushes
  await takeSeat(oldSeat, nextCode);
  fields.code.value = code;
  remember("latest", { code: view?.status === "over" ? "" : code });
}

function giveUp(oldSeat) {
  remember("left", (left = oldSeat));
  catchUp();
}

async function leave({ token, room }) {
  try {
    await ask("return", { token });
    await ask("leave_room", { room });
  } catch (error) {
    if (!["login", "refused"].includes(error.code)) throw error;
  }
  remember("left", (left = null));
}

async function follow({ token, room }) {
  await ask("return", { token });
  await ask("follow_room", { room });
}

async function comeBack() {
  await follow(seat);
  if (seat && view) keepSeat(code, { ...seat, name: view.name });
  if (pending) sendThrow();
}

// A throw is sent even if its round has ended, since only the server knows whether it counted.
function sendThrow() {
  const sent = pending;
  const send = async () => {
    await ask("throw", sent);
    if (view?.round === sent.round) view.hand = sent.hand;
    if (sent === pending) pending = null;
  };
  attempt(send, (reason) => {
    if (sent === pending) pending = null;
    say("refusal", sentence(`your ${sent.hand} did not count, as ${reason}`));
    ask("follow_room", { room: sent.room }).catch(() => {});
  });
}

// Tells the server all that it has yet to hear.
function catchUp() {
  clearTimeout(retry);
  attempt(async () => {
    if (left) await leave(left);
    if (seat && view?.next_code) await goOnToNextGame(seat, view.next_code);
    else if (seat || wantsToJoin) await (seat ? comeBack() : join());
    else if (lostSeat) await follow(lostSeat);
  }, showForm);
}

function onPush(message) {
  if (message.type === "room" && !left && message.place) receive(message);
  else if (message.type === "room_gone" && message.room === seat?.room) {
    [lostSeat, fields.name.value] = [seat, seat.name];
    showForm(message.reason);
  } else if (message.type === "signed_out") showForm(EXPIRED);
}

function throwHand(hand) {
  if (!hand || !mayThrow()) return;
  const reaction = Math.min(Math.round(performance.now() - readyAt), MAX_REACTION_MS);
  pending = { room: view.room, round: view.round, hand, reaction_ms: reaction };
  say("refusal", "");
  show();
  sendThrow();
}

const ask = connect(`${location.origin.replace("http", "ws")}${base}/tables/v1`, {
  onOpen: catchUp,
  onPush,
  // The server closes a connection that has not signed in, which is not worth a word.
  onClose: (failures) => (trouble = seat || left || failures ? "No connection." : ""),
});

part("entry").onsubmit = (event) => {
  event.preventDefault();
  if (!wantsToJoin) enter();
};
// The second tap of a double tap on Join must not choose for the player.
part("held").addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
part("newcomer").onclick = () => joinAs(null);
part("back").onclick = () => (isOffering = false);
part("hands").onclick = ({ target }) => throwHand(target.closest("button")?.value);
part("another").onclick = () => {
  giveUp(seat);
  forgetSeat(code, seat);
  showForm("");
  fields.code.value = "";
  history.replaceState(null, "", `${base}/join`);
};
addEventListener("keydown", ({ key, repeat }) => {
  const button = view && !repeat && part("hands").children[Number(key) - 1];
  if (button) throwHand(button.value);
});
setInterval(show, 100);

// A tab without a code in its address may be meant for another room or player, so it gets the form.
fields.code.value = code || latestCode();
fields.name.value = recall(fields.code.value)?.name ?? unnumbered(recall("last")?.name ?? "");
show();
if (!seat) ([fields.code, fields.name].find((field) => !field.value) ?? part("join")).focus();
