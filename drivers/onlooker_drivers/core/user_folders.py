"""Where Onlooker keeps what belongs to a person and not to a project."""

from platformdirs import user_cache_path, user_data_path

CACHE = user_cache_path("onlooker")
DATA = user_data_path("onlooker")
