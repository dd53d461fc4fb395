"""The record of one correction: a row of results/corrections.csv."""

from typing import Any, NamedTuple

PROOF_GAP = "gap in a proof"
FALSE_STATEMENT = "false statement"
ROUNDING_TOLERANCE = 1e-12


class Inequality(NamedTuple):
    """The statement value ≤ limit."""

    value: float
    limit: float

    @property
    def holds(self) -> bool:
        return bool(self.value <= self.limit)


class Correction(NamedTuple):
    """An inequality that the printed form violates, and one that the repaired form must satisfy."""

    id: str
    location: str
    kind: str
    claim_ids: tuple[str, ...]  # the claims whose printed argument has the fault
    example: str  # describes `printed`
    printed: Inequality
    repair: str
    repair_test: str  # describes `repaired`
    repaired: Inequality

    def to_row(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "place": self.location,
            "kind": self.kind,
            "claims": " ".join(self.claim_ids),
            "example": self.example,
            "repair": self.repair,
            "printed": self.printed.value,
            "printed_limit": self.printed.limit,
            "printed_holds": self.printed.holds,
            "repaired": self.repaired.value,
            "repaired_limit": self.repaired.limit,
            "repaired_holds": self.repaired.holds,
            "repair_test": self.repair_test,
        }
