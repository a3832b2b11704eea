"""From Arrow batches to losses: the roles of columns, and the one scorer."""
