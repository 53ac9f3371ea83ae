"""Exported programs: two readers, one graph, its passes and one runner."""
