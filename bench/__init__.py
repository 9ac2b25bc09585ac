"""Times hubtail beside its peers. Run `python -m bench --help`."""
