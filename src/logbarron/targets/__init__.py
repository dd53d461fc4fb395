"""The functions to approximate: values, gradients, norms and draws from the spectrum."""
