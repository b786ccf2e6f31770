"""The scheduled GitHub Actions job: its steps, and the files that set it up."""
