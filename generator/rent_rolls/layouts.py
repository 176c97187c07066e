"""The rent roll layouts, each named for its shape. New ones go at the end, so numbers keep their meaning."""

from dataclasses import replace

from generator.catalogue import nth_layout
from generator.rent_rolls.layout import RentRollLayout as Layout
from generator.report import A4_LANDSCAPE, LETTER_LANDSCAPE, Style

SMALL = Style(paper=LETTER_LANDSCAPE, size=7.5)
FRAMED = replace(SMALL, merged_titles=True, two_row_header=True)
STRIPED = Style(paper=LETTER_LANDSCAPE, header_look="band", rows_look="stripes")

FRAME_TITLES = ("{property} (p1042)", "As Of = {as_of}", "Month Year = {month}")
DETAIL_TITLES = (
    "{property}",
    "RENT ROLL DETAIL",
    "As of Date: {as_of}",
    "Parameters: Properties - ALL, Subjournals - ALL, Sort by - Unit",
)
EXPORT_TITLES = ("Rent Roll", "Properties: All", "Units: Active", "As of: {as_of}")
CURRENT, APPLICANTS = "Current/Notice/Vacant Residents", "Future Residents/Applicants"

LETTERS = ("C", "NTV", "", "PR")
HYPHENATED = ("Occupied", "Occupied-NTV", "Vacant", "Applicant")
RENTED = ("Current", "Notice-Unrented", "Vacant-Unrented", "Future")
SPELLED_OUT = ("Occupied No Notice", "Notice Unrented", "Vacant Unrented Ready", "Future")

