"""The drive recorder. docs/history.md says what it keeps."""
