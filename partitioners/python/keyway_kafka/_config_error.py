"""The error that the partitioners and the gates raise when they refuse a set-up."""


class ConfigError(ValueError):
    """The set-up is refused. The message names the property, the cause and the remedy."""
