"""The conformance corpus.

A module for a group of operations holds their oracles, which restate docs/specification.md in
Python, and FAMILIES, the generators of their cases. `case` runs the oracle and encodes its answer.
"""
