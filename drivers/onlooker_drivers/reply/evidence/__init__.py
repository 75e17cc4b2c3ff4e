"""What the report shows of a reply on any target: samples, the timeline, and the shared parts of a replay."""
