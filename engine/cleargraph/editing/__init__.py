"""Changes that touch several files: refactorings, and bringing back what was overwritten."""
