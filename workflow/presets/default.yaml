# The default preset is config.yaml as it stands.
