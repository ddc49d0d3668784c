"""What can be set, with no file, preset or board in hand: units, inputs, outputs and chips."""
