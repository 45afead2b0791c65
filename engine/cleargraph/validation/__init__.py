"""Rules, jobs, the baseline and reports."""
