"""The products of the shops: a page and a feed for each, lists to browse, JSON, and the owner's table."""
