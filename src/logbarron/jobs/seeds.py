"""Random number generators derived from the run's seed and from their purpose.

A generator never depends on a job's index in a list, so adding a job changes no other result.
"""

import hashlib

import numpy as np


def derive_seed(seed: int, *identity: object) -> int:
    """Return a 64-bit seed that is a function of `seed` and of the `identity` values as text."""
    identity_hash = hashlib.sha256("/".join(map(str, identity)).encode()).digest()
    spawn_key = np.frombuffer(identity_hash, "<u4").tolist()
    return int(np.random.SeedSequence(seed, spawn_key=spawn_key).generate_state(1, np.uint64)[0])


def derive_rng(seed: int, *identity: object) -> np.random.Generator:
    return np.random.default_rng(derive_seed(seed, *identity))
