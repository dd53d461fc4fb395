"""One module per kind of job. The keyword arguments of its `run` are all the settings it sees."""
