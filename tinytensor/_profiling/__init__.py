"""The profiler: a mode that times each call, its events, and their tables."""
