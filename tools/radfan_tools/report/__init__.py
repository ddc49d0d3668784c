"""One offline HTML page that shows a run."""
