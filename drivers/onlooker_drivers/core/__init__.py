"""What every driver uses: processes, waiting, evidence, redaction, errors and the parts of settings."""
