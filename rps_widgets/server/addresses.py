"""Links that lead others to a table server."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit


def link_to(server: str, place: str) -> str:
    """Return a link for a browser.

    >>> link_to("wss://example.org/games/#lobby/k3f9", "/join")
    'https://example.org/games/join'
    """
    parts = urlsplit(server)
    return f"{parts.scheme.replace('ws', 'http')}://{parts.netloc}{parts.path.rstrip('/')}{place}"


def table_in(place: str) -> str:
    """Return the id in the end of a link, without the punctuation of a sentence around it.

    >>> table_in("K3F9x2ab)."), table_in("k3f9x2ab%E2%80%9D")
    ('k3f9x2ab', 'k3f9x2ab')
    """
    return re.split("[^a-z0-9]", place.strip().lower())[0][:64]


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
