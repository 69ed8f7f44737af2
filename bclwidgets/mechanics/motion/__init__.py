"""A particle let go on a potential, and where and when it settles."""
