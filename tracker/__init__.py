"""A public, citable record of what vendors charge and promise."""
