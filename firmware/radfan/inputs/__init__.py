"""Pin levels and ADC counts in, readings out."""
