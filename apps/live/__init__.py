"""Following a match as it happens: streams and long polls."""
