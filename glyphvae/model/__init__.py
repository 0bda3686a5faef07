"""The networks, their objectives and their files."""
