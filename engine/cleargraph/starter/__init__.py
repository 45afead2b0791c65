"""Getting started: a new workspace, the demo, a check of the installation, and the private servers."""
