// It only has to be registered.
