"""From files, frames and named corpora to a `Corpus`."""
