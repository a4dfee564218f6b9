// The browser's half of app_bridge.py: all of bridge.js, and forms, storage, login and routing.

import { fillLinks, followAddress, titleTab } from "./address.js";
import { answerPings } from "./attendance.js";
import { connect, widget } from "./bridge.js";
import { localiseDates } from "./dates.js";
import { isWholePage } from "./dom.js";
import { keepDraft } from "./drafts.js";
import { upload } from "./files.js";
import { listenToForms } from "./forms.js";
import { connectLogin, fillToken } from "./login.js";
import { share } from "./share.js";
import { connectSharedMemory, connectTabMemory } from "./storage.js";

function toggleFullScreen(root) {
  if (document.fullscreenElement) document.exitFullscreen();
  else root.requestFullscreen?.(); // an iPhone has none
  root.focus({ preventScroll: true }); // or the next Space would press this button again
}

export default widget((root, bridge, status) => {
  connectTabMemory(bridge);
  connectLogin(bridge);
  const restoreDraft = keepDraft(root, bridge);
  const decorate = () => {
    fillLinks(root);
    fillToken(root, bridge);
    titleTab(root);
    localiseDates(root);
    restoreDraft();
  };
  const actions = {
    rpsUpload: (data) => upload(root, bridge, Number(data.rpsUpload)),
    rpsShare: (data) => share(root, bridge, data),
    rpsFullscreen: () => toggleFullScreen(root),
  };
  connect(root, bridge, status, { decorate, actions });
  listenToForms(root, bridge);
  connectSharedMemory(root, bridge);
  answerPings(bridge);
  followAddress(root, bridge);
  if (bridge.get("address") && !isWholePage()) bridge.send({ embedded: true });
});
