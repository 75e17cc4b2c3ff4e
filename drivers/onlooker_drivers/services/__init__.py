"""Backends that a target needs: started once a run, waited for and stopped."""
