"""The Textual app. It draws what the workspace computes."""
