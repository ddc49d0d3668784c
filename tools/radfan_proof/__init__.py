"""What the tests and the proofs run on. It is not installed with radfan."""
