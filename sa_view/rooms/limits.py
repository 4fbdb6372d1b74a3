"""How long rooms last, and how large they can be. docs/hosting.md repeats these."""

DAYS_KEPT = 7  # from when a room is opened
MOST_ROOMS = 100
MOST_STUDENTS = 500  # in a room
MOST_QUESTIONS = 100  # in a room, with its challenges
LONGEST_QUESTION = 20_000  # characters, with its answers
LONGEST_NICKNAME = 24
