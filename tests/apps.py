"""Making a test's web app cheap: FastAPI analyses every route anew for each app, which took most of an API test."""

from kade.web.app import create_app

_routers = []


def web_app(runtime, host=None):
    """Its state, middleware and error handlers are its own. Its routes are those of the first app made."""
    app = create_app(runtime, host)
    if not _routers:
        _routers.append(app.router)
    (app.router,) = _routers
    return app
