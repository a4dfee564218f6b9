"""The addresses and links at which others reach the server, and the ids in them."""

import secrets
import socket
from ipaddress import ip_address
from operator import itemgetter
from urllib.parse import urlsplit

import psutil

ID_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that look alike
# These interfaces lead to containers, virtual machines and tunnels, where no phone is.
VIRTUAL = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "vethernet", "tun", "utun", "wg")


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


def reachable_addresses(ip: str, port: int) -> list[str]:
    """Return the likeliest address first, or none if the server listens only on loopback."""
    if ip not in ("", "0.0.0.0", "::"):
        hosts = [] if is_loopback(ip) else [ip]
    else:
        hosts = _own_hosts(socket.AF_INET6 if ip == "::" else socket.AF_INET)
    return [f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}" for host in hosts]


def _own_hosts(family: int) -> list[str]:
    running = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        (name.lower().startswith(VIRTUAL), address.address)
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if name in running and address.family == family
    ]
    ordered = [host for _, host in sorted(found, key=itemgetter(0))]
    return [host for host in ordered if not (is_loopback(host) or ip_address(host).is_link_local)]
