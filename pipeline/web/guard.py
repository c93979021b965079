"""What every request must pass, and the headers that every answer gets."""

import ipaddress
import socket
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pipeline.output.pages import policy

LARGEST_BODY = 24 << 20  # a form spells a Han character in 9 bytes
_HEADERS = {
    "Content-Security-Policy": f"{policy('site.js')}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    return host == "localhost" or bool((address := _address(host)) and address.is_loopback)


class Guard:
    """A foreign Host header means that another site has pointed its name at this machine to read the corpus."""

    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app, self._is_public = app, not is_loopback(host)
        self._names = {host.lower(), socket.gethostname().lower()} if self._is_public else set()

    def _is_ours(self, header: str) -> bool:
        try:
            host = urlsplit(f"//{header}").hostname or ""
        except ValueError:
            return False
        return "@" not in header and (
            is_loopback(host) or host in self._names or (self._is_public and bool(_address(host)))
        )

    def _refusal(self, headers: Headers) -> PlainTextResponse | None:
        if not self._is_ours(headers.get("host", "")):
            return PlainTextResponse("This server does not answer to that host name.", 400)
        if "transfer-encoding" in headers:
            return PlainTextResponse("A request must state its Content-Length.", 411)
        if int(headers.get("content-length", 0)) > LARGEST_BODY:
            return PlainTextResponse(f"A request may have at most {LARGEST_BODY >> 20} MB.", 413)
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._refusal(Headers(scope=scope)) or self._app)(scope, receive, send_with_headers)
