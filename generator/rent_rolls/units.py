"""The units and leases that a rent roll tells of."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from random import Random
from typing import Literal

from generator import names
from generator.damage import Misprint
from generator.locales import add_months
from generator.rent_rolls.layout import Codes, RentRollLayout

Occupancy = Literal["Occupied", "Notice", "Vacant"]

# For each family of names: base rent, fees, credits. A bar divides the names that properties give one charge.
CHARGE_NAMES: dict[Codes, tuple[str, str, str]] = {
    "short": (
        "rent|rnt|resrent|aptrent|baserent",
        "park|pkg|garage;petfee|petrent|pet;trash|valet|trsh;stor|storage|locker",
        "conc|concrent|empdisc",
    ),
    "capitals": (
        "RENT|RENTRES|BASERENT|RNT|APTRENT",
        "PARKING|GARAGE|CARPORT;PETRENT|PETFEE;TRASH|VALETTRASH|PEST;AMENITY|W/D|STORAGE",
        "CONCESSION|CONRENT|EMPLCRED",
    ),
    "words": (
        "Rent|Base Rent|Apartment Rent|Rent Income|Residential Rent",
        "Parking|Reserved Parking|Garage Rent;Pet Rent|Pet Fee;Trash|Water/Sewer Recovery;Storage|Cable TV",
        "Concession|Concession - Move-In Special|Employee Discount",
    ),
    "ledger": (
        "RNT Rent|BR Base Rent|R01 Monthly Rent",
        "PRK Parking|GAR Garage;PET Pet Fee;UTL Utilities|SWR Sewer;STO Storage",
        "CON Concession|DSC Discount",
    ),
    "commercial": ("RNT|BRE|BASE|MINRENT", "CAM|OPX|CAMEST;TAX|RET|RETXEST;INS|INSEST", ""),
    "care": (
        "Room Rate|Base Rent|Room and Board",
        "Care Fee|Level of Care;Medication Fee|Med Management",
        "",
    ),
}
PLANS = (
    (("S1", "0/1.00", 480), ("A1", "1/1.00", 690), ("B1", "2/1.00", 905), ("B2", "2/2.00", 1040)),
    (("Efficiency", "0/1.00", 430), ("1x1", "1/1.00", 715), ("2x2", "2/2.00", 1010), ("3x2", "3/2.00", 1260)),
    (("Studio", "0/1.00", 510), ("1BR/1BA", "1/1.00", 740), ("2BR/2BA", "2/2.00", 1085)),
)
USES = ("Office", "Retail", "Industrial")
TRADES = ("Dental", "Logistics LLC", "Coffee Co.", "Law Group", "Fitness", "Total Care Inc.", "Design Studio")
GROUPS = 3


@dataclass(frozen=True, slots=True)
class Charge:
    code: str
    amount: int


@dataclass(frozen=True, slots=True)
class Unit:
    """A unit with its lease, or a future lease of it. Money is in cents a month."""

    estate: str
    building: str
    number: str
    plan: str
    beds: str
    sqft: int
    market: int
    occupancy: Occupancy
    serial: int
    """The stem of its made-up ids."""
    name: str | None = None
    move_in: date | None = None
    move_out: date | None = None
    lease_start: date | None = None
    lease_end: date | None = None
    rent: int = 0
    """Base rent; on a vacant unit, the asking rent if one is printed."""
    others: tuple[Charge, ...] = ()
    total: int = 0
    deposit: int = 0
    balance: int = 0
    steps: tuple[tuple[date, int], ...] = ()
    future: bool = False

    def misprinted(self, change: Misprint) -> "Unit":
        return replace(self, rent=change(self.rent))


@dataclass(frozen=True)
class ChargeNames:
    rent: str
    fees: list[str]
    credits: list[str]

    @property
    def all(self) -> list[str]:
        return [self.rent, *self.fees, *self.credits]


def charge_names(layout: RentRollLayout) -> ChargeNames:
    def pick(text: str) -> list[str]:
        choices = [charge.split("|") for charge in text.split(";") if charge]
        return [options[layout.wording % len(options)][: layout.code_width].strip() for options in choices]

    rent, fees, credits = map(pick, CHARGE_NAMES[layout.codes])
    return ChargeNames(rent[0], fees, credits)


def make_units(layout: RentRollLayout, as_of: date, count: int, rng: Random) -> list[Unit]:
    """The units in order of number, each followed by its future lease if it has one."""
    units: list[Unit] = []
    for place, shell in enumerate(_shells(layout, count)):
        luck = rng.random() if place > 2 else (1, 1, 0)[place]
        if luck < 0.1 and layout.vacant != "omitted":
            asking = shell.market if layout.vacant == "asking" else 0
            units.append(replace(shell, rent=asking, total=asking))
        else:
            units.append(_leased(shell, layout, as_of, 0.1 <= luck < 0.18 and not layout.commercial, rng))
        if (
            layout.future != "none"
            and units[-1].occupancy != "Occupied"
            and (place == 2 or rng.random() < 0.5)
        ):
            units.append(_incoming(shell, layout, units[-1].move_out or as_of, rng))
    return units


def _shells(layout: RentRollLayout, count: int) -> list[Unit]:
    """The empty units, which are the same from month to month."""
    home = Random(layout.name)
    suffix = home.choice(
        ["Plaza", "Business Park"] if layout.commercial else ["Apartments", "Court", "Commons"]
    )
    estates = [f"{place} {suffix}" for place in home.sample(names.PLACES.split(), GROUPS)]
    parted = layout.groups in ("building", "property") or layout.unit_ids == "building-number"
    size = -(-count // GROUPS) if parted or "building" in layout.headers else count
    shells = []
    for n in range(count):
        group, place = divmod(n, size)
        plan, beds, sqft = home.choice(PLANS[layout.wording % len(PLANS)])
        if layout.commercial:
            plan, sqft = home.choice(USES), home.randint(900, 9000)
        number = str(100 * (1 + place // 12) + 1 + place % 12)
        number = {"building-number": f"{'ABC'[group]}-{number}", "suite": f"{100 + 10 * place}"}.get(
            layout.unit_ids, number
        )
        if layout.groups == "room":
            number, (plan, sqft) = (
                f"{101 + n // 2}-{'AB'[n % 2]}",
                (("Companion", 420), ("Shared Suite", 560))[n // 2 % 2],
            )
        estate = estates[group if layout.groups == "property" else 0]
        market = (sqft * 2 if layout.commercial else 600 + sqft) // 5 * 500
        shells.append(
            Unit(
                estate,
                "ABC"[group],
                number,
                plan,
                beds,
                sqft,
                market,
                "Vacant",
                home.randint(10**5, 10**6 - 1),
            )
        )
    return shells


def _leased(shell: Unit, layout: RentRollLayout, as_of: date, notice: bool, rng: Random) -> Unit:
    years = rng.randint(3, 7) if layout.commercial else 1
    start = add_months(
        as_of.replace(day=1 if layout.commercial else rng.choice([1, 1, 15, 20])), -rng.randint(1, 10)
    )
    end = add_months(start, 12 * years) - timedelta(1)
    rent = shell.market - rng.randint(0, 30) * 500
    others = _other_charges(layout, shell, rng)
    steps = [
        (add_months(start, 12 * year), rent * (100 + 3 * year) // 10_000 * 100) for year in range(1, years)
    ]
    return replace(
        shell,
        occupancy="Notice" if notice else "Occupied",
        name=_tenant(layout, rng),
        move_in=add_months(start, -12 * rng.choice([0, 0, 1, 2, 4])),
        move_out=end if notice else None,
        lease_start=start,
        lease_end=end,
        rent=rent,
        others=others,
        total=rent + sum(charge.amount for charge in others),
        deposit=rng.choice([30_000, 50_000, 75_000, rent]),
        balance=rng.choice([0, 0, 0, 0, rng.randint(-90, 1500) * 100 + 50 * layout.cents]),
        steps=tuple(steps),
    )


def _other_charges(layout: RentRollLayout, shell: Unit, rng: Random) -> tuple[Charge, ...]:
    known = charge_names(layout)
    if layout.commercial:
        return tuple(
            Charge(code, shell.sqft * rng.randint(4, 35)) for code in known.fees if rng.random() < 0.8
        )
    fees = [Charge(code, rng.randint(2, 25) * 500) for code in known.fees if rng.random() < 0.35]
    return (
        *fees,
        *(Charge(code, -rng.randint(5, 30) * 500) for code in known.credits if rng.random() < 0.12),
    )


def _incoming(shell: Unit, layout: RentRollLayout, free_from: date, rng: Random) -> Unit:
    start = add_months(free_from.replace(day=15), 1)
    rent = shell.market if layout.future == "inline" or layout.commercial else 0
    return replace(
        shell,
        occupancy="Occupied",
        future=True,
        name=_tenant(layout, rng),
        move_in=start,
        lease_start=start,
        lease_end=add_months(start, 12) - timedelta(1),
        rent=rent,
        total=rent,
        serial=shell.serial + 1,
    )


def _tenant(layout: RentRollLayout, rng: Random) -> str:
    if layout.commercial:
        return f"{names.place(rng)} {rng.choice(TRADES)}"
    return names.person(rng, layout.family_first)
