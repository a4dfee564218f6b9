// Shows a player's view. Names only ever go in as text.

export const part = (id) => document.getElementById(id);

const RESULTS = { win: "You won", tie: "A tie", loss: "You lost" };
const HURRY_SECONDS = 5;

export function say(id, text) {
  if (part(id).textContent !== text) part(id).textContent = text;
}

export const sentence = (words) => words && `${words[0].toUpperCase()}${words.slice(1)}.`;

function showHand(id, hand) {
  part(id).className = `rps-pic rps-pic-${hand ?? "question"}`;
  part(id).setAttribute("aria-label", hand ?? "No throw yet");
}

function resultWords({ last, note }) {
  const missed = last?.missed ? "Your time ran out, so your hand was drawn at random. " : "";
  const result = last ? `${RESULTS[last.result]}: ${last.hand} against ${last.opponent_hand}.` : "";
  return `${missed}${result} ${note ?? ""}`.trim();
}

function endWords({ place, leads }) {
  if (!place) return "The room has ended. You have not played.";
  return place === 1 && !leads ? "You finish level with everybody" : `You finish in place ${place}`;
}

function callWords({ status, is_asked: isAsked, is_last_round: isLastRound, hand, progress }, pending) {
  if (status === "waiting") return "You are in. Wait for the start.";
  if (status === "paused") return "Paused";
  if (status === "over") return endWords(progress);
  if (pending) return `Sending ${pending.hand}…`;
  if (hand) return "Sealed. Waiting for the others…";
  if (isAsked) return progress.opponent ? `Throw against ${progress.opponent}` : "Throw your hand";
  if (progress.last || progress.note) return "Watch the big screen";
  return isLastRound ? "The last round has begun without you" : "You are in from the next round";
}

export function draw(view, pending, mayThrow) {
  const { progress, status } = view;
  const { last, place, players, wins = 0, losses = 0 } = progress;
  say("name", view.name);
  say("place", place ? `Place ${place} of ${players}` : "");
  say("stage", status === "over" ? "" : (progress.stage ?? ""));
  say("score", progress.stage ? `Won ${wins}, lost ${losses}` : "");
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
    part(id).animate({ transform: ["rotate(-18deg) scale(0.5)", "scale(1.1)", "none"] }, 400);
  }
}
