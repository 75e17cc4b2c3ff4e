"""Pure PyHamcrest matchers over frozen observations. A mismatch says when, where and what."""
