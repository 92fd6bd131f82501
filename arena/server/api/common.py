"""What the routes share: the site, the operator's token, and paging."""

from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Path, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.requests import HTTPConnection

from arena.server.archive import Token
from arena.server.boards import Json
from arena.server.site import Site
from arena.store import EventInfo, Store

LARGEST = 2**53  # which JavaScript and SQLite both hold exactly

Id = Annotated[int, Path(ge=0, le=LARGEST)]
Limit = Annotated[int, Query(ge=1, le=200, description="Items on the page.")]
Offset = Annotated[int, Query(ge=0, le=LARGEST, description="Items to pass over.")]
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


async def the_site(connection: HTTPConnection) -> Site:
    site: Site = connection.app.state.site
    return site


TheSite = Annotated[Site, Depends(the_site)]


def token_of(site: Site, secret: str) -> Token | None:
    """One read by index, which takes the loop less time than handing it to a thread would."""
    with site.archives.open() as store:
        return store.token(secret)


async def is_operator(site: TheSite, bearer: Bearer) -> bool:
    token = token_of(site, bearer.credentials) if bearer else None
    return token is not None and token.bot is None


IsOperator = Annotated[bool, Depends(is_operator)]


async def require_operator(allowed: IsOperator) -> None:
    if not allowed:
        raise HTTPException(401, "this needs the operator's token", {"WWW-Authenticate": "Bearer"})


OPERATOR_ONLY = [Depends(require_operator)]


def find_event(store: Store, event_id: int) -> EventInfo:
    try:
        return store.info(event_id)
    except ValueError:
        raise HTTPException(404, f"there is no tournament {event_id}") from None


def page(request: Request, items: Sequence[Any], limit: int, **following: int) -> Json:
    """`items` has one more than the limit if there is a next page, which `following` leads to."""
    url = request.url.include_query_params(**following)
    query = f"{request.scope['raw_path'].decode()}?{url.query}"
    return {"items": items[:limit], "next": query if len(items) > limit else None}
