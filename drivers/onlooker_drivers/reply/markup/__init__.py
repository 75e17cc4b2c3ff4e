"""Reading Markdown, and telling broken markup from ordinary punctuation."""
