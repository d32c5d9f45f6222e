"""Array types, threads and plurals: nothing about networks."""
