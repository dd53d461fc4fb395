"""The maximiser of |Σ rⱼ exp(2πi ξ·xⱼ)| / weight(ξ) over the frequency ξ."""
