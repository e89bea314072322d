"""The page's own files."""

from pathlib import Path

from fastapi import APIRouter, HTTPException, Response

_FOLDER = Path(__file__).with_name("page")
# Not from `mimetypes`: Windows may call a script plain text, and browsers then refuse to run it.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


def page_routes() -> APIRouter:
    router = APIRouter(include_in_schema=False)
    files = {
        path.relative_to(_FOLDER).as_posix(): (path.read_bytes(), _MEDIA_TYPES[path.suffix])
        for path in _FOLDER.rglob("*")
        if path.suffix in _MEDIA_TYPES
    }

    @router.api_route("/page/{name:path}", methods=["GET", "HEAD"])
    async def page_file(name: str) -> Response:
        if name not in files:
            raise HTTPException(404)
        content, media_type = files[name]
        return Response(content, media_type=media_type)

    @router.api_route("/", methods=["GET", "HEAD"])
    async def page() -> Response:
        return await page_file("index.html")

    return router
