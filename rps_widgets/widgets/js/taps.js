// Ignores the second tap of a double tap, which would act on whatever has appeared under the finger.
// A control with `data-rps-repeat` is meant to be tapped quickly, and counts every time.

import { clickName } from "./dom.js";

const DOUBLE_TAP_MS = 350;
const SAME_SPOT_PX = { mouse: 5, other: 24 };

const CONTROL = ":is(.rps-screen, .rps-page) :is(button, a, [data-rps-click])";

const nameOf = (control) => clickName(control) ?? control.textContent;

function isSecondTap(first, press, click, control) {
  const { rpsRepeat } = control.dataset;
  if (!first || (rpsRepeat && rpsRepeat === first.repeat)) return false;
  const distance = Math.hypot(press.clientX - first.x, press.clientY - first.y);
  const isSoon = press.timeStamp - first.time < DOUBLE_TAP_MS;
  // The system may be set to slower double clicks. Those count only if the button is the same.
  const isSlowDouble = click.detail === 2 && nameOf(control) !== first.name;
  const isSameSpot = distance <= (SAME_SPOT_PX[press.pointerType] ?? SAME_SPOT_PX.other);
  return isSameSpot && (isSoon || isSlowDouble);
}

export function ignoreSecondTaps() {
  let press = null;
  let first = null;
  const onClick = (click) => {
    const control = click.target.closest?.(CONTROL);
    if (!control || !press || !click.detail) return; // a key's click has no detail
    if (isSecondTap(first, press, click, control)) {
      click.preventDefault();
      click.stopPropagation();
      return;
    }
    const [name, repeat] = [nameOf(control), control.dataset.rpsRepeat];
    first = { x: press.clientX, y: press.clientY, time: click.timeStamp, name, repeat };
  };
  addEventListener("pointerdown", (event) => (press = event), { capture: true });
  addEventListener("click", onClick, { capture: true });
}
