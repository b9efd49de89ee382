"""Who may talk to the server: only the page that was opened with its token."""

from hmac import compare_digest

from aiohttp import web
from aiohttp.typedefs import Handler

_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",  # a cookie is also sent from other ports
}
_ADVICE = "Open the address that vmweb printed when it started, with its token."


def guard(app: web.Application, port: int, token: str) -> None:
    cookie = f"vmweb-{port}"
    names = ("127.0.0.1", "localhost")
    hosts = {f"{name}:{port}" for name in names} | set(names if port == 80 else ())

    def is_token(given: str) -> bool:
        return given.isascii() and compare_digest(given, token)

    def brings_token(request: web.Request) -> bool:
        return is_token(request.query.get("token", ""))

    @web.middleware
    async def admit(request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "").lower()
        if host not in hosts:
            raise web.HTTPForbidden(text=f"vmweb does not answer to that name. {_ADVICE}")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            raise web.HTTPForbidden(text=f"vmweb does not answer other sites' pages. {_ADVICE}")
        if not brings_token(request) and not is_token(request.cookies.get(cookie, "")):
            raise web.HTTPForbidden(text=f"The token is missing, or is an old one. {_ADVICE}")
        return await handler(request)

    async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(_HEADERS)
        if brings_token(request):
            response.headers["Set-Cookie"] = f"{cookie}={token}; Path=/; HttpOnly; SameSite=Lax"

    app.middlewares.append(admit)
    app.on_response_prepare.append(add_headers)
