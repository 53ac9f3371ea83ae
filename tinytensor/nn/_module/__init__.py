"""`Module` itself: its members, hooks and state, and the modules that only hold others."""
