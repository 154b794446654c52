"""`kade eval`."""

from statistics import median
from typing import TYPE_CHECKING, Annotated

import typer

from kade.cli.failure import Failure
from kade.cli.terminal import plain

if TYPE_CHECKING:
    from kade.evaluation.running import Graded


def evaluate(
    only: Annotated[str, typer.Option(help="Run the conversations with this in their name, such as doses.")] = "",
    model: Annotated[str, typer.Option(help="Try this model instead of KADE_MODEL.")] = "",
    budget: Annotated[float, typer.Option(min=0, help="Stop once this many dollars are spent.")] = 3,
) -> None:
    """Test your model on set conversations, graded by what it stores. It is billed; your own data is not used."""
    from kade.agent import endpoint
    from kade.evaluation import cases, running
    from kade.settings import load_settings

    settings = load_settings()
    if endpoint.find(settings) is None:
        raise Failure(f"There is no model to test: {endpoint.NO_KEY}.")
    if not settings.kade_agent_enabled:
        raise Failure("The model is switched off. Set KADE_AGENT_ENABLED=true to test it.")
    chosen = [case for case in cases.load() if only.strip().lower() in case.name]
    if not chosen:
        groups = sorted({case.name.partition("/")[0] for case in cases.load()})
        raise Failure(f"No conversation has “{only}” in its name. Try one of: {', '.join(groups)}.")
    tried = {"kade_model": model.strip() or settings.kade_model, "kade_monthly_budget": budget}
    typer.echo(f"{len(chosen)} conversations with {tried['kade_model']}, stopping at ${budget:g}.")
    results: list[Graded] = []
    for case in chosen:
        if not sum(result.spent.cost for result in results) < budget:
            _summarise(results)
            raise Failure(f"Stopped after {len(results)} of {len(chosen)}: ${budget:g} is spent. --budget raises it.")
        result = running.run(settings.model_copy(update=tried), case)
        if not result.spent.calls:  # The service never answered, which says nothing about the model.
            _summarise(results)
            raise Failure(f"Stopped after {len(results)} of {len(chosen)}, because {result.faults[0]}.")
        results.append(result)
        typer.echo("\n     ".join([f"{'FAIL' if result.faults else 'pass'} {case.name}", *map(plain, result.faults)]))
    _summarise(results)


def _summarise(results: list["Graded"]) -> None:
    from kade.domain.people.spend import dollars

    if not results:
        return
    passed = sum(not result.faults for result in results)
    seconds = sorted(second for result in results for second in result.seconds)
    cost, calls, tokens_in, tokens_out = (
        sum(getattr(result.spent, name) for result in results)
        for name in ("cost", "calls", "input_tokens", "output_tokens")
    )
    slowest = seconds[len(seconds) * 95 // 100]
    typer.echo(f"\nPass rate: {passed} of {len(results)} ({passed / len(results):.0%})")
    typer.echo(f"Latency:   median {median(seconds):.1f} s a message, 95th percentile {slowest:.1f} s")
    typer.echo(f"Cost:      {dollars(cost)}, or {dollars(cost / len(seconds))} a message")
    typer.echo(f"Tokens:    {tokens_in:,} in and {tokens_out:,} out, in {calls} calls")
    typer.echo(f"Calls:     {calls / len(seconds):.2f} a message")
