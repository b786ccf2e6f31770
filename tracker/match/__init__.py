"""The same product across shops. Pure: listings go in, pairs and groups come out."""
