"""From files, frames and logs to losses: a schema, then counting, checks and advice."""
