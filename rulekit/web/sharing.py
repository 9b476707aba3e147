"""The address on the home network, and the links and QR codes that lead to it."""

import secrets
import socket
from ipaddress import IPv4Address

import psutil
import segno
from attrs import Factory, frozen

from rulekit.base.errors import error

_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "tun", "tap", "utun", "wg", "tailscale", "zt")


def new_key() -> str:
    return secrets.token_urlsafe(16)


@frozen
class Sharing:
    """Where guests reach the server, as in `http://192.168.1.5:7106`."""

    origin: str
    judge_key: str = Factory(new_key)

    def link(self, key: str, screen: str) -> str:
        return f"{self.origin}/guest/{key}/{screen}"

    def invitation(self, name: str, key: str, screen: str) -> dict[str, str]:
        link = self.link(key, screen)
        return {"name": name, "link": link, "qr": segno.make(link).svg_data_uri(scale=5, light="#fff")}


def home_address() -> str:
    """Return this machine's address on the home network. It is read from the interfaces, and nothing is sent."""
    running = [name for name, status in psutil.net_if_stats().items() if status.isup]
    found = [
        (name.startswith(_VIRTUAL), not each.address.startswith("192.168."), each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in running and each.family == socket.AF_INET and _is_of_a_home_network(IPv4Address(each.address))
    ]
    if not found:
        raise error("this machine has no address on a home network", fix="connect it, or give an address with --host")
    return str(min(found)[-1])


def _is_of_a_home_network(address: IPv4Address) -> bool:
    return address.is_private and not address.is_loopback and not address.is_link_local
