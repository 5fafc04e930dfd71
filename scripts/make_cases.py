#!/usr/bin/env python3
"""Writes the built-in conformance cases. The same packages give the same bytes on every run.

Expected values come from NumPy, ml_dtypes, JAX, mpmath and exact arithmetic,
never from Isomer. Install scripts/requirements.txt first.
"""

import argparse
import gzip
from pathlib import Path

import numpy as np
from cases import (
    accuracy,
    arithmetic,
    breadth,
    comparison,
    core,
    creation,
    functions,
    gradients,
    indexing,
    layers,
    layout,
    numerics,
    operands,
    order,
    programs,
    randoms,
    reductions,
    samples,
    scatters,
    shapes,
    subnormals,
    subscripts,
    windows,
)

FOLDER = Path(__file__).parent.parent / (
    "conformance-tests/src/main/resources/io/isomer/conformance/cases"
)
FILES = {
    "core": [core],
    "compute": [
        creation,
        arithmetic,
        functions,
        comparison,
        operands,
        reductions,
        order,
        layout,
        indexing,
        layers,
        windows,
        shapes,
        subnormals,
        programs,
        accuracy,
    ],
    "training": [scatters, subscripts, gradients],
    "breadth": [breadth],
    "numerics": [numerics, randoms],
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=FOLDER, help="where to write")
    parser.add_argument("--only", choices=FILES, action="append", help="write just this file")
    options = parser.parse_args()
    folder = options.folder
    folder.mkdir(parents=True, exist_ok=True)
    np.seterr(all="ignore")
    for name in options.only or FILES:
        lines = {}
        for family in (family for module in FILES[name] for family in module.FAMILIES):
            # A seed for each family, so that a new case changes only its neighbours.
            samples.seed(family.__name__)
            for case in family():
                if case.id in lines:
                    raise ValueError(f"two cases are named {case.id}")
                lines[case.id] = case.line
        path = folder / f"{name}.jsonl.gz"
        path.write_bytes(gzip.compress("".join(lines.values()).encode(), mtime=0))
        print(f"{path.name}: {len(lines)} cases, {path.stat().st_size} bytes")


if __name__ == "__main__":
    main()
