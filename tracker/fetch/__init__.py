"""All that touches the network on the way in: HTTP, robots.txt, the browser and the Wayback Machine."""
