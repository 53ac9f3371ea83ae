BY_NAME: dict[str, type]
