"""Every setting, declared once, and what the engine makes of them."""
