"""Results as Rich text, for the app and the command line alike. Nothing here parses markup."""
