"""Statistics on plain frames and arrays. They know nothing of learners or of the paper."""
