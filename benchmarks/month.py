"""What a month costs on the default models, with five messages a day that reach the model, and the hourly review.

The requests are Kade's real ones. The answers are scripted: one message in five needs a look-up and so a second call.
Tokens are estimated from bytes, and priced at list prices, with the cache's five minutes on the virtual clock.
"""

import json
import sys
from datetime import timedelta
from itertools import product

from kade.agent import prices
from kade.agent.wire import Usage
from kade.domain.outbox import inbox
from kade.domain.todos import todo_lists
from kade.models.choices import ChannelName
from kade.steps import inbound
from tests.servers.anthropic import AnthropicServer, call, calls, say
from tests.world import World

TARGET, DAYS = 1.5, 30
VERBS = ["wash", "paint", "mend", "sort", "polish", "measure"]
THINGS = ["the bike", "the shed", "the boots", "the lamp", "the kettle"]
WORDS = "Got it, that's one less thing to hold in your head. Next step: just open the door."
SET_UP = ["add med Lexapro at 8:30am daily", "add med Vyvanse at 8:30am daily", "add habit stretch at 7pm daily"]
ESTIMATES = {"Four bytes a token": (4, 0), "30% more tokens, and 100 of thinking a call": (4 / 1.3, 100)}


class Month:
    def __init__(self, server):
        self.world, self.server, self.script = World(**server.settings), server, []
        self.calls = []
        """When each was made, its request's body, and the reply."""
        server.default = self._answer

    def _answer(self, body):
        reply = self.script.pop(0) if "tools" in body else say(json.dumps({"nudge": None, "topic": "other"}))
        reply.usage = self._usage(body, reply, *next(iter(ESTIMATES.values())), self.calls).model_dump()
        self.calls.append((self.world.now, body, reply))
        return reply

    def _usage(self, body, reply, bytes_a_token, thinking, earlier, now=None):
        def tokens(part):
            return round(len(json.dumps(part, ensure_ascii=False, separators=(",", ":")).encode()) / bytes_a_token)

        def cached(one):
            return "cache_control" in one["system"][0]

        prefix = tokens([body.get("tools"), body["system"]]) if cached(body) else 0
        since = (now or self.world.now) - timedelta(minutes=5)
        warm = any(at > since and cached(one) for at, one, _ in earlier)
        return Usage(
            input_tokens=tokens(body) - prefix,
            cache_creation_input_tokens=0 if warm else prefix,
            cache_read_input_tokens=prefix if warm else 0,
            output_tokens=tokens(reply.content) + thinking,
        )

    def ask(self, at, text, *script):
        self.world.until(at)
        self.script += script
        with self.world.writing() as scope:
            stored = inbox.receive(scope, ChannelName.LOCAL, str(self.world.now), text)
        inbound.answer_by_model(self.world.runtime, stored.id)
        assert not self.script

    def day(self, chore):
        self.world.until("08:35")
        self.world.tell("took my meds")
        self.ask(
            "09:10", f"ugh I really have to {chore} at some point", calls(("save_todo", {"title": chore}), text=WORDS)
        )
        later = ("save_reminder", {"text": f"Start to {chore}", "at": "+3h"})
        self.ask("12:20", "poke me about that when I'm back from the thing", calls(later, text=WORDS))
        self.ask("12:23", "why is starting always the hard part", say(WORDS))
        self.ask("17:30", "what did I say about the landlord?", call("search_notes", words="landlord"), say(WORDS))
        with self.world.reading() as scope:
            waiting = todo_lists.top(scope, 50)
        made = ("complete_todos", {"ids": [waiting[0].id]}) if len(waiting) > 12 else ("save_note", {"text": chore})
        self.ask("21:00", "oh and that other business is sorted", calls(made, text=WORDS))

    def cost(self, estimate):
        return sum(
            prices.cost(self._usage(body, reply, *estimate, self.calls[:n], at), prices.price_of(body["model"]))
            for n, (at, body, reply) in enumerate(self.calls)
        )


def main():
    with AnthropicServer() as server:
        month = Month(server)
        for text in SET_UP:
            month.world.tell(text)
        for verb, thing in [*product(VERBS, THINGS)][:DAYS]:
            month.day(f"{verb} {thing}")
    sizes = [request.size for request in server.requests if "tools" in request.body]
    print(f"{len(sizes)} chat calls, of {sum(sizes) / len(sizes) / 1000:.1f} KB on average.")
    print(f"{len(server.requests) - len(sizes)} review calls.")
    costs = {name: month.cost(estimate) for name, estimate in ESTIMATES.items()}
    for name, cost in costs.items():
        print(f"{name}: ${cost:.2f} (target ${TARGET:.2f})")
    return int(min(costs.values()) >= TARGET)


if __name__ == "__main__":
    sys.exit(main())
