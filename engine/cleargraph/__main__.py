"""`python -m cleargraph`."""

from cleargraph.cli import main

main()
