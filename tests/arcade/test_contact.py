import re
import shutil

import pytest
from click.testing import CliRunner

from rps_widgets.arcade import inbox
from rps_widgets.arcade.contact import ContactPage
from rps_widgets.cli import main
from tests.screens import markup, tell, toast, words
from tests.support import ROOT

LETTER = {"first_name": "Zoë", "last_name": "Ng", "email": " zoe@example.org ", "message": "Hi"}


def form_name(page):
    return re.search(r'data-rps-form="([^"]*)"', markup(page))[1]


def send(page, **changes):
    tell(page, form=form_name(page), fields=LETTER | changes)


def printed():
    result = CliRunner().invoke(main, ["inbox"])
    assert result.exit_code == 0
    return result.output


def test_a_message_is_delivered_once_and_printed_with_control_characters_spelt_out():
    assert printed().startswith("No messages")
    page = ContactPage()
    name = form_name(page)
    for _ in range(2):
        tell(page, form=name, fields=LETTER | {"message": "one\x1b[2J\r\ntwo\ud800\u202e"})
    assert "Your message is in the host's inbox" in toast(page)
    assert printed().partition("  ")[2] == (
        "Zoë Ng <zoe@example.org>\n    one\\x1b[2J\n    two\\ud800\\u202e\n"
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"first_name": "  "}, "First name is empty"),
        ({"last_name": 7}, "Last name is empty"),
        ({"email": "zoe@example"}, "should look like"),
        ({"email": "z oe@example.org"}, "should look like"),
        ({"message": "x" * 4001}, "Message is too long: the limit is 4,000 characters"),
    ],
)
def test_a_refusal_says_why_and_leaves_the_form_as_it_is(change, cause):
    page = ContactPage()
    before = form_name(page)
    send(page, **change)
    assert cause in toast(page)
    assert form_name(page) == before
    assert not inbox.path().exists()


def test_a_flood_is_stopped():
    page = ContactPage()
    for _ in range(8):
        send(page)
    assert "Please wait" in toast(page)
    assert len(list(inbox.printed())) == 5


@pytest.mark.parametrize(("name", "value"), [("BINDER_PORT", "80"), ("RPS_WIDGETS_INBOX", "Off")])
def test_where_nobody_reads_the_page_says_so_and_claims_nothing(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    page = ContactPage()
    assert "Nobody reads" in words(page)
    send(page)
    assert "Not sent" in toast(page)
    assert not inbox.path().exists()


def test_a_full_inbox_claims_no_delivery(monkeypatch):
    page = ContactPage()
    send(page)
    monkeypatch.setattr(inbox, "MAX_BYTES", 10)
    send(page)
    assert "Not sent. The message could not be stored: the inbox is full." in toast(page)


def test_a_line_that_was_cut_short_spoils_no_other():
    inbox.path().write_text('{"version": 1, "sent": "20')
    send(ContactPage())
    assert "Line 1 is damaged" in printed()
    assert "zoe@example.org" in printed()


def test_the_stored_example_of_the_inbox_is_printed():
    shutil.copy(ROOT / "tests/arcade/inbox-1.jsonl", inbox.path())
    assert printed() == "2026-12-25T19:00:00+00:00  Zoë Ng <zoe@example.org>\n    Hi\n    there\n"


def test_spaces_half_spaces_and_joined_emoji_are_printed_as_they_were_typed():
    message = "10\u00a0km\u3000می\u200cخواهم 👩\u200d💻 🏴\U000e0067\U000e007f \U0001fae9"
    send(ContactPage(), first_name="山田\u3000太郎", message=message)
    assert printed().endswith(f"山田\u3000太郎 Ng <zoe@example.org>\n    {message}\n")


def test_another_message_on_a_form_that_was_not_redrawn_in_time_is_delivered_too():
    page = ContactPage()
    name = form_name(page)
    for text in ("one", "two"):
        tell(page, form=name, fields=LETTER | {"message": text})
    assert len(list(inbox.printed())) == 2
