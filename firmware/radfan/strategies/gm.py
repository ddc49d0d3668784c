"""`Staged`, by the name that users' own presets give it."""

from radfan.strategies.staged import Staged

Gm = Staged
