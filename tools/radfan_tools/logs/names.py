"""What loggers call the things that we need."""

import re
import unicodedata
from dataclasses import dataclass
from difflib import SequenceMatcher

from radfan_tools.config.document import normal_key
from radfan_tools.schema.column_units import UNITS, find_unit, kind_of
from radfan_tools.schema.inputs import SIGNALS

TIME, DATE, EVENT, RPM = "time_s", "date", "event", "engine_rpm"
ROLES = (TIME, DATE, EVENT, RPM, *SIGNALS)

# Best first. They match a name with no brackets, spaces or punctuation, in lower case.
_PATTERNS = {
    TIME: (
        "(elapsed|log|session|relative|rel|sample)?(time|seconds|secs?|offset)|elapsed|t",
        "(device|local|frame|system|pc)?(date)?time(stamp|ofday)?|utc(time)?|clock|millis|rtc",
        "zeit(stempel)?|uhrzeit|temps|heure|tiempo|hora|tempo|tijd|czas|время|interval",
        "gpstime|(engine)?runtime(sinceenginestart)?|timesince(engine)?start|uptime|minutes",
    ),
    DATE: ("date|datum|fecha|дата",),
    RPM: (
        "(engine|eng|motor)?rpm|(engine|eng)(speed|revs)|revs|tach(o|ometer)?|nmot",
        "(motor)?drehzahl|régimemoteur|girimotore|rpmdelmotor|toerental|обороты(двигателя)?",
    ),
} | {name: record.log_names for name, record in SIGNALS.items()}
_MISSPELT_TIME = "engineruntime"  # One logger's header has a slip in this.
_BRACKETS = re.compile(r"[(\[{]([^()\[\]{}]*)[)\]}]")


@dataclass(frozen=True)
class Match:
    role: str
    rank: int  # 0 is our own name for it; the lower, the surer.
    unit: str | None


def stated_unit(role: str, heading: str) -> str | None:
    """In brackets, or as the last word."""
    words = re.split(r"[\s_,;:|]+", heading.strip())
    places = [*reversed(_BRACKETS.findall(heading)), words[-1], heading.rpartition("°")[2]]
    return next(filter(None, (find_unit(kind_of(role), place) for place in places)), None)


def unit_of_another_kind(role: str, heading: str, unit_row: str) -> str | None:
    """Such as the "%" of "Battery (%)", which is then no voltage."""
    places = [unit_row, *_BRACKETS.findall(heading)]
    if role in (TIME, DATE, EVENT) or any(find_unit(kind_of(role), place) for place in places):
        return None
    # A logger may give a switch in volts or per cent. "min" is more often the least than rpm.
    kinds = UNITS.keys() - {kind_of(TIME)} - (set() if kind_of(role) in UNITS else {"v", "pct"})
    places = [place for place in places if place.lower() != "min"]
    return next((place for place in places if any(find_unit(k, place) for k in kinds)), None)


def _stems(role: str, heading: str) -> list[str]:
    """The name with and without a unit at its end."""
    bare = _BRACKETS.sub(" ", unicodedata.normalize("NFKC", heading)).strip()
    bare = bare.rpartition("/")[2] if bare.count("/") > 1 else bare
    stems = [bare]
    for split in re.finditer(r"[\s_,;:|]+(in )?|(?=°)", bare):
        if find_unit(kind_of(role), bare[split.end() :]):
            stems.append(bare[: split.start()])
    return [re.sub(r"[\W_]", "", stem.casefold()) for stem in stems]


def recognise(heading: str) -> Match | None:
    if len(heading) > 200:
        return None
    if (name := normal_key(heading)) in ROLES and name != DATE:
        return Match(name, 0, next(iter(UNITS.get(kind_of(name), ())), None))
    for role in ROLES:
        stems = _stems(role, heading)
        patterns = (*_PATTERNS.get(role, ()), role.replace("_", ""))
        for rank, pattern in enumerate(patterns, 1):
            if any(re.fullmatch(pattern, stem) for stem in stems):
                return Match(role, rank, stated_unit(role, heading))
    if SequenceMatcher(None, _stems(TIME, heading)[0], _MISSPELT_TIME).ratio() > 0.9:
        return Match(TIME, len(_PATTERNS[TIME]), stated_unit(TIME, heading))
    return None
