"""Snapshot in, picture out."""
