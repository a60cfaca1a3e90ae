"""Reports from players, and the admin in which staff judge them."""
