__test__: dict[str, str]  # Cython adds it to every module
capsule: object
