"""The engine joined to the cache and to the user's own data. Screens and commands ask here."""
