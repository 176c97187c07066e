"""Made-up names of people, firms and places."""

from random import Random

GIVEN = "Ada Bruno Celia Dara Emeka Farah Goran Hana Ivo June Kiran Lena Mateo Nia Omar Priya Rosa Wei"
FAMILY = (
    "Ashgrell Brindlow Corvane Dunmarrow Eskerby Farrowen Galdrin Hollisby Ilvane Jessark Kelderon Lorvick "
    "Marrowby Nesketh Orlavin Pellworth Quarrick Rendalo Stavrick Tolvane Ulvers Vantrell Wexmoor Yarlow"
)
PLACES = (
    "Alderwick Bexmere Cindervale Dovermoor Elmsworth Fernhollow Glenmarsh Harrowfen Ivermere Juniperby "
    "Kestrelby Larkmoor Mossgrove Northwold Ottermere Pinecombe Quillford Rushmere Sedgewick Thornmere"
)


def person(rng: Random, family_first: bool = False) -> str:
    given, family = rng.choice(GIVEN.split()), rng.choice(FAMILY.split())
    return f"{family}, {given}" if family_first else f"{given} {family}"


def place(rng: Random) -> str:
    return rng.choice(PLACES.split())


def street(rng: Random) -> str:
    return f"{rng.randint(2, 980)} {place(rng)} {rng.choice(['Road', 'Street', 'Avenue', 'Lane'])}"
