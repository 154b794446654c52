"""From a city, state or country to its IANA zone. A place with several zones, or two places of a name, has none."""

import unicodedata
from collections import defaultdict
from functools import cache
from importlib.resources import files

from kade.domain.core.walltime import zone_named

_ALSO_IN = {
    "America/New_York": "nyc, new york city, boston, washington dc, dc, philadelphia, philly, miami, atlanta, orlando, "
    "baltimore, pittsburgh, charlotte, tampa, brooklyn, new jersey, massachusetts, virginia, ohio, eastern, est, edt",
    "America/Chicago": "dallas, houston, austin, san antonio, minneapolis, new orleans, nashville, st louis, "
    "kansas city, milwaukee, memphis, illinois, minnesota, wisconsin, central, cst, cdt",
    "America/Denver": "salt lake city, albuquerque, boulder, colorado, utah, mountain, mst, mdt",
    "America/Phoenix": "arizona, tucson",
    "America/Los_Angeles": "la, san francisco, sf, seattle, san diego, las vegas, vegas, sacramento, oakland, "
    "california, pacific, pst, pdt",
    "America/Anchorage": "alaska",
    "Pacific/Honolulu": "hawaii, maui",
    "America/Toronto": "montreal, ottawa, quebec city",
    "America/Edmonton": "calgary",
    "America/Sao_Paulo": "rio, rio de janeiro, brasilia",
    "Europe/London": "uk, united kingdom, britain, england, scotland, wales, edinburgh, glasgow, liverpool, cardiff",
    "Europe/Berlin": "germany, munich, frankfurt, hamburg, cologne",
    "Europe/Madrid": "spain, barcelona, seville",
    "Europe/Lisbon": "portugal, porto",
    "Europe/Rome": "milan, venice, florence",
    "Europe/Paris": "lyon, marseille",
    "Europe/Zurich": "geneva, bern",
    "Europe/Amsterdam": "holland, rotterdam",
    "Europe/Warsaw": "krakow",
    "Europe/Kyiv": "ukraine, kiev",
    "Asia/Kolkata": "delhi, new delhi, mumbai, bangalore, bengaluru, chennai, pune, goa, calcutta",
    "Asia/Shanghai": "china, beijing, shenzhen, guangzhou",
    "Asia/Tokyo": "osaka, kyoto, jst",
    "Asia/Seoul": "korea, south korea, busan",
    "Asia/Ho_Chi_Minh": "hanoi, saigon, ho chi minh city",
    "Asia/Makassar": "bali",
    "Asia/Bangkok": "phuket, chiang mai",
    "Asia/Dubai": "abu dhabi, uae",
    "Asia/Qatar": "doha",
    "Asia/Karachi": "islamabad, lahore",
    "Asia/Jerusalem": "tel aviv",
    "Africa/Johannesburg": "cape town",
    "Australia/Sydney": "canberra",
    "Pacific/Auckland": "new zealand, wellington, christchurch",
    "UTC": "utc, gmt",
}
# Also common words, first names or better-known places elsewhere.
_UNSAFE = ("georgia", "center", "wake", "easter", "christmas", "reunion", "jersey", "troll", "casey", "davis", "knox")


def _table(name: str) -> list[list[str]]:
    lines = files("tzdata.zoneinfo").joinpath(name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]


def _plain(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold().replace("_", " "))
    return "".join(letter for letter in letters if letter.isalnum() or letter == " ").removeprefix("the ")


@cache
def _countries() -> dict[str, str]:
    return {zone: country for country, _, zone, *_ in _table("zone.tab")}


@cache
def _zones() -> dict[str, str]:
    names = {code: _plain(name) for code, name in _table("iso3166.tab")}
    found = defaultdict(set)
    for zone, country in _countries().items():
        found[_plain(zone.rpartition("/")[2])].add(zone)
        found[names[country]].add(zone)
    single = {place: zones.pop() for place, zones in found.items() if len(zones) == 1 and place not in _UNSAFE}
    return single | {place: zone for zone, places in _ALSO_IN.items() for place in places.split(", ")}


def country_of(zone: str) -> str | None:
    return _countries().get(zone)


def zone_of(place: str) -> str | None:
    if "/" in place:
        return zone_named(place)
    city, _, region = (_zones().get(_plain(part.strip())) for part in place.partition(","))
    return city if "," not in place or city == region else None
