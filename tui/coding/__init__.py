"""The dialogs in which uses and texts are coded."""
