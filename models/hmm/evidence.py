"""Kernels for a categorical HMM whose symbols are uncertain, also known as a semi-continuous HMM.

A frame is then a row ``q`` of evidence, a weight for each symbol, and its density in state i is ``sum_k b_ik q_k``.
"""

from wordbind.models.arrays import Floats
from wordbind.models.compiled import fast_kernel
from wordbind.models.hmm.rmle import Chain, advance, restart
from wordbind.models.hmm.simplex import project


@fast_kernel
def learn_evidence(table: Floats, floor: float, evidence: Floats, chain: Chain, step: float, passes: int) -> None:
    """Run RMLE on a flat table ``(states * symbols,)``, with ``dlog f_i/db_ik = q_k / f_i``."""
    states, symbols = chain.slopes.shape
    for lap in range(passes):
        if lap:
            restart(chain)
        for t in range(len(evidence)):
            for i in range(states):
                density = 0.0
                for k in range(symbols):
                    density += max(table[i * symbols + k], floor) * evidence[t, k]
                chain.densities[i] = density
                for k in range(symbols):
                    chain.slopes[i, k] = evidence[t, k] / density
            advance(chain)
            if step > 0:
                for k in range(len(table)):
                    table[k] += step * chain.score[k]
                for i in range(states):
                    project(table, i * symbols, (i + 1) * symbols, floor)
