"""One module for each section of the site. Each has a `write(site)`."""
