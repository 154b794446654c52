"""Runs in nanobot's own environment: answers each line of input, then prints how many jobs it has scheduled."""

import asyncio
import sys
from pathlib import Path

import tiktoken
from nanobot.agent.loop import AgentLoop
from nanobot.agent.tools.registry import ToolRegistry
from nanobot.config.schema import Config
from nanobot.cron.service import CronService
from nanobot.prompt_assembly import build_context_builder
from nanobot.utils import token_encoding


def bytes_as_tokens():
    """Its own token counter downloads a vocabulary."""
    ranks = {bytes([byte]): byte for byte in range(256)}
    return tiktoken.Encoding("bytes", pat_str=r"\s*\S+|\s+", mergeable_ranks=ranks, special_tokens={})


async def serve(folder, url):
    token_encoding._build_encoding = bytes_as_tokens
    defaults = {"workspace": folder, "provider": "custom", "model": "local", "contextWindowTokens": 1_000_000}
    config = Config.model_validate(
        {
            "agents": {"defaults": defaults},
            "providers": {"custom": {"apiKey": "local", "apiBase": url}},
            "tools": {"exec": {"enable": False}, "web": {"enable": False}},
        }
    )
    cron = CronService(Path(folder, "cron", "jobs.json"))
    parts = {"tool_registry": ToolRegistry(), "context_builder": build_context_builder(config), "cron_service": cron}
    loop = AgentLoop.from_config(config, **parts)
    while line := await asyncio.to_thread(sys.stdin.readline):
        await loop.process_direct(line.strip())
        print(len(cron.list_jobs()), flush=True)


asyncio.run(serve(*sys.argv[1:]))
