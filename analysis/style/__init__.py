"""Style-sensitive word vectors (Akama, Watanabe, Yokoi, Kobayashi and Inui 2018)."""
