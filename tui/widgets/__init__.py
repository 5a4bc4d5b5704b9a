"""The building blocks that every tab and dialog uses."""
