"""One file per vehicle system: readings in, demands out. No pins and no clock."""
