"""Keeping both sides in step for as long as a program runs."""
