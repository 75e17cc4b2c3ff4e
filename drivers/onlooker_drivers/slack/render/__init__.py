"""Evidence of a reply that a reviewer understands at a glance: a timeline, samples and screenshots."""
