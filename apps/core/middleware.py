from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.urls import Resolver404, resolve
from django.utils.deprecation import MiddlewareMixin

from apps.core import probes
from apps.core.problems import Problem, as_problem

Responder = Callable[[HttpRequest], HttpResponseBase]


def is_api(path: str) -> bool:
    return path == "/api" or path.startswith("/api/")


def serve_probes(serve_others: Responder) -> Responder:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        probe = probes.view_at(request.path_info)
        if probe is None:
            return serve_others(request)
        response = probe(request)
        response["Cache-Control"] = "no-store"
        return response

    return middleware


def serve_api(serve_page: Responder) -> Responder:
    """Answers `/api` itself, sparing it the sessions, CSRF, redirects and HTML errors of pages."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not is_api(request.path_info):
            return serve_page(request)
        try:
            response = _call_view(request)
        except Exception as error:
            response = as_problem(error).response()
        response.setdefault("Cache-Control", "no-store")
        response["X-Content-Type-Options"] = "nosniff"
        return response

    return middleware


def _call_view(request: HttpRequest) -> HttpResponseBase:
    request.get_host()
    try:
        request.resolver_match = route = resolve(request.path_info.removesuffix("/"))
    except Resolver404:
        raise Problem("not_found", "Nothing is here. The routes are listed at /docs.") from None
    response: HttpResponseBase = route.func(request, **route.kwargs)
    return response


class RefusePages(MiddlewareMixin):
    """A page that meets a limit gets its status and Retry-After, with words for a person."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Problem):
            return None
        response = error.response()
        response.content = error.details.detail
        response["Content-Type"] = "text/plain; charset=utf-8"
        return response
