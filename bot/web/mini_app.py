"""The slider page's static files: serving them, and copying them for another host to serve."""

from pathlib import Path

from aiohttp import web

from questions.refusal import Refusal

INDEX = "index.html"
TELEGRAM_SCRIPT = "https://telegram.org/js/telegram-web-app.js"
# Named here because a system's own table may call a script plain text.
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_HEADERS = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-cache"}


def files() -> dict[str, Path]:
    folder = Path(__file__).with_name("sliders")
    return {each.name: each for each in sorted(folder.iterdir()) if each.suffix in MEDIA_TYPES}


async def serve(request: web.Request) -> web.StreamResponse:
    """For a route whose path ends in `{name}`."""
    if not (file := files().get(request.match_info["name"] or INDEX)):
        raise web.HTTPNotFound
    return web.FileResponse(file, headers=_HEADERS | {"Content-Type": MEDIA_TYPES[file.suffix]})


def copy_to(folder: Path) -> None:
    """It replaces an earlier copy, but never another site's page."""
    index = folder / INDEX
    try:
        if index.exists() and b"<title>Sixbreak</title>" not in index.read_bytes():
            raise Refusal("{file} is another page. Choose an empty folder.", file=index)
        folder.mkdir(parents=True, exist_ok=True)
        for name, file in files().items():
            (folder / name).write_bytes(file.read_bytes())
    except OSError as error:
        raise Refusal("Cannot write to {file}: {why}.", file=folder, why=error.strerror) from None
