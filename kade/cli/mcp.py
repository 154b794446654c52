"""`kade mcp`."""


def mcp() -> None:
    """Serve Kade's actions over stdio, to Claude's apps or any other MCP client. Kade must be running."""
    import anyio

    from kade.cli.mcp_server import serve
    from kade.settings import data_folder

    anyio.run(serve, data_folder())
