"""The Contact page."""

from markupsafe import Markup

from rps_widgets.arcade import inbox
from rps_widgets.common.markup import field, flag, form, join, press, tag
from rps_widgets.common.rate_limiter import RateLimiter
from rps_widgets.widgets.app_screen import AppScreen
from rps_widgets.widgets.stage import Stage

DELIVERED_TO = "Your message goes to an inbox on the computer that runs this arcade."
THANKS = "Thank you! Your message is in the host's inbox."
UNREAD = "Nobody reads an inbox on this server, so a message cannot be delivered from here."


class ContactPage(AppScreen):
    _stylesheets = ("stage", "pages")

    def __init__(self) -> None:
        super().__init__("Contact", lambda _click: self._clear())
        self.add_class("rps-contact")
        self._listen("form", self._post)
        self._rate_limiter = RateLimiter(burst=5, per_second=1 / 60)
        # A new number redraws the form blank. While it stays the same, typed text is kept.
        self._form_number = 0
        self._delivered: dict[str, str] = {}  # the last letter
        self._stage = Stage()
        self._lay_out([self._stage])
        self._draw()

    def _clear(self) -> None:
        self._form_number += 1
        self._draw()

    def _post(self, form_name: str, fields: dict[str, str]) -> None:
        letter = inbox.tidy(fields)
        if form_name != f"letter {self._form_number}" and letter == self._delivered:
            self._toast.show(THANKS, is_error=False)  # it was sent again before the answer came
        elif problems := inbox.problems(letter) or self._deliver(letter):
            self._toast.show(f"Not sent. {' '.join(problems.values())}", is_error=True)
            self._draw(wrong=set(problems))
        else:
            self._delivered = letter
            self._clear()
            self._toast.show(THANKS, is_error=False)

    def _deliver(self, letter: dict[str, str]) -> dict[str, str]:
        if not inbox.has_reader():
            return {"": UNREAD}
        if not self._rate_limiter.try_acquire():
            return {"": "That is a lot of messages. Please wait a minute."}
        try:
            inbox.deliver(letter)
        except OSError as error:
            return {"": f"The message could not be stored: {error.strerror}."}
        return {}

    def _form(self) -> Markup:
        captions = {name: caption for name, (caption, _) in inbox.FIELDS.items()}
        send = tag("button.button.primary", "Send", disabled=None if inbox.has_reader() else "")
        return form(
            f"letter {self._form_number}",
            field(captions["first_name"], "first_name", autocomplete="given-name"),
            field(captions["last_name"], "last_name", autocomplete="family-name"),
            field(captions["email"], "email", type="email", autocomplete="email"),
            field(captions["message"], "message", "textarea", rows=6),
            tag("div.buttons", press("clear", "Clear"), send),
            data_rps_draft="",
        )

    def _draw(self, wrong: set[str] | None = None) -> None:
        note = tag("p.soft", DELIVERED_TO) if inbox.has_reader() else tag("p.refusal", UNREAD)
        self._stage.show([join(tag("h1", "Contact"), note), self._form()])
        marks = {
            f"[name={name}]": {"aria-required": "true", "aria-invalid": flag(name in (wrong or ()))}
            for name in inbox.FIELDS
        }
        self._bridge.show(marks)
