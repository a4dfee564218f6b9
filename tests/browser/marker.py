"""Gives the site's marker a job, through the browser's half of `Marker` and with no screen."""

from base64 import b64decode, b64encode

from msgspec import msgpack

from rps_widgets.teach.marking_job import MarkClass
from rps_widgets.teach.school_class import Answer

OPEN = """async () => {
  const { url } = JSON.parse(document.getElementById("files").text)["editor.js"];
  class DOMWidgetModel {
    handlers = {};
    initialize() {}
    on(name, handler) { this.handlers[name] = handler; }
    send({ event, values }, _, buffers) { this.listener?.(event, values, buffers); }
  }
  window.marker = new ((await import(`./${url}`)).MarkerModel({ DOMWidgetModel }))();
  marker.initialize();
}"""
RUN = """(request) => new Promise((resolve) => {
  marker.listener = (event, values, [answer] = []) => {
    const value = answer ? new Uint8Array(answer).toBase64() : values[0];
    if (event !== "progress") resolve([event, value]);
  };
  marker.handlers["msg:custom"]({ type: "start", job: 1 }, [Uint8Array.fromBase64(request)]);
})"""


def open_marker(page, url):
    page.route("**/worker-*", lambda route: route.abort())  # the arcade is not needed
    page.goto(url)
    page.evaluate(OPEN)
    return page


def run_job(page, request):
    """Return the last event, and its value."""
    return page.evaluate(RUN, b64encode(request).decode())


def marked(page, assignment, school_class):
    event, value = run_job(page, msgpack.encode(MarkClass(assignment, school_class)))
    assert event == "answer", value
    return msgpack.decode(b64decode(value), type=Answer)
