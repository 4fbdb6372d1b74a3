"""Puzzles on a chessboard."""
