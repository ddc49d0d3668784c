"""An installation's pin table, parts list and diagram."""
