"""Every Cypher statement that cleargraph runs, a file each."""
