"""`./run python benchmarks [PART...]` prints the tables of docs/performance.md."""

import importlib
import importlib.util
import sys

# The functions, as module.name, that yield each part's comparisons.
COMPARISONS = {
    "quick": ["release.iter_quick_rows"],
    "default": ["release.iter_default_rows"],
    "full": ["release.iter_full_rows"],
    "supremum": ["release.iter_supremum_rows", "supremum.iter_rows"],
    "evaluation": ["evaluation.iter_rows"],
    "training": ["training.iter_rows"],
    "reading": ["reading.iter_rows"],
    "gram": ["fitting.iter_gram_rows"],
    "commands": ["commands.iter_rows"],
    "scaling": ["scaling.iter_rows"],
}
# The functions that yield the lines of a part's own table.
TABLES = {
    "prediction": ["fitting.iter_prediction_lines"],
    "features": ["features.iter_table_lines"],
    "scaling": ["scaling.iter_table_lines"],
}
PART_NAMES = list(COMPARISONS | TABLES)
OPTIONAL_LIBRARIES = {"torch": {"evaluation", "training", "features"}, "jax": {"evaluation"}}


def print_lines(function_names: list[str]) -> None:
    for name in function_names:
        module, function = name.split(".")
        for line in getattr(importlib.import_module(module), function)():
            print(line, flush=True)


def main(part_names: list[str]) -> None:
    if not set(part_names) <= set(PART_NAMES):
        sys.exit(f"{__doc__}\nThe parts are {', '.join(PART_NAMES)}. Default: all except full.")
    for library, parts in OPTIONAL_LIBRARIES.items():
        if parts & set(part_names) and not importlib.util.find_spec(library):
            sys.exit(f"error: {library} is not installed: ./run pip install {library}")
    if set(part_names) & set(COMPARISONS):
        print("| Work | Against | Measured | Target | |\n" + "| --- " * 5 + "|")
    for name in part_names:
        print_lines(COMPARISONS.get(name, []))
    for name in part_names:
        if name in TABLES:
            print()
            print_lines(TABLES[name])


if __name__ == "__main__":
    main(sys.argv[1:] or [name for name in PART_NAMES if name != "full"])
