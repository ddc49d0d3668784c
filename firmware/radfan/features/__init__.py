"""Optional parts. Each is built from its spec and a `Kit`, and joins the loop as a `Job`."""
