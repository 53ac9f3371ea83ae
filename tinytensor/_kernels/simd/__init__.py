"""Vectors behind one interface, and the choice of instruction set."""
