"""The routes of matches: what they take, what they give, and thin views."""
