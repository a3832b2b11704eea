"""Text for the user: shared wording, options as Python keywords, and progress."""
