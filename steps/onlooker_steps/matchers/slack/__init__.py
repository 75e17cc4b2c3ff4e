"""Pure checks of a frozen reply."""
