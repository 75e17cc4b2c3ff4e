"""`onlooker init`: recognises the product in a folder and writes a project that fits it."""
