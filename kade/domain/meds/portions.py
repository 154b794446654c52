"""How much stock a dose uses."""

from kade.domain.meds import timetable
from kade.models.amounts import Amount, is_measure
from kade.models.meds import Med
from kade.models.schedule import MedSpec


def uses(med: Med, amount: str, slot: int | None = None) -> float:
    """The stock that a scheduled amount uses. Where that is unclear it is 1, until the user says."""
    known = _stated(med, amount, slot)
    if known is None:
        known = Amount.read(amount).in_unit(med.stock_unit)
    return 1 if known is None else known


def uses_instead(med: Med, reported: Amount, usual: str, slot: int | None) -> float:
    """The stock used by a dose of other than the usual amount: 20 mg of a 10 mg med is two of its tablets."""
    scaled = _scaled(med, reported, usual, uses(med, usual, slot))
    return uses(med, reported.text) if scaled is None else scaled


def amounts(spec: MedSpec) -> list[tuple[str, int | None]]:
    """Each amount that the schedule calls for now, with its slot if it has one."""
    plan = spec.schedule
    if plan.taper:
        return [(step.amount, None) for step in plan.taper]
    return [(one.amount or spec.amount, one.slot) for one in plan.times] or [(spec.amount, None)]


def unclear(med: Med) -> str | None:
    """An amount whose use of the stock Kade cannot tell, if there is one."""
    unstated = [Amount.read(text) for text, slot in amounts(med.spec) if _stated(med, text, slot) is None]
    for amount in unstated:
        if amount.in_unit(med.stock_unit) is None:
            return amount.text
    # 40 mg on one day and 20 mg on another cannot both be one of the same tablets.
    weights = {amount.measures.get("mg"): amount for amount in unstated if amount.count is None}
    if len(weights.keys() - {None}) > 1 and med.portion is None and not is_measure(med.stock_unit):
        return unstated[0].text
    return None


def _stated(med: Med, amount: str, slot: int | None) -> float | None:
    """Return the stock use that the user gave for this taper step or time, or for a comparable amount."""
    steps = [step.units for step in med.schedule.taper if step.amount == amount]
    times = [one for one in timetable.every_time(med) if slot in (None, one.slot)]
    for units in [*steps, *(one.units for one in times if (one.amount or med.amount) == amount)]:
        if units is not None:
            return units
    return _scaled(med, Amount.read(amount), med.portion.amount, med.portion.units) if med.portion else None


def _scaled(med: Med, amount: Amount, known: str, units: float) -> float | None:
    """Scale the stock use of a known amount. None unless it comes to whole quarters of a piece, or is a liquid."""
    ratio = amount.times(Amount.read(known))
    if ratio is None:
        return None
    whole_quarters = round(ratio * units * 4, 6) % 1 == 0
    return ratio * units if ratio == 1 or whole_quarters or is_measure(med.stock_unit) else None
