"""How far a term sets a group of documents apart from others."""

import numpy as np

from pipeline.arrays import Floats, Ints


def keyness(holders: Ints, size: Ints, other_holders: Ints, other_size: Ints) -> Floats:
    """The log-likelihood G² of the 2 × 2 table of documents, negative where the term is rarer in the group."""

    def n_log_n(*counts: Ints) -> Floats:
        total: Floats = sum(count * np.log(np.maximum(count, 1)) for count in counts)  # type: ignore[assignment]
        return total

    both, everything = holders + other_holders, size + other_size
    cells = n_log_n(holders, size - holders, other_holders, other_size - other_holders, everything)
    g2 = 2 * np.maximum(cells - n_log_n(size, other_size, both, everything - both), 0)
    signed: Floats = g2 * np.sign(holders * other_size.astype(float) - other_holders * size.astype(float))
    return signed


def log_ratio(holders: Ints, size: Ints, other_holders: Ints, other_size: Ints) -> Floats:
    """log2 of the two shares' ratio, so 1 is twice as common. No document counts as half of one."""
    share, other_share = (
        np.maximum(n, 0.5) / np.maximum(of, 1) for n, of in ((holders, size), (other_holders, other_size))
    )
    return np.where(holders + other_holders > 0, np.log2(share / other_share), 0.0)
