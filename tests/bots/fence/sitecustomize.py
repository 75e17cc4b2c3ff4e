"""Refuses every name look-up and connection but loopback's, before it leaves the process."""

import sys

LOOPBACK = (None, "", "127.0.0.1", "localhost", "::1")


def fence(event, args):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = args[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(args[1], tuple):
        host = args[1][0]
    else:
        return
    host = host.decode() if isinstance(host, bytes) else host
    if host not in LOOPBACK:
        print(f"the test's fence stopped {host}", file=sys.stderr)
        raise ConnectionRefusedError(f"the test's fence stopped {host}")


sys.addaudithook(fence)
