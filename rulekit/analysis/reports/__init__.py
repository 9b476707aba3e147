"""The results of the analyses as people read them: figures, findings, plots and whole reports."""
