"""The Explore tab: vocabulary, tree, uses and the live classifier."""
