"""The commands: arguments in, words out. The work is done elsewhere."""
