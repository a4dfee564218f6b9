"""Tells the class how to join, with an address that their phones can reach."""

from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import urlsplit

import segno
from markupsafe import Markup

from rps_widgets.common.markup import press, tag
from rps_widgets.server.addresses import is_loopback, link_to


def addresses_for_phones(known: Sequence[str], listened_on: Sequence[str]) -> list[str]:
    """Return the addresses that are not loopback. The surest, which the host used, come first."""
    links = dict.fromkeys(link_to(address, "") for address in (*known, *listened_on) if address)
    return [link for link in links if not is_loopback(urlsplit(link).hostname or "localhost")]


def invitation(code: str, addresses: Sequence[str], own_address: str) -> Markup:
    big_code = tag("p.room-code", code, aria_label=f"Room code {' '.join(code)}", role="img")
    if not addresses:
        return tag("div.invitation", tag("div", _advice(own_address, code), big_code))
    words = tag(
        "div",
        tag("p", "Scan, or go to"),
        tag("p.room-address", short(addresses[0])),
        tag("p", "and give the code"),
        big_code,
        len(addresses) > 1 and press("address", "Show another address", classes=".button.quiet"),
    )
    return tag("div.invitation", _qr_code(f"{addresses[0]}/join/{code}"), words)


def short(address: str) -> str:
    return f"{address.removeprefix('http://')}/join"


def _advice(own_address: str, code: str) -> Markup:
    trial = link_to(own_address, f"/join/{code}")
    command = tag("code", "rps-widgets --ip 0.0.0.0")
    call = tag("code", 'Classroom("http://127.0.0.1:8866")')
    return tag(
        "div.advice",
        tag("p", tag("b", "Phones cannot reach this server: it is open only to this computer.")),
        tag("p", "Start ", command, " on a computer in their network, and open Classroom there."),
        tag("p", "In a notebook on that computer, use ", call, "."),
        tag("p", "To try it out here, open ", tag("a", trial, href=trial, target="_blank"), "."),
    )


@lru_cache(maxsize=4)
def _qr_code(link: str) -> Markup:
    picture = segno.make(link, micro=False).svg_data_uri(light="white", omitsize=True)
    return tag("img.qr-code", src=picture, alt=f"QR code for {link}")
