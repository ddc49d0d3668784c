"""The `radfan` command: everything that runs on the laptop."""
