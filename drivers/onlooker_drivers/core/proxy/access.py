"""How a process or a browser is sent through the local proxy."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import getproxies

_RULES = "--host-resolver-rules="
_KEYS = "--ignore-certificate-errors-spki-list="


@dataclass(frozen=True)
class ProxyAccess:
    url: str = field(repr=False)
    """For HTTPS_PROXY. It is empty if the user has a proxy that ours cannot pass requests on to: a SOCKS one."""
    tls_ports: Mapping[str, int]
    """By domain, the port on loopback that answers for it and its subdomains."""
    authority: str = field(repr=False)
    """The certificate to trust, as PEM."""
    key_hash: str

    def tls_port(self, host: str) -> int | None:
        name = "." + host.lower().rstrip(".")
        return next((port for domain, port in self.tls_ports.items() if name.endswith(f".{domain}")), None)

    def variables(self, environment: Mapping[str, str], folder: Path) -> dict[str, str]:
        """For any runtime that honours HTTPS_PROXY. A bundle of certificates is written below `folder`."""
        from onlooker_drivers.core.proxy.certificate import trust_variables

        own = environment.get("https_proxy") or environment.get("HTTPS_PROXY")
        # A proxy that only this product has is unknown to ours, and has to go on serving it.
        if not self.url or (own and own not in (*getproxies().values(), self.url)):
            return {}
        trust = trust_variables(self.authority, dict(environment), folder)
        return {"HTTPS_PROXY": self.url, "https_proxy": self.url, **trust}

    def chromium_switches(self, switches: Sequence[str], ports: Mapping[str, int]) -> list[str]:
        """The switches, joined with those that send Chromium here. `ports` redirects further `host:port` addresses."""
        mapped = {f"{each}{domain}:443": port for domain, port in self.tls_ports.items() for each in ("", "*.")}
        rules = [f"MAP {address} 127.0.0.1:{port}" for address, port in {**mapped, **ports}.items()]
        # Chromium keeps only the last copy of a switch. An exclusion would win over the rules before it.
        theirs = [rule.strip() for rule in _value(switches, _RULES).split(",") if rule.strip()]
        excluded = [rule for rule in theirs if re.fullmatch(r"EXCLUDE (localhost|127\.0\.0\.1)", rule)]
        rules += [f"MAP {rule.split()[1]} {rule.split()[1]}" for rule in excluded]
        rules += [rule for rule in theirs if rule not in excluded]
        # Or else a page from the internet would need leave to reach this machine.
        public = ",".join(f"127.0.0.1:{port}=public" for port in sorted(set(self.tls_ports.values())))
        return [
            *(each for each in switches if not each.startswith((_RULES, _KEYS))),
            *self._bypass_switches(switches),
            _RULES + ",".join(rules),
            _KEYS + ",".join(filter(None, [self.key_hash, _value(switches, _KEYS)])),
            f"--ip-address-space-overrides={public}",
        ]

    def _bypass_switches(self, switches: Sequence[str]) -> list[str]:
        """A proxy looks names up by itself, so the user's own must not be asked for these domains."""
        proxies = getproxies()
        by_scheme = {scheme: url for scheme in ("http", "https") if (url := proxies.get(scheme) or proxies.get("all"))}
        given = _value(switches, "--proxy-server=")
        if "--no-proxy-server" in switches or not (given or by_scheme):
            return []
        server = given or ";".join(f"{scheme}={_without_login(url)}" for scheme, url in by_scheme.items())
        listed = _value(switches, "--proxy-bypass-list=") if given else proxies.get("no", "")
        # In NO_PROXY a bare domain covers its subdomains.
        hosts = [*self.tls_ports, *filter(None, re.split(r"[,;\s]+", listed))]
        patterns = [form for host in hosts for form in ([host, f"*.{host}"] if host[0].isalpha() else [host])]
        return [f"--proxy-server={server}", f"--proxy-bypass-list={';'.join(patterns)}"]


def _value(switches: Sequence[str], prefix: str) -> str:
    return next((each.removeprefix(prefix) for each in reversed(switches) if each.startswith(prefix)), "")


def _without_login(url: str) -> str:
    parts = urlsplit(url if "://" in url else f"http://{url}")
    return f"{parts.scheme.replace('socks5h', 'socks5')}://{parts.netloc.rpartition('@')[2]}"
