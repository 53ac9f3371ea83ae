"""Layers that work on the dims of signals, images and volumes."""
