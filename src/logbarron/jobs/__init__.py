"""The job interface: files, tables, seeds and job records."""