RENT_ROLL_LAYOUTS = (
    Layout("one-line", summaries=("occupancy",)),
    Layout(
        "stacked-charges",
        "unit=Unit|type=Unit Type|sqft=Unit~Sq Ft|resident_id=Resident|name=Name|market=Market~Rent|"
        "code=Charge~Code|amount=Amount|deposit=Resident~Deposit|zero=Other~Deposit|move_in=Move In|"
        "lease_end=Lease~Expiration|move_out=Move Out|balance=Balance",
        titles=("Rent Roll with Lease Charges", *FRAME_TITLES),
        codes="short",
        unit_total="Total",
        vacant="zero",
        current_banner=CURRENT,
        future="section",
        future_banner=APPLICANTS,
        summaries=("groups", "charge codes"),
        style=replace(FRAMED, header_look="band"),
    ),
    Layout(
        "actual-rent",
        "unit=Unit|type=Unit Type|sqft=Unit~Sq Ft|resident_id=Resident|name=Name|market=Market~Rent|"
        "rent=Actual~Rent|deposit=Resident~Deposit|zero=Other~Deposit|move_in=Move In|"
        "lease_end=Lease~Expiration|move_out=Move Out|balance=Balance",
        titles=("Rent Roll", *FRAME_TITLES),
        wording=1,
        vacant="zero",
        current_banner=CURRENT,
        future="section",
        future_banner=APPLICANTS,
        summaries=("groups",),
        style=FRAMED,
    ),
    Layout(
        "stacked-descriptions",
        "unit=Unit|type=Type|sqft=Sq. Feet|name=Residents|status=Status|market=Market Rent|"
        "code=Description|amount=Amount|move_in=Move In|lease_start=Lease Start|lease_end=Lease End|"
        "move_out=Move Out|zero=Surety Bonds|deposit=Deposits|balance=Balance",
        titles=("{property}", "Rent Roll", "{as_of}"),
        centred_titles=True,
        date_format="MM/DD/YY",
        wording=1,
        code_width=16,
        unit_total="Total",
        statuses=LETTERS,
        vacant_name="Vacant Unit",
        vacant="zero",
        wrap_types=True,
        current_banner="Current",
        future="table",
        future_banner="Future",
        total="",
        summaries=("charges and credits", "occupancy", "unit mix"),
        style=SMALL,
    ),
    Layout(
        "rent-other-credits",
        "unit=Unit|type=Type|sqft=Sq. Feet|name=Residents|status=Status|market=Market~Rent|rent=Rent|"
        "fees=Other~Charges|credits=Credits|total=Total|move_in=Move In|lease_start=Lease~Start|"
        "lease_end=Lease~End|move_out=Move~Out|deposit=Deposits|balance=Balance",
        titles=("{property}", "Rent Roll Summary", "{as_of}"),
        centred_titles=True,
        brackets=True,
        statuses=LETTERS,
        vacant_name="Vacant Unit",
        vacant="zero",
        total="",
        summaries=("occupancy",),
        style=SMALL,
    ),
    Layout(
        "steps-and-recoveries",
        "unit=Suite~Id|name=Tenant Name|status=Occupancy~Status|lease_start=- Lease Dates ->Start|"
        "lease_end=- Lease Dates ->End|sqft=Square~Footage|rent=Monthly~Base Rent|"
        "annual_psf=Annual~Rate PSF|others=Monthly~Cost Recovery|others_psf=Monthly~Rate PSF|"
        "zero=Monthly~Other Income|step_code=- Future Rent Increases ->Cat|"
        "step_date=- Future Rent Increases ->Date|step_amount=- Future Rent Increases ->Monthly~Amount|"
        "step_psf=- Future Rent Increases ->PSF",
        centred_titles=True,
        date_format="M/D/YYYY",
        codes="commercial",
        lease_id_line=True,
        statuses=("Current", "Current", "", "New"),
        vacant_name="Vacant",
        unit_ids="suite",
        groups="occupancy",
        future="section",
        future_banner="New Leases",
        total="Totals:",
        summaries=("occupancy",),
        rows=(8, 20),
        style=SMALL,
    ),
    Layout(
        "lease-subtables",
        "property=Property|unit=Unit(s)|name=Lease|type=Lease Type|sqft=Area|lease_start=Lease From|"
        "lease_end=Lease To|term=Term|rent=Monthly~Rent|rent_psf=Monthly~Rent/Area|annual=Annual~Rent|"
        "annual_psf=Annual~Rent/Area|deposit=Security~Deposit|zero=LOC~Amount",
        titles=("Tenancy Schedule", "As of Date: {as_of}"),
        codes="commercial",
        wording=1,
        subtables=True,
        unit_ids="suite",
        summaries=("occupancy",),
        rows=(6, 14),
        style=FRAMED,
    ),
    Layout(
        "annual-side-lists",
        "unit=Unit(s)|name=Lease|sqft=Area|lease_start=Lease~From|lease_end=Lease~To|term=Term|"
        "annual=Annual~Rent|deposit=Security~Deposit|code=Charge Schedule>Code|"
        "charge_annual=Charge Schedule>Annual Amt|step_date=Rent Steps>Date|"
        "step_annual=Rent Steps>Annual Amt|step_psf=Rent Steps>Per Area",
        titles=("Tenancy Schedule", *FRAME_TITLES),
        codes="commercial",
        wording=2,
        unit_ids="suite",
        rows=(8, 20),
        style=SMALL,
    ),
    Layout(
        "wide-export",
        "unit=Unit|type=Floor Plan|:N/A=Unit~Designation|sqft=SQFT|status=Unit/Lease~Status|name=Name|"
        "phone=Phone~Number|email=Email|move_in=Move-In|move_out=Move-Out|lease_start=Lease~Start|"
        "lease_end=Lease~End|market=Market~+ Addl.|deposit=Dep On~Hand|balance=Balance|"
        "total=Total~Charges|codes=",
        titles=DETAIL_TITLES,
        codes="capitals",
        statuses=HYPHENATED,
        vacant="zero",
        family_first=True,
        total="TOTAL",
        style=replace(SMALL, paper=(1224, 792)),
    ),
    Layout(
        "stacked-journal",
        "unit=Bldg/Unit|type=Floorplan|sqft=SQFT|status=Unit/Lease~Status|name=Name|"
        "move_in_out=Move-In~Move-Out|lease_start=Lease~Start|lease_end=Lease~End|market=Market~+ Addl.|"
        "journal=Sub~Journal|code=Trans~Code|rent_amount=Lease~Rent|other_amount=Other Charges/~Credits|"
        "total=Total~Billing|deposit=Dep On~Hand|balance=Balance",
        titles=DETAIL_TITLES,
        brackets=True,
        codes="capitals",
        wording=3,
        statuses=HYPHENATED,
        vacant="zero",
        family_first=True,
        wrap_names=True,
        unit_ids="building-number",
        future="inline",
        total="Totals:",
        summaries=("legend", "unit mix", "charge codes"),
        style=replace(SMALL, wander=2.5, cells_per_column=3),
    ),
    Layout(
        "grouped-by-property",
        "unit=Unit|beds=BD/BA|name=Tenant|status=Status|sqft=Sqft|market=Market Rent|rent=Rent|"
        "deposit=Deposit|lease_start=Lease From|lease_end=Lease To|balance=Past Due",
        titles=EXPORT_TITLES,
        statuses=RENTED,
        vacant_name="",
        groups="property",
        total="Total {units} Units",
        style=STRIPED,
    ),
    Layout(
        "itemised-accounts",
        "unit=Unit|beds=BD/BA|name=Tenant|status=Status|sqft=Sqft|total=Total|codes=|"
        "lease_start=Lease From|lease_end=Lease To",
        titles=("Rent Roll (Itemized)", *EXPORT_TITLES[1:]),
        wording=3,
        statuses=RENTED,
        vacant_name="",
        vacant="zero",
        groups="property",
        total="Total {units} Units",
        style=STRIPED,
    ),
    Layout(
        "no-status-column",
        "unit=Unit|beds=BD/BA|name=Tenant|rent=Rent|move_in=Move-in|lease_end=Lease To",
        vacant_name="",
        total="Total {units} Units",
        header="first page",
        rows=(50, 80),
        style=Style(),
    ),
    Layout(
        "charge-totals",
        "unit=Bldg-Unit|type=Unit Type|sqft=SQFT|status=Unit Status|name=Resident|move_in=Move-In|"
        "lease_start=Lease~Start|lease_end=Lease~End|move_out=Expected~Move-Out|market=Market~Rent|"
        ":Resident=Ledger|code=Charge Code|amount=Scheduled~Charges|balance=Balance|deposit=Deposit~Held",
        titles=("Rent Roll", "{property}", "{as_of}", "Unit Details"),
        brackets=True,
        wording=2,
        unit_total="Charge Total:",
        statuses=SPELLED_OUT,
        vacant_name="-- Vacant --",
        vacant="zero",
        family_first=True,
        unit_ids="building-number",
        future="table",
        future_banner="Future Resident Details",
        total="Total:",
        summaries=("occupancy", "charge codes"),
        style=SMALL,
    ),
    Layout(
        "type-banners",
        "unit=Bldg-Unit|sqft=SQFT|status=Unit Status|name=Resident|market=Market~Rent|code=Charge Code|"
        "amount=Scheduled~Charges|deposit=Deposit~Held|balance=Balance|move_in=Move-In|"
        "lease_start=Lease~Start|lease_end=Lease~End",
        wording=4,
        unit_total="Charge Total:",
        statuses=SPELLED_OUT,
        vacant_name="-- Vacant --",
        vacant="zero",
        family_first=True,
        unit_ids="building-number",
        groups="type",
        total="Grand Total:",
        style=SMALL,
    ),
    Layout(
        "recurring-charges",
        "unit=Unit|name=Tenants|lease_start=Lease~Start|lease_end=Lease~End|beds=Bed/Bath|"
        ":Monthly=Rent~Cycle|rent_start=Rent~Start|rent=Rent|gross=Recurring~Charges|"
        "credits=Recurring~Credits|total=Total|deposit=Deposits~Held|zero=Prepayments|balance=Balance~Due",
        titles=("Rent Roll", "As of {as_of}"),
        date_format="M/D/YYYY",
        symbol=True,
        brackets=True,
        vacant="dashes",
        groups="property",
        total="Grand totals",
        summaries=("unit mix",),
        style=replace(SMALL, double_struck=True, rows_look="rules"),
    ),
    Layout(
        "charge-columns",
        "name=Tenant|account=Acc #|unit=Unit|type=Unit Type|codes=|total=Total",
        titles=("Rent Roll & Recurring Charges", "As of {as_of}"),
        codes="capitals",
        wording=2,
        vacant="omitted",
        family_first=True,
        groups="property",
        summaries=("charge codes",),
    ),
    Layout(
        "key-value-ledger",
        "unit=Unit|name=Resident|type=Plan|facts=Lease Details|code=Charge|amount=Amount",
        titles=("Unit Ledger", "{property}", "As of {as_of}"),
        codes="ledger",
        unit_total="Unit Total",
        vacant="zero",
        family_first=True,
        unit_ids="building-number",
        total="Report Total",
        style=Style(family="mono", header_look="dashes", leading=1.25),
    ),
    Layout(
        "rooms-and-beds",
        "unit=Room/Bed|type=Room Type|sqft=Sq Ft|name=Resident|care_level=Care Level|move_in=Move In|"
        "market=Market Rate|codes=|total=Total",
        codes="care",
        vacant_name="Vacant",
        groups="room",
    ),
    Layout(
        "offering-memorandum",
        "unit=Unit #|type=Unit Type|sqft=SF|status=Status|rent=In-Place>Rent|rent_psf=In-Place>Rent/SF|"
        "pro_forma=Pro Forma>Rent",
        titles=("Rent Roll",),
        symbol=True,
        cents=False,
        wording=2,
        statuses=("Occupied", "Occupied", "Vacant", ""),
        vacant="asking",
        total="Totals",
        brochure=True,
        centred_cells=True,
        style=replace(STRIPED, rotated=True),
    ),
    Layout(
        "owner-sheet",
        "unit=Apt|name=Tenant|beds=Bed/Bath|rent=Monthly rent|deposit=Security|lease_end=Lease ends|"
        "status=Notes",
        titles=("{property} rents",),
        date_format="M/D/YY",
        symbol=True,
        cents=False,
        statuses=("", "gave notice", "vacant, being painted", ""),
        vacant_name="",
        summaries=("expenses",),
        rows=(5, 12),
        style=Style(rows_look="grid", margin_cells=2, page_numbers=False),
    ),
    Layout(
        "line-for-each-charge",
        "unit=Unit|type=Type|sqft=Sq. Feet|name=Residents|status=Status|market=Market Rent|"
        "code=Description|amount=Amount|lease_start=Lease Start|lease_end=Lease End",
        titles=(),
        date_format="YYYY-MM-DD",
        repeat_unit=True,
        statuses=LETTERS,
        vacant_name="Vacant Unit",
        vacant="zero",
        total=None,
    ),
    Layout("buildings-repeat-numbers", wording=2, groups="building", total="Property Total"),
    Layout(
        "building-column",
        "building=Bldg|unit=Apt No.|type=Floor Plan|sqft=Net SF|name=Resident Name|lease_start=Lease>From|"
        "lease_end=Lease>To|rent=Monthly>Contract Rent|market=Monthly>Market Rent|"
        "market_psf=Monthly>Market/SF",
        date_format="DD-Mon-YY",
        symbol=True,
        total="Grand Total",
        style=replace(STRIPED, numbers_as_text=True),
    ),
    Layout(
        "formulas",
        "unit=Unit|type=Type|sqft=Area (SF)|name=Tenant|lease_end=Expires|market=Market Rent|"
        "rent=Current Rent|others=Other Income|total=Total Monthly",
        wording=1,
        formulas=True,
        vacant="zero",
        style=replace(STRIPED, margin_cells=1, merged_titles=True),
    ),
    Layout(
        "annual-rent-in-pounds",
        "unit=Unit|name=Tenant|type=Use|sqft=Area~(sq ft)|lease_start=Lease~Start|lease_end=Lease~Expiry|"
        "annual=Passing Rent~per annum|annual_psf=Rent~per sq ft",
        titles=("Tenancy Schedule", "{property}", "As at {as_of}"),
        locale="en-GB",
        date_format="DD/MM/YYYY",
        symbol=True,
        cents=False,
        codes="commercial",
        vacant_name="Vacant",
        vacant="dashes",
        unit_ids="suite",
        rows=(6, 18),
        style=replace(STRIPED, paper=A4_LANDSCAPE),
    ),
    Layout(
        "rent-misc-and-cam",
        "unit=Unit|name=Tenant Name|sqft=SqFt|rent=Actual~Rent|rent_psf=Actual Rent~per SqFt|others=CAM|"
        "zero=Misc|deposit=Tenant~Deposit|move_in=Move In|lease_end=Lease~Expiration|balance=Balance",
        titles=("Rent Roll", *FRAME_TITLES),
        codes="commercial",
        vacant="zero",
        unit_ids="suite",
        style=FRAMED,
    ),
    Layout("no-totals", titles=(), wording=1, total=None, style=Style(paper=LETTER_LANDSCAPE, delimiter=";")),
    Layout("empty-property", rows=(0, 0), summaries=("groups",)),
)


def rent_roll_layout(n: int) -> Layout:
    """The n-th layout. After the last, the same shapes come round with other names for the charges."""
    return nth_layout(RENT_ROLL_LAYOUTS, n)
