"""Rooms: a class votes on a lesson's questions, and competes in a challenge."""
