"""Context clusters (Aljanaideh, Fosler-Lussier and de Marneffe 2020) and the evidence for them."""
