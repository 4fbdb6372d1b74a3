"""What every part of the engine builds on: the walker, its state and its random numbers."""
