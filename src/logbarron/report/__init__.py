"""Job modules that render the report, Table 1 and the notebook."""
