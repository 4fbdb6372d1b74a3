"""Running a method on a problem, once or many times, and keeping what happened."""
