"""Finds the addresses at which other devices can reach this server."""

import socket
from ipaddress import ip_address

import psutil

from rps_widgets.server.addresses import is_loopback

# These interfaces lead to containers, virtual machines and tunnels, where no phone is.
VIRTUAL = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "vethernet", "tun", "utun", "wg")


def reachable_addresses(ip: str, port: int) -> list[str]:
    """Return the likeliest first, and none if the server listens on loopback alone."""
    if ip not in ("", "0.0.0.0", "::"):
        hosts = [] if is_loopback(ip) else [ip]
    else:
        hosts = _own_hosts(socket.AF_INET6 if ip == "::" else socket.AF_INET)
    return [f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}" for host in hosts]


def _own_hosts(family: int) -> list[str]:
    running = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        (name.lower().startswith(VIRTUAL), one.address)
        for name, addresses in psutil.net_if_addrs().items()
        for one in addresses
        if name in running and one.family == family
    ]
    ordered = [host for _, host in sorted(found, key=lambda one: one[0])]
    return [host for host in ordered if not (is_loopback(host) or ip_address(host).is_link_local)]
