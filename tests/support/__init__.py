"""What the tests share: an API client, real server processes, and the contract."""
