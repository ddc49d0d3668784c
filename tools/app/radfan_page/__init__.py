"""The page's Python: it turns JSON into calls of `radfan_tools.api`, and their results back."""
