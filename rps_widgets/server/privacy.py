"""Tells whether a connection is private enough for a password: over TLS, or within one computer."""

import os
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from socket import socket

from tornado.httputil import HTTPServerRequest, split_host_and_port

from rps_widgets.server.addresses import is_loopback

PROXIES = "RPS_WIDGETS_PROXY"
NO_PASSWORDS = "accounts need HTTPS, so that nobody on the network can read a password"


def trusted_proxies() -> list[IPv4Network | IPv6Network]:
    """Return the addresses of the host's proxies on other computers."""
    try:
        return [*map(ip_network, os.environ.get(PROXIES, "").replace(",", " ").split())]
    except ValueError as error:
        raise ValueError(f"{PROXIES} takes IP addresses, such as 10.0.0.5: {error}") from None


def is_within_this_computer(connection: socket) -> bool:
    peer = connection.getpeername()[0]
    return is_loopback(peer) or peer == connection.getsockname()[0]


def is_private_page(origin: str) -> bool:
    """Judge by the origin that a page reports, when no server of ours sees its connection.

    >>> is_private_page("http://192.168.1.20:8888"), is_private_page("http://localhost:8888")
    (False, True)
    """
    scheme, _, host = origin.partition("://")
    return scheme != "http" or is_loopback(split_host_and_port(host)[0].strip("[]"))


def is_private(request: HTTPServerRequest, listening_ip: str) -> bool:
    """Headers count only from this computer or a trusted proxy, since anybody can write them."""
    connection = request.connection.stream.socket  # type: ignore[union-attr]
    is_local, headers = is_within_this_computer(connection), request.headers
    peer = ip_address(connection.getpeername()[0])
    if not (is_local or any(peer in network for network in trusted_proxies())):
        return False
    if scheme := headers.get("X-Forwarded-Proto"):
        return scheme.split(",")[-1].strip() in ("https", "wss")  # the nearest proxy writes last
    if headers.get("Origin", "").startswith("https://"):
        return True
    # A proxy without TLS connects from this computer too, but it was asked for another address.
    name, port = split_host_and_port(request.host.lower())
    name, (own_ip, own_port, *_) = name.strip("[]"), connection.getsockname()
    is_own = is_loopback(name) or (name in (own_ip, listening_ip) and (port or 80) == own_port)
    return is_local and is_own and "X-Forwarded-For" not in headers
