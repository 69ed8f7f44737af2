"""One integrator for every potential: Radau IIA, with an energy ledger."""
