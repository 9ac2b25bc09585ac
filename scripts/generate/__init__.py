"""Writes the files that come from the rows of options, with one module for each kind of file."""
