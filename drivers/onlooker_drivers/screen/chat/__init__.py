"""A chat on a screen: asking in its field, and recording every painted frame of the reply."""
