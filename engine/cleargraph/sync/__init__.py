"""Keeping a tree and a graph the same: scan, absorb, plan, apply."""
