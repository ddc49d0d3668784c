"""Small changes to the control logic, and whether the tests notice them."""
