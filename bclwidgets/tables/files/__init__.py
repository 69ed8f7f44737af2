"""Files in and out: from bytes to a sheet of cells, or to triples."""
