// Shows a player's view. Names only ever go in as text.

export const part = (id) => document.getElementById(id);

const RESULTS = { win: "You won", tie: "A tie", loss: "You lost" };
const HURRY_SECONDS = 5;
const MAX_RULES_SHOWN = 5;
const CLASSIC = ["rock", "paper", "scissors"].map((name) => ({ name, beats: [], pays: 1 }));

let hands = CLASSIC;

export function say(id, text) {
  if (part(id).textContent !== text) part(id).textContent = text;
}

const capitalized = (words) => words.replace(/^./u, (first) => first.toUpperCase());
export const sentence = (words) => words && `${capitalized(words)}.`;
const named = (name) => hands.find((hand) => hand.name === name);
const hasStakes = () => hands.some((hand) => hand.pays > 1);

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

// Phones from 2020 lack replaceChildren.
function fill(id, children) {
  part(id).textContent = "";
  part(id).append(...children);
}

// The page has the pictures of the classic hands. Any others come with the room.
function paint(picture, { name, image } = { name: "question" }) {
  picture.className = image ? "rps-pic" : `rps-pic rps-pic-${name}`;
  picture.style.backgroundImage = image ? `url(${image})` : "";
  return picture;
}

function handButton(hand, number) {
  const name = element("bdi", capitalized(hand.name));
  const button = element("button", paint(element("span"), hand), name);
  if (hand.pays > 1) button.append(element("small", `pays ${hand.pays}`));
  if (number < 9) button.setAttribute("aria-keyshortcuts", number + 1);
  return Object.assign(button, { value: hand.name });
}

function rule({ name, beats, pays }) {
  const beaten = beats.flatMap((number) => [", ", element("bdi", hands[number].name)]).slice(1);
  const stake = pays > 1 ? ` for ${pays} points` : "";
  const winner = element("b", element("bdi", capitalized(name)));
  return element("li", winner, " beats ", ...(beats.length ? beaten : ["nothing"]), stake);
}

export function drawHands(ownHands) {
  hands = ownHands ?? CLASSIC;
  fill("hands", hands.map(handButton));
  fill("beats", hands.map(rule));
  part("hands").classList.toggle("rps-many", hands.length > 3);
  part("hands").classList.toggle("rps-crowded", hands.length > 5);
  Object.assign(part("rules"), { hidden: !ownHands, open: hands.length <= MAX_RULES_SHOWN });
}

export function drawOffer(seats, typedName, onChoice) {
  const seatButton = (seat) => {
    const button = element("button", element("span", "Go on as ", element("bdi", seat.name)));
    return Object.assign(button, { className: "rps-button", onclick: () => onChoice(seat) });
  };
  fill("seats", seats.map(seatButton));
  fill("newcomer", [element("span", "Join as a new player, ", element("bdi", typedName))]);
}

function showHand(id, name) {
  paint(part(id), named(name)).setAttribute("aria-label", name ?? "No throw yet");
}

function pointWords({ result, hand, opponent_hand: other }) {
  if (result === "tie" || !hasStakes()) return "";
  const { pays } = named(result === "win" ? hand : other);
  return ` ${pays} point${pays > 1 ? "s" : ""}`;
}

function resultWords({ last, note }) {
  const missed = last?.missed ? "You missed the round, so your hand was drawn at random. " : "";
  const result = last && `${RESULTS[last.result]}${pointWords(last)}: ${last.hand} against ${last.opponent_hand}.`;
  return `${missed}${result ?? ""} ${note ?? ""}`.trim();
}

function endWords({ place, leads }, roundsPlayed) {
  if (!roundsPlayed) return "The room ended before a round was played.";
  if (!place) return "The room has ended. You have not played.";
  return place === 1 && !leads ? "You finish level with everybody" : `You finish in place ${place}`;
}

function callWords({ status, round, is_asked: isAsked, is_last_round: isLastRound, hand, progress }, pending) {
  if (status === "waiting") return "You are in. Wait for the start.";
  if (status === "paused") return "Paused";
  if (status === "over") return endWords(progress, round);
  if (pending) return `Sending ${pending.hand}…`;
  if (hand) return "Sealed. Waiting for the others…";
  if (isAsked) return progress.opponent ? `Throw against ${progress.opponent}` : "Throw your hand";
  if (progress.last || progress.note) return "Watch the big screen";
  return isLastRound ? "The last round has begun without you" : "You are in from the next round";
}

export function draw(view, pending, mayThrow) {
  const { progress, status } = view;
  const { last, place, players, group, points: [won, lost] = [0, 0] } = progress;
  say("name", view.name);
  say("place", place ? `Place ${place} of ${players}` : "");
  const stage = [progress.stage, group && `group ${group}`].filter(Boolean).join(", ");
  say("stage", status === "over" ? "" : capitalized(stage));
  say("score", progress.stage ? `${hasStakes() ? "Points won" : "Won"} ${won}, lost ${lost}` : "");
  showHand("own", last?.hand);
  showHand("other", last?.opponent_hand);
  say("opponent", last?.opponent ?? "");
  part("reveal").dataset.result = last?.result ?? "";
  say("result", resultWords(progress));
  say("call", callWords(view, pending));
  for (const button of part("hands").children) {
    button.setAttribute("aria-pressed", button.value === (view.hand ?? pending?.hand));
    button.setAttribute("aria-disabled", !mayThrow);
  }
  part("call").classList.toggle("rps-ended", status === "over");
  part("hands").hidden = status === "over";
  part("trophy").hidden = status !== "over" || !progress.leads;
  part("another").hidden = status !== "over" && status !== "waiting";
}

export function drawClock(view, elapsedSeconds) {
  const isRunning = view.seconds_left !== null && view.is_asked;
  const left = Math.max(0, view.seconds_left - (view.status === "playing" ? elapsedSeconds : 0));
  const shown = Math.min(left, view.clock);
  part("clock").style.visibility = isRunning ? "visible" : "hidden";
  part("clock").classList.toggle("rps-hurry", shown <= HURRY_SECONDS);
  part("bar").style.width = `${(100 * shown) / view.clock}%`;
  say("seconds", `${Math.ceil(shown)} s`);
}

export function playReveal() {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const id of ["own", "other"]) {
    part(id).animate?.({ transform: ["rotate(-18deg) scale(0.5)", "scale(1.1)", "none"] }, 400);
  }
}
