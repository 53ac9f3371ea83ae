"""What stands between a call and the code that does it: declarations, the call context, modes and overrides."""
