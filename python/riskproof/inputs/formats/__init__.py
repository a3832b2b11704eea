"""Each format turns one kind of input into a table of Arrow batches, and counts nothing."""
