"""A certificate that only the products of one run are told to trust. No trust store is changed."""

import os
import ssl
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import certifi
import trustme
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

_BUNDLE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS", "DENO_CERT")


class RunCertificate:
    """It covers these domains and their direct subdomains. The authority's key is never saved."""

    def __init__(self, domains: Sequence[str]) -> None:
        authority = trustme.CA(organization_name="Onlooker, for one run")
        leaf = authority.issue_cert(*domains, *(f"*.{domain}" for domain in domains))
        self.server_context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        leaf.configure_cert(self.server_context)
        self.authority = authority.cert_pem.bytes().decode()
        key = x509.load_pem_x509_certificate(leaf.cert_chain_pems[0].bytes()).public_key()
        digest = sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)).digest()
        self.key_hash = b64encode(digest).decode()
        """As Chromium's --ignore-certificate-errors-spki-list takes it."""


def trust_variables(authority: str, environment: dict[str, str], folder: Path) -> dict[str, str]:
    """Variables under which a process trusts the authority, besides all that it trusted before."""
    files = [certifi.where(), ssl.get_default_verify_paths().cafile, *map(environment.get, _BUNDLE_VARIABLES)]
    trusted = [Path(file).read_bytes() for file in dict.fromkeys(files) if file and os.access(file, os.R_OK)]
    content = b"\n".join([authority.encode(), *trusted])
    # Named by its content, so that an app that starts for each scenario leaves one copy.
    bundle = folder / f"trusted-{sha256(content).hexdigest()[:16]}.pem"
    if not bundle.exists():
        draft = bundle.with_suffix(f".{os.getpid()}")
        draft.write_bytes(content)
        draft.replace(bundle)
    return dict.fromkeys(_BUNDLE_VARIABLES, str(bundle))
