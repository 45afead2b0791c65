"""The tree on disk: scanning, parsing, source positions, rewriting and atomic writes."""
