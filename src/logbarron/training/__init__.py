"""Networks trained on points and values with Adam."""
