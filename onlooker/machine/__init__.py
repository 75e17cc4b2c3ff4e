"""What Onlooker needs of a machine: `setup` installs it and `doctor` checks it."""
