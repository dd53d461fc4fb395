"""Job modules that read result tables and draw one figure each."""
