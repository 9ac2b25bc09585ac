"""Each module here is a suite, and maps the names of its jobs to their functions in JOBS."""
