"""A seeded monkey at the real window: `python -m tests.monkey --seed 1 --actions 10000`."""
