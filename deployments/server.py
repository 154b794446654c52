"""The private Prefect server's process. It lives exactly as long as its standard input, which the host holds."""

import os
import sys
import threading


def _exit_with_host() -> None:
    # The system closes the pipe however the host ends, even by SIGKILL.
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def main() -> None:
    threading.Thread(target=_exit_with_host, daemon=True).start()

    import uvicorn
    from prefect.server.api.server import create_app
    from prefect.settings import get_current_settings

    api = get_current_settings().server.api
    # Prefect's client keeps a connection for 25 s. Closing one sooner would race with its next request.
    uvicorn.run(create_app(final=True), host=api.host, port=api.port, log_level="warning", timeout_keep_alive=60)


if __name__ == "__main__":
    main()
