"""`radfan.core.reasons`, by the name that users' own strategies import."""

from radfan.core.reasons import *  # noqa: F403
