"""Questions asked of a built corpus. Nothing here builds or stores."""
