"""Pure operations on versions of files: merging, renaming and placing."""
