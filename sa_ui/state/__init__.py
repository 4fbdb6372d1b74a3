"""One viewer's session, kept in step with their link and their browser."""
