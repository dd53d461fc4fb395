"""The paper's identities and the counterexamples to its printed forms, as two tables."""

from logbarron.jobs.files import Check, JobFiles
from logbarron.jobs.tables import write_table
from logbarron.theory.counterexamples.complexity import COMPLEXITY_CORRECTIONS
from logbarron.theory.counterexamples.construction import CONSTRUCTION_CORRECTIONS
from logbarron.theory.counterexamples.correction import Correction
from logbarron.theory.counterexamples.embeddings import EMBEDDING_CORRECTIONS
from logbarron.theory.identities import IDENTITIES

CORRECTIONS = (*CONSTRUCTION_CORRECTIONS, *COMPLEXITY_CORRECTIONS, *EMBEDDING_CORRECTIONS)


def run_job(files: JobFiles) -> list[Check]:
    write_table(
        files, "identities", (verify_identity()._asdict() for verify_identity in IDENTITIES)
    )
    corrections = [compute_correction() for compute_correction in CORRECTIONS]
    write_table(files, "corrections", (correction.to_row() for correction in corrections))
    return [check_repair(correction) for correction in corrections]


def check_repair(correction: Correction) -> Check:
    return Check(
        id=f"repair.{correction.id}",
        subject="repairs",
        passed=correction.repaired.holds,
        measured=f"the repaired form gives {correction.repaired.value:.3g}",
        criterion=f"at most {correction.repaired.limit:.3g}",
    )
