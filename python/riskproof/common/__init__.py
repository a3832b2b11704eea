"""What every layer may use: validation, settings, formats' versions, files and sharded data."""
