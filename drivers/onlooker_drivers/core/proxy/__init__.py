"""A local proxy that answers for chosen https hosts, with a certificate made for the run."""
