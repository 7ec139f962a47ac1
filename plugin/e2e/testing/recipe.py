"""Reads a request a line, and answers each with what DeepSeek's own converter says against it, or null."""

import json
import sys

import deepseek_recipe as recipe

OPTIONS = recipe.ConversionOptions(reasoning_content_behavior=recipe.ReasoningContentBehavior.Reject)

for line in sys.stdin.buffer:
    path, body = json.loads(line)
    protocol = recipe.MessagesRequest if "/messages" in path else recipe.ChatCompletionRequest
    # The API maps its aliases to these two names before it converts.
    body["model"] = "DeepSeek-V4-Pro" if "pro" in body["model"].lower() else "DeepSeek-V4.1-Flash"
    # dsh's own additions are no part of the protocol, and may hold half a character.
    body = {key: value for key, value in body.items() if not key.startswith("dsh_")}
    try:
        protocol(json.dumps(body)).convert(OPTIONS)
        fault = None
    except (recipe.ConversionError, ValueError) as error:
        fault = str(error)
    print(json.dumps(fault), flush=True)
