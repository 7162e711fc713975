"""Prints the milliseconds that mcp-scanner's YARA analyzer takes on a recording's texts."""

import asyncio
import json
import logging
import sys
import time

from mcpscanner.core.analyzers.yara_analyzer import YaraAnalyzer


def texts(result):
    for tool in result.get("tools", []):
        yield json.dumps(tool, ensure_ascii=False)
    for block in result.get("content", []):
        yield block["text"]


async def main():
    logging.disable()
    analyzer = YaraAnalyzer()
    work = [text for line in sys.stdin.buffer for text in texts(json.loads(line)["message"]["result"])]
    start = time.perf_counter()
    for text in work:
        await analyzer.analyze(text)
    print((time.perf_counter() - start) * 1000)


asyncio.run(main())
