"""`radfan.storage.record`, by the name that users' own programs import."""

from radfan.storage.record import *  # noqa: F403
