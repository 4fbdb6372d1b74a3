"""From settings to charts. Nothing here knows Streamlit."""
