"""The ladders of the built-in English vectors, which english_extras.py makes."""
