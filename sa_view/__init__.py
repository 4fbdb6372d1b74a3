"""Turns settings into pictures and files. It works without Streamlit."""
