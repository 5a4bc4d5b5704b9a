"""What the English scorer learns manners from. The .txt files are model-written and model-labelled."""
