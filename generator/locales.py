"""How figures and dates are written in each place."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Literal

LocaleName = Literal[
    "en-US", "en-GB", "en-IN", "en-AU", "en-SG", "en-CA", "en-ZA", "en-NG", "de", "fr", "es", "nl", "ch"
]

MONTHS = {
    "en": "January February March April May June July August September October November December",
    "de": "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "nl": "januari februari maart april mei juni juli augustus september oktober november december",
}
SHORT_MONTHS = {
    "en": "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec",
    "de": "Jan Feb Mär Apr Mai Jun Jul Aug Sep Okt Nov Dez",
    "fr": "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.",
    "es": "ene feb mar abr may jun jul ago sep oct nov dic",
    "nl": "jan feb mrt apr mei jun jul aug sep okt nov dec",
}
DATE_PART = re.compile(r"YYYY|YY|Month|Mon|MON|MM|M|DD|D")


@dataclass(frozen=True)
class Locale:
    language: str
    currency: str
    symbol: str
    row_dates: str
    period_dates: str
    thousands: str = ","
    point: str = "."
    lakhs: bool = False

    def figure(self, cents: int, grouped: bool = True) -> str:
        """The amount without its sign."""
        whole = str(abs(cents) // 100)
        if grouped and len(whole) > 3:
            groups = r"(?<=\d)(?=(\d\d)*\d{3}$)" if self.lakhs else r"(?<=\d)(?=(\d{3})+$)"
            whole = re.sub(groups, self.thousands, whole)
        return f"{whole}{self.point}{abs(cents) % 100:02}"

    def date(self, day: date, pattern: str) -> str:
        """The day in a pattern such as `DD Mon YY`, `M/D` or `Month D, YYYY`."""
        return _spell_date(day, pattern, self.language)


@cache
def _spell_date(day: date, pattern: str, language: str) -> str:
    short = SHORT_MONTHS[language].split()[day.month - 1]
    parts = {
        "YYYY": str(day.year),
        "YY": f"{day.year % 100:02}",
        "Month": MONTHS[language].split()[day.month - 1],
        "Mon": short,
        "MON": short.upper(),
        "MM": f"{day.month:02}",
        "M": str(day.month),
        "DD": f"{day.day:02}",
        "D": str(day.day),
    }
    return DATE_PART.sub(lambda part: parts[part[0]], pattern)


LOCALES: dict[LocaleName, Locale] = {
    "en-US": Locale("en", "USD", "$", "MM/DD/YYYY", "Month D, YYYY"),
    "en-GB": Locale("en", "GBP", "£", "DD Mon YY", "D Month YYYY"),
    "en-IN": Locale("en", "INR", "Rs.", "DD/MM/YYYY", "DD-Mon-YYYY", lakhs=True),
    "en-AU": Locale("en", "AUD", "$", "DD Mon", "D Mon YYYY"),
    "en-SG": Locale("en", "SGD", "S$", "DD MON", "DD Mon YYYY"),
    "en-CA": Locale("en", "CAD", "$", "Mon DD", "Month D, YYYY"),
    "en-ZA": Locale("en", "ZAR", "R", "YYYY/MM/DD", "D Month YYYY", " "),
    "en-NG": Locale("en", "NGN", "N", "DD-Mon-YYYY", "DD-Mon-YYYY"),
    "de": Locale("de", "EUR", "€", "DD.MM.YYYY", "DD.MM.YYYY", ".", ","),
    "fr": Locale("fr", "EUR", "€", "DD/MM/YYYY", "D Month YYYY", " ", ","),
    "es": Locale("es", "EUR", "€", "DD/MM/YYYY", "DD/MM/YYYY", ".", ","),
    "nl": Locale("nl", "EUR", "€", "DD-MM-YYYY", "DD-MM-YYYY", ".", ","),
    "ch": Locale("de", "CHF", "CHF ", "DD.MM.YY", "DD.MM.YYYY", "'"),
}


def decimal(cents: int) -> Decimal:
    return Decimal(cents).scaleb(-2)


def add_months(day: date, months: int) -> date:
    """The same day of a later or earlier month; the day must be one that every month has."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return day.replace(year=year, month=month + 1)
