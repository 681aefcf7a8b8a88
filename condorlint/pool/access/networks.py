"""The address forms of access lists."""

from __future__ import annotations

import re
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple

from condorlint.pool.access.clients import Address

_LONGEST_IPV4 = len("255.255.255.255")


class Network(NamedTuple):
    base: Address
    bits: int  # those of `base` that count

    @property
    def is_one_address(self) -> bool:
        return self.bits == self.base.max_prefixlen

    def holds(self, address: Address) -> bool:
        ignored = self.base.max_prefixlen - self.bits
        return address.version == self.base.version and int(address) >> ignored == int(self.base) >> ignored


def parse_network(text: str) -> Network | None:
    """Return the addresses that the host half of an entry stands for, or None if it is no such form."""
    base, slash, mask = text.partition("/")
    if slash:
        address = address_in(base)
        bits = None if address is None else _mask_bits(mask, address)
        return None if address is None or bits is None else Network(address, min(bits, address.max_prefixlen))
    if ":" not in text:
        return _ipv4_prefix(text)
    if "*" not in text:
        address = address_in(text)
        return None if address is None else Network(address, address.max_prefixlen)
    head, _, tail = text.partition("*")
    address = address_in(head + ":") if head.endswith(":") and ":" not in tail and "[" not in head else None
    return None if address is None else Network(address, min(16 * text.count(":"), address.max_prefixlen))


def address_in(text: str) -> Address | None:
    """Return the one address that `text` spells out in full, in brackets or not."""
    if text.startswith("[") and "]" in text:
        text = text[1 : text.index("]")]
    try:
        return None if "%" in text else ip_address(text)
    except ValueError:
        return None


def _mask_bits(mask: str, base: Address) -> int | None:
    if re.fullmatch(r"(?:\+?[0-9]{1,9})?", mask):
        return int(mask or 0)
    dotted = address_in(mask)
    if isinstance(base, IPv6Address) or not isinstance(dotted, IPv4Address):
        return None
    ones = f"{int(dotted):b}".rstrip("0")  # HTCondor counts the ones, wherever their one run starts.
    return None if "0" in ones else len(ones)


def _ipv4_prefix(text: str) -> Network | None:
    """Read `10.0.2.1`, `10.0.2.*` or `10.0.2`. A `*` that follows a digit is dropped."""
    digits = re.sub(r"\.?[*.]\Z", "", text)
    if len(text) > _LONGEST_IPV4 or not re.fullmatch(r"[0-9]+(?:\.[0-9]+){0,3}|(?:[0-9]+\.){1,3}", digits):
        return None
    parts = [int(part) for part in digits.split(".") if part]
    if max(parts) > 255:
        return None
    return Network(IPv4Address(bytes(parts).ljust(4, b"\0")), 8 * len(parts))
