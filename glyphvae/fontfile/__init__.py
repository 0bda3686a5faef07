"""Tables, names and formats."""
