"""Plays many deals in batches, in this process, on all cores or on a cluster, and sums them up."""
