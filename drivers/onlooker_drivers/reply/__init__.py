"""The versions of a streamed answer, and the rules that judge them, for any target."""
