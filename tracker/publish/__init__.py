"""The archive as readers get it: pages, charts, feeds, a JSON API and exports. `build.build` writes them all."""
