"""An MCP server that hands each call to the running Kade. It lists its tools even while Kade is off."""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

from anyio import to_thread
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from kade.chat import outside_model
from kade.chat.outside_model import Offer
from kade.cli.failure import Failure
from kade.cli.remote import Remote


async def serve(home: Path) -> None:
    kade = Remote(home)
    offered = {offer.definition["name"]: _tool(offer) for offer in outside_model.offers()}

    async def list_tools(_: object, __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[*offered.values()])

    async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        if call.name not in offered:
            return _result({"ok": False, "message": "There is no such tool."})
        try:
            return _result(await to_thread.run_sync(kade.call_tool, call.name, call.arguments or {}))
        except Failure as failure:
            return _result({"ok": False, "message": str(failure)})

    server = Server(
        "kade",
        version=version("kade"),
        instructions=outside_model.GUIDE,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    async with stdio_server() as (requests, responses):
        await server.run(requests, responses, server.create_initialization_options())


def _tool(offer: Offer) -> types.Tool:
    hints = types.ToolAnnotations(
        read_only_hint=offer.read_only, destructive_hint=offer.destructive, open_world_hint=False
    )
    return types.Tool(**offer.definition, annotations=hints)


def _result(outcome: dict[str, Any]) -> types.CallToolResult:
    text = types.TextContent(type="text", text=json.dumps(outcome, ensure_ascii=False))
    return types.CallToolResult(content=[text], structured_content=outcome, is_error=not outcome["ok"])
