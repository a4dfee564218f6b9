"""Links that lead others to the server, and the ids in them."""

import secrets
from ipaddress import ip_address
from urllib.parse import urlsplit

ID_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that look alike


def random_id(length: int) -> str:
    return "".join(secrets.choice(ID_LETTERS) for _ in range(length))


def link_to(server: str, place: str) -> str:
    """Return a link for a browser.

    >>> link_to("wss://example.org/games/#lobby/k3f9", "/join")
    'https://example.org/games/join'
    """
    parts = urlsplit(server)
    return f"{parts.scheme.replace('ws', 'http')}://{parts.netloc}{parts.path.rstrip('/')}{place}"


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
